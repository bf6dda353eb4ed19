#include "ui/controls/field.h"

#include <QFileDialog>

#include "core/base/error.h"
#include "ui/controls/value_row.h"
#include "ui/plot/theme.h"

namespace driftlab::ui {

Field::Field(Document& document, const Setting& setting)
    : document_(document), setting_(setting), rows_(new QVBoxLayout), message_(new MessageLabel(this)) {
    setObjectName(key() + "-field");
    setToolTip(QString::fromStdString(setting.help));
    message_->setObjectName(key() + "-message");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    rows_->setSpacing(5);
    column->addLayout(rows_);
    column->addWidget(message_);
}

void Field::refresh(bool wanted) {
    refusal_.clear();
    showMessage();
    setHidden(!wanted || !setting_.applies(document_.settings()));
    if (wanted) display(document_.settings());
}

void Field::highlight(bool on) {
    highlighted_ = on;
    const int margin = on ? qRound(8 * windowScale()) : 0;
    layout()->setContentsMargins(margin, margin, margin, margin);
    update();
}

void Field::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (highlighted_) paintHighlight(painter, rect(), palette());
}

void Field::report(const QString& message, Tone tone) {
    reported_ = message;
    reportedTone_ = tone;
    showMessage();
}

QComboBox* Field::addMenu(const QString& name, const QString& label) {
    auto* menu = new QComboBox(this);
    menu->setObjectName(name);
    menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    rows_->addLayout(labelledRow(label, menu));
    return menu;
}

void Field::askForFile(const std::function<void(const QString&)>& use) {
    auto* dialog = new QFileDialog(this, label());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, use);
    dialog->open();
}

void Field::edit(const QString& name, const std::function<void(Settings&)>& change) {
    try {
        refusal_.clear();
        document_.edit(name, change);
    } catch (const InputError& error) {
        refusal_ = QString::fromUtf8(error.what());
    }
    showMessage();
}

void Field::enter(const QString& text) {
    edit(label(), [&](Settings& settings) { setting_.assign(settings, text.toStdString()); });
}

void Field::choose(const QString& text) {
    enter(text);
    document_.endGesture();
}

void Field::showMessage() {
    if (refusal_.isEmpty()) {
        message_->say(reported_, reportedTone_);
    } else {
        message_->say(refusal_, Tone::Error);
    }
}

}  // namespace driftlab::ui
