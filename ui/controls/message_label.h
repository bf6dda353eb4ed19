#pragma once

#include <QLabel>

#include "core/figure/figure.h"

namespace driftlab::ui {

/// A few words in a colour that says what kind they are. It hides while it is empty, and what it is given is
/// always plain text.
class MessageLabel : public QLabel {
    Q_OBJECT

public:
    explicit MessageLabel(QWidget* parent = nullptr);

    void say(const QString& text, Tone tone = Tone::Quiet);

protected:
    bool event(QEvent* event) override;

private:
    void recolour();

    Tone tone_ = Tone::Quiet;
};

}  // namespace driftlab::ui
