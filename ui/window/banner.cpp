#include "ui/window/banner.h"

#include <QHBoxLayout>

#include "ui/controls/described.h"
#include "ui/plot/theme.h"

namespace driftlab::ui {

Banner::Banner(const QString& name, QWidget* parent) : QFrame(parent), message_(new MessageLabel(this)) {
    setFrameShape(QFrame::StyledPanel);
    message_->setObjectName(name);
    message_->setFont(appFont(13));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 5, 10, 5);
    row->addWidget(message_, 1);
    hide();
}

QPushButton* Banner::addButton(const QString& text, const char* name, const QString& help) {
    auto* button = described(new QPushButton(text, this), name, help);
    layout()->addWidget(button);
    connect(button, &QPushButton::clicked, this, &QWidget::hide);
    return button;
}

void Banner::say(const QString& message, Tone tone) {
    message_->say(message, tone);
    show();
}

}  // namespace driftlab::ui
