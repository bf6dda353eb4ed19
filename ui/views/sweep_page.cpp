#include "ui/views/sweep_page.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTableView>

#include "core/figure/sweep_figure.h"
#include "core/sweep/questions.h"
#include "ui/views/sweep_rows.h"

namespace driftlab::ui {
namespace {

int ownQuestion() {
    return static_cast<int>(questions().size());
}

}  // namespace

SweepPage::SweepPage(Document& document)
    : Page(document, {"Sweep",
                      "Each point is one run with the panel's settings, apart from what is varied. Click a "
                      "point to open it."}),
      sweeper_(new Sweeper(this)) {
    auto* controls = new QVBoxLayout;
    controls->setContentsMargins(10, 2, 4, 2);
    controls->setSpacing(5);
    controls->addLayout(makeTopRow());
    controls->addWidget(form_ = new SweepForm(document, this));
    controls->addWidget(message_ = new MessageLabel(this));
    message_->setObjectName("sweep-message");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(controls);
    column->addWidget(plot_ = new InteractivePlot("sweep", tr("The sweep"), this), 3);
    column->addWidget(makeTable(), 1);

    connect(form_, &SweepForm::edited, this, [this] {
        question_->setCurrentIndex(ownQuestion());
        emit hintChanged();
        showState();
    });
    connect(form_, &SweepForm::submitted, this, &SweepPage::run);
    connect(plot_, &InteractivePlot::picked, this, &SweepPage::openRun);
    connect(sweeper_, &Sweeper::changed, this, &SweepPage::showSweep);
    connect(&document, &Document::changed, this, &SweepPage::showState);
}

QLayout* SweepPage::makeTopRow() {
    auto* row = new QHBoxLayout;
    const auto add = [&]<class Control>(Control* control, const char* name, const QString& help) {
        control->setObjectName(name);
        control->setToolTip(help);
        row->addWidget(control);
        return control;
    };
    question_ =
        add(new QComboBox(this), "question", tr("A ready-made sweep, which starts as soon as it is chosen"));
    question_->setAccessibleName(tr("Question"));
    for (const Question& question : questions()) question_->addItem(QString::fromStdString(question.label));
    question_->addItem(tr("Your own sweep"));
    run_ = add(new QPushButton(tr("Run"), this), "sweep-run",
               tr("Start or stop. Runs that have finished are kept."));
    progress_ = add(new QProgressBar(this), "sweep-progress", tr("The runs that have finished"));
    progress_->setFormat(tr("%v of %m"));
    row->setStretchFactor(progress_, 1);
    measure_ = add(new QComboBox(this), "measure", tr("What the right-hand plot shows"));
    measure_->setAccessibleName(tr("Second plot"));
    for (const SweepMeasure& measure : sweepMeasures().subspan(1))
        measure_->addItem(QString::fromUtf8(measure.label), QString::fromUtf8(measure.name));
    auto* open = add(new QPushButton(tr("Open…"), this), "sweep-open",
                     tr("Open a sweep's file, or all of its shards as one"));
    save_ = add(new QPushButton(tr("Save…"), this), "sweep-save", tr("Write the runs as CSV"));

    connect(question_, &QComboBox::activated, this, &SweepPage::ask);
    connect(run_, &QPushButton::clicked, this, [this] { sweeper_->isRunning() ? sweeper_->stop() : run(); });
    connect(measure_, &QComboBox::activated, this, &SweepPage::showSweep);
    connect(open, &QPushButton::clicked, this, &SweepPage::openRequested);
    connect(run_, &QPushButton::clicked, this,
            [this] { isUsersWork_ = isUsersWork_ || sweeper_->isRunning(); });
    connect(save_, &QPushButton::clicked, this, &SweepPage::saveRequested);
    return row;
}

QWidget* SweepPage::makeTable() {
    auto* table = new QTableView(this);
    table->setObjectName("sweep-rows");
    table->setAccessibleName(tr("The sweep's runs"));
    table->setModel(new SweepRows(*sweeper_, table));
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setTabKeyNavigation(false);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setFrameShape(QFrame::NoFrame);
    table->setFont(appFont(12));
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(18);
    table->verticalHeader()->setDefaultSectionSize(18);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setHighlightSections(false);
    connect(table, &QTableView::activated, this, [this](const QModelIndex& index) { openRun(index.row()); });
    return table;
}

QString SweepPage::hint(const Snapshot& run) const {
    const int question = question_->currentIndex();
    return question < ownQuestion() ? QString::fromStdString(questions()[question].hint) : Page::hint(run);
}

void SweepPage::showEvent(QShowEvent* event) {
    Page::showEvent(event);
    if (std::exchange(started_, true)) return showState();
    if (!document().settings().isMeasured()) return ask(0);
    question_->setCurrentIndex(ownQuestion());
    form_->fill({Variation::read("lag=1,2,5,10,20")}, 2, {});
    emit hintChanged();
    run();
}

void SweepPage::ask(int question) {
    emit hintChanged();
    if (question == ownQuestion()) return;
    const Question& asked = questions()[question];
    std::vector<Variation> variations(asked.variations.size());
    std::ranges::transform(asked.variations, variations.begin(), Variation::read);
    form_->fill(variations, asked.seeds, asked.span);
    run();
}

void SweepPage::run() {
    try {
        SweepPlan plan = form_->plan(document().settings());
        // Opening one of the runs moves the toolbar's seed, which must not move the sweep's.
        const std::set<std::uint64_t> seeds = sweeper_->table().seeds();
        if (Settings from = document().settings();
            plan.design == sweeper_->table().design && seeds.contains(from.seed)) {
            from.seed = *seeds.begin();
            plan = form_->plan(from);
        }
        const int question = question_->currentIndex();
        if (plan.design.names != sweeper_->table().design.names || question < ownQuestion()) {
            const std::string measure(question < ownQuestion() && plan.design.hasTruth()
                                          ? questions()[question].measure
                                          : usualMeasure(plan.design));
            measure_->setCurrentIndex(measure_->findData(QString::fromStdString(measure)));
        }
        sweeper_->start(std::move(plan));
    } catch (const InputError& error) {
        message_->say(QString::fromUtf8(error.what()), Tone::Error);
    }
}

void SweepPage::showTable(SweepTable table) {
    describe(table, usualMeasure(table.design));
    sweeper_->show(std::move(table));
    isUsersWork_ = false;
}

void SweepPage::describe(const SweepTable& table, std::string_view measure) {
    started_ = true;
    std::vector<Variation> variations;
    for (std::size_t i = 0; i < table.design.names.size(); ++i)
        variations.push_back({table.design.names[i], table.valuesOf(i)});
    form_->fill(variations, table.seeds().size(), table.design.span);
    document().replace(tr("opening the sweep"),
                       table.design.settingsAt({table.rows.front().point.values, *table.seeds().begin()}));
    question_->setCurrentIndex(ownQuestion());
    measure_->setCurrentIndex(std::max(0, measure_->findData(QString::fromUtf8(measure))));
    emit hintChanged();
}

std::optional<Sheet> SweepPage::ownSheet() const {
    if (sweeper_->table().rows.empty()) return std::nullopt;
    return sweepSheet(sweeper_->table(), measure_->currentData().toString().toStdString());
}

void SweepPage::repeat(const Depiction::Sweep& sweep) {
    SweepPlan plan = sweepPlanOf(document().settings(), sweep);
    SweepTable planned{plan.design};
    for (const SweepPoint& point : plan.points) planned.rows.push_back({point});
    describe(planned, sweep.measure);
    sweeper_->start(std::move(plan));
}

void SweepPage::openRun(std::size_t row) {
    const SweepTable& table = sweeper_->table();
    document().replace(tr("opening a run"), table.design.settingsAt(table.rows.at(row).point));
    emit runOpened();
}

void SweepPage::showSweep() {
    const std::string measure = measure_->currentData().toString().toStdString();
    plot_->present(
        std::make_shared<const Figure>(sweepFigure(sweeper_->table(), measure, sweeper_->planned())));
    showState();
}

void SweepPage::showState() {
    const SweepTable& table = sweeper_->table();
    run_->setText(sweeper_->isRunning() ? tr("Stop") : tr("Run"));
    save_->setEnabled(!table.rows.empty());
    progress_->setMaximum(
        static_cast<int>(std::max({sweeper_->planned().size(), table.rows.size(), std::size_t{1}})));
    progress_->setValue(static_cast<int>(table.rows.size()));
    if (!isVisible()) return;
    try {
        const bool differs = !table.rows.empty() && form_->plan(document().settings()).design != table.design;
        message_->say(differs ? tr("These runs were made with other settings than the present ones. Run "
                                   "makes new ones, in their place.")
                              : "",
                      Tone::Caution);
    } catch (const InputError& error) {
        message_->say(QString::fromUtf8(error.what()), Tone::Error);
    }
}

}  // namespace driftlab::ui
