#pragma once

#include <QLineEdit>
#include <QTimer>

namespace driftlab::ui {

/// A line of text that takes effect as it is typed, after a pause too short to feel and long enough to skip
/// half-typed numbers.
class TextBox : public QLineEdit {
    Q_OBJECT

public:
    explicit TextBox(QWidget* parent = nullptr);

    /// Shows a value from the document, unless the user is in the middle of typing one.
    void display(const QString& text);

    [[nodiscard]] bool isBeingTyped() const { return pause_.isActive(); }

    /// A formula may hold spaces, and a number has no use for them.
    void allowSpaces() { takesSpaces_ = true; }
    [[nodiscard]] bool takesSpaces() const { return takesSpaces_; }

signals:
    void entered(const QString& text);
    void finished();

private:
    void enter();

    QTimer pause_;
    bool entering_ = false;
    bool takesSpaces_ = false;
};

}  // namespace driftlab::ui
