#include "ui/views/sweep_form.h"

#include <QHBoxLayout>
#include <QLabel>

#include "core/base/text.h"

namespace driftlab::ui {

SweepForm::SweepForm(const Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      rows_{makeRow(0), makeRow(1)},
      seeds_(new QSpinBox(this)),
      span_(new QLineEdit(this)) {
    seeds_->setObjectName("sweep-seeds");
    seeds_->setAccessibleName(tr("Seeds"));
    seeds_->setToolTip(tr("How many seeds each setting is run with, counting up from the toolbar's"));
    seeds_->setRange(1, 999);
    span_->setObjectName("sweep-span");
    span_->setAccessibleName(tr("Fixed span T"));
    span_->setToolTip(tr("Hold the span T fixed, so that the number of samples is T/η"));
    span_->setPlaceholderText(tr("no"));
    span_->setFixedWidth(64);

    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    for (const Row& row : rows_) {
        line->addWidget(new QLabel(&row == rows_.data() ? tr("Vary") : tr("and"), this));
        line->addWidget(row.name);
        line->addWidget(row.values, &row == rows_.data() ? 2 : 1);
    }
    line->addWidget(new QLabel(tr("Seeds"), this));
    line->addWidget(seeds_);
    line->addWidget(new QLabel(tr("Fixed T"), this));
    line->addWidget(span_);

    for (QLineEdit* box : {rows_[0].values, rows_[1].values, span_}) {
        connect(box, &QLineEdit::textEdited, this, &SweepForm::edited);
        connect(box, &QLineEdit::returnPressed, this, &SweepForm::submitted);
    }
    connect(seeds_, &QSpinBox::valueChanged, this, &SweepForm::edited);
    connect(&document, &Document::changed, this, &SweepForm::listNames);
    listNames();
}

SweepForm::Row SweepForm::makeRow(int index) {
    const Row row{new QComboBox(this), new QLineEdit(this)};
    row.name->setObjectName(QString("vary-%1").arg(index + 1));
    row.name->setAccessibleName(index == 0 ? tr("What to vary") : tr("What else to vary"));
    row.name->setToolTip(index == 0 ? tr("The setting along the axis")
                                    : tr("A second setting, with a curve for each value"));
    row.name->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    row.name->setMinimumContentsLength(7);
    row.values->setObjectName(QString("values-%1").arg(index + 1));
    row.values->setAccessibleName(tr("Values"));
    row.values->setToolTip(tr("The values, between commas. Return runs the sweep."));
    connect(row.name, &QComboBox::activated, this, [this, row] {
        const std::string name = row.name->currentData().toString().toStdString();
        row.values->setText(
            name.empty() ? "" : QString::fromStdString(suggestedValues(name, document_.settings())));
        row.values->setCursorPosition(0);
        row.values->setEnabled(!name.empty());
        if (name == "span" || name == "samples") span_->clear();
        emit edited();
    });
    return row;
}

void SweepForm::listNames() {
    std::vector<std::string> names;
    try {
        names = variableNames(document_.settings());
    } catch (const InputError&) {
        return;  // The names stay while a formula is half typed.
    }
    for (const Row& row : rows_) {
        const std::string chosen = row.name->currentData().toString().toStdString();
        row.name->clear();
        row.name->addItem(tr("Nothing"), "");
        for (const std::string& name : names)
            row.name->addItem(QString::fromStdString(labelOfVariable(name)), QString::fromStdString(name));
        choose(row, chosen);
    }
}

/// A name that the present settings do not offer is kept, and is refused with its reason if it is run.
void SweepForm::choose(const Row& row, const std::string& name) {
    const QString key = QString::fromStdString(name);
    if (row.name->findData(key) < 0) row.name->addItem(QString::fromStdString(labelOfVariable(name)), key);
    row.name->setCurrentIndex(row.name->findData(key));
    row.values->setEnabled(!name.empty());
}

SweepPlan SweepForm::plan(const Settings& settings) const {
    std::vector<Variation> variations;
    for (const Row& row : rows_) {
        const QString name = row.name->currentData().toString();
        if (!name.isEmpty())
            variations.push_back(Variation::read((name + '=' + row.values->text()).toStdString()));
    }
    std::optional<double> span;
    if (!span_->text().trimmed().isEmpty()) span = readSpan(span_->text().toStdString(), "span");
    return SweepPlan::of(settings, variations, seeds_->value(), span);
}

void SweepForm::fill(const std::vector<Variation>& variations, std::size_t seeds,
                     std::optional<double> span) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const Variation variation = i < variations.size() ? variations[i] : Variation();
        const bool holdsCommas = joined(variation.values, "").find(',') != std::string::npos;
        choose(rows_[i], variation.name);
        rows_[i].values->setText(QString::fromStdString(holdsCommas ? joined(variation.values, "; ") + ";"
                                                                    : joined(variation.values, ",")));
        rows_[i].values->setCursorPosition(0);
    }
    const QSignalBlocker quiet(seeds_);
    seeds_->setValue(static_cast<int>(seeds));
    span_->setText(span ? QString::fromStdString(exactText(*span)) : QString());
}

}  // namespace driftlab::ui
