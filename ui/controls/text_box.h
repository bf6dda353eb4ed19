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

signals:
    void entered(const QString& text);
    void finished();

protected:
    bool event(QEvent* event) override;

private:
    void enter();

    QTimer pause_;
    bool entering_ = false;
};

}  // namespace driftlab::ui
