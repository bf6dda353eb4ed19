#include "ui/window/timeline.h"

#include <QComboBox>
#include <QHBoxLayout>

#include "core/base/text.h"

namespace driftlab::ui {

Timeline::Timeline(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      slider_(new QSlider(Qt::Horizontal, this)),
      moment_(new QLabel(this)) {
    slider_->setObjectName("timeline");
    slider_->setAccessibleName(tr("Moment of training"));
    slider_->setToolTip(
        tr("Drag back through training. The early steps, where most happens, get the most room."));
    moment_->setObjectName("moment");
    moment_->setFixedWidth(fontMetrics().horizontalAdvance("step 00,000, epoch 0.0000 of 000"));

    auto* pace = new QComboBox(this);
    pace->setObjectName("pace");
    pace->setAccessibleName(tr("Pace"));
    pace->setToolTip(
        tr("How long training takes to play after Restart. A change of setting never waits for this."));
    for (const double seconds : {60.0, 20.0, Playback::usualSeconds, 3.0})
        pace->addItem(tr("%1 s").arg(seconds), seconds);
    pace->addItem(tr("At once"), 0.0);
    pace->setCurrentIndex(pace->findData(Playback::usualSeconds));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 5, 10, 3);
    row->setSpacing(10);
    row->addWidget(new QLabel(tr("Training"), this));
    row->addWidget(slider_, 1);
    row->addWidget(moment_);
    row->addWidget(new QLabel(tr("Pace"), this));
    row->addWidget(pace);

    connect(slider_, &QSlider::valueChanged, this, [this](int index) {
        session_.control([index](Playback& playback, const Training&) { playback.seek(index); });
    });
    connect(pace, &QComboBox::currentIndexChanged, this, [this, pace] {
        session_.control([pace](Playback& playback, const Training&) {
            playback.setPace(pace->currentData().toDouble());
        });
    });
    connect(&session, &Session::advanced, this, &Timeline::showRun);
}

void Timeline::showRun() {
    const Training& training = session_.run().training;
    if (training.checkpoints.empty()) return moment_->clear();
    if (session_.run().isPreview)
        return moment_->setText(tr("preview from %1 samples")
                                    .arg(QString::fromStdString(countText(session_.run().series->size()))));
    const QSignalBlocker quiet(slider_);
    slider_->setMaximum(static_cast<int>(training.plannedCheckpoints) - 1);
    if (!slider_->isSliderDown()) slider_->setValue(static_cast<int>(session_.checkpoint()));
    const Checkpoint& shown = training.checkpoints[session_.checkpoint()];
    moment_->setText(tr("step %1, epoch %2 of %3")
                         .arg(QString::fromStdString(countText(shown.step)),
                              QString::fromStdString(roundedText(shown.epoch, 2)))
                         .arg(training.epochs));
}

}  // namespace driftlab::ui
