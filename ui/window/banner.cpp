#include "ui/window/banner.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "ui/plot/theme.h"

namespace driftlab::ui {

Banner::Banner(QWidget* parent) : QFrame(parent), message_(new MessageLabel(this)) {
    setFrameShape(QFrame::StyledPanel);
    message_->setObjectName("banner");
    message_->setFont(appFont(13));
    auto* dismiss = new QPushButton(tr("Dismiss"), this);
    dismiss->setToolTip(tr("Hide this message"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 5, 10, 5);
    row->addWidget(message_, 1);
    row->addWidget(dismiss);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    hide();
}

void Banner::say(const QString& message) {
    message_->say(message, Tone::Error);
    show();
}

}  // namespace driftlab::ui
