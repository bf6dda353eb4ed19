#include "ui/controls/message_label.h"

#include <QApplication>

#include "ui/plot/theme.h"

namespace driftlab::ui {

MessageLabel::MessageLabel(QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setFont(appFont(12));
    // A long word in a message must not widen the panel.
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    hide();
}

void MessageLabel::say(const QString& text, Tone tone) {
    tone_ = tone;
    setText(text);
    setVisible(!text.isEmpty());
    recolour();
}

bool MessageLabel::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) recolour();
    return QLabel::event(event);
}

void MessageLabel::recolour() {
    const QColor colour = Theme::matching(QApplication::palette()).colour(tone_);
    // On a plot's paper a label is written in the Text role, and there a quiet one keeps the full ink.
    const QColor onPaper = tone_ == Tone::Quiet ? QApplication::palette().color(QPalette::Text) : colour;
    if (palette().color(QPalette::WindowText) == colour && palette().color(QPalette::Text) == onPaper) return;
    QPalette own = palette();
    own.setColor(QPalette::WindowText, colour);
    own.setColor(QPalette::Text, onPaper);
    setPalette(own);
}

}  // namespace driftlab::ui
