#include "ui/window/views.h"

#include <QGridLayout>

namespace driftlab::ui {
namespace {

/// A figure's place on a grid of three columns and two rows.
struct Place {
    const char* figure;
    int row;
    int column;
    int span = 1;
};

struct View {
    const char* title;
    const char* hint;
    const char* hintForData;
    std::vector<Place> places;
};

const std::vector<View>& views() {
    static const std::vector<View> all{
        {"Overview",
         "A classifier learns to tell real pairs from false ones. Watch the kernel that it implies, in blue, "
         "settle "
         "on the true one.",
         "A classifier learns to tell real pairs from false ones. Watch the kernel that it implies, in blue, "
         "settle "
         "on what was observed.",
         {{"potential", 0, 0},
          {"path", 0, 1},
          {"pairs", 0, 2},
          {"slice", 1, 0},
          {"loss", 1, 1},
          {"accuracy", 1, 2}}},
        {"Task",
         "The classifier h should come to look like the optimum h*. Where the last map is deep red, q leaves "
         "it "
         "nothing to learn from.",
         "The classifier h is high where real pairs outnumber false ones. Where the last map is deep red, q "
         "leaves "
         "it nothing to learn from.",
         {{"pairing", 0, 0, 3}, {"classifier", 1, 0, 2}, {"coverage", 1, 2}}},
        {"Kernel",
         "Each vertical line of a map is the density of x′ given x. Drag x₀ to compare one of them, and to "
         "see how "
         "far one Euler step is off.",
         "Each vertical line of a map is the density of x′ given x. Drag x₀ to compare one of them with what "
         "was "
         "observed.",
         {{"kernel", 0, 0, 3}, {"slice", 1, 0, 2}, {"row-mass", 1, 2}}},
    };
    return all;
}

}  // namespace

Views::Views(Document& document, Session& session, QWidget* parent) : QTabWidget(parent), session_(session) {
    setObjectName("views");
    setDocumentMode(true);
    for (const View& view : views()) {
        auto* page = new QWidget(this);
        page->setBackgroundRole(QPalette::Base);
        page->setAutoFillBackground(true);
        auto* grid = new QGridLayout(page);
        grid->setContentsMargins(4, 0, 6, 2);
        grid->setSpacing(0);
        hints_.push_back(new MessageLabel(page));
        hints_.back()->setObjectName(QString("hint-%1").arg(count()));
        hints_.back()->setFont(appFont(13));
        hints_.back()->setContentsMargins(10, 8, 10, 4);
        grid->addWidget(hints_.back(), 0, 0, 1, 3);
        for (const Place& place : view.places) {
            auto* plot =
                new InteractivePlot(place.figure, QString::fromUtf8(figureNamed(place.figure).label), page);
            grid->addWidget(plot, place.row + 1, place.column, 1, place.span);
            grid->setRowStretch(place.row + 1, 1);
            connect(plot, &InteractivePlot::x0Dragged, &document, [&document](double x0) {
                document.edit("x₀", [x0](Settings& settings) { settings.x0 = x0; });
            });
            connect(plot, &InteractivePlot::x0Released, &document, &Document::endGesture);
            connect(plot, &InteractivePlot::exportRequested, this,
                    [this, plot] { emit exportRequested(plot); });
        }
        for (int column = 0; column < 3; ++column) grid->setColumnStretch(column, 1);
        addTab(page, view.title);
    }
    connect(this, &QTabWidget::currentChanged, this, &Views::watchVisible);
    connect(&session, &Session::illustrated, this, &Views::present);
    connect(&session, &Session::advanced, this, &Views::showRun);
    watchVisible();
}

QList<InteractivePlot*> Views::visiblePlots() const {
    return currentWidget()->findChildren<InteractivePlot*>();
}

void Views::watchVisible() {
    std::vector<std::string> names;
    for (const Place& place : views()[currentIndex()].places) names.emplace_back(place.figure);
    for (InteractivePlot* plot : visiblePlots()) plot->wait(reasonToWait());
    session_.watch(std::move(names));
}

void Views::present(const Illustrator::Delivery& delivery) {
    for (InteractivePlot* plot : visiblePlots()) {
        const auto found = delivery.figures.find(plot->objectName().toStdString());
        if (found == delivery.figures.end()) continue;
        const auto& [figure, failure] = found->second;
        if (figure) {
            plot->present(figure);
        } else {
            plot->wait(failure.empty() ? reasonToWait() : QString::fromStdString(failure));
        }
    }
}

void Views::showRun() {
    const Snapshot& run = session_.run();
    for (std::size_t i = 0; i < hints_.size(); ++i) {
        if (session_.isOutOfDate() && run.scorer) {
            hints_[i]->say(tr("These plots are the last good result. They will follow the settings once the "
                              "one marked in red is put right."),
                           MessageLabel::Tone::Caution);
        } else {
            hints_[i]->say(run.dataset && !run.process ? views()[i].hintForData : views()[i].hint);
        }
    }
    if (run.process || run.dataset) return;
    for (InteractivePlot* plot : visiblePlots()) plot->wait(reasonToWait());
}

QString Views::reasonToWait() const {
    if (const Snapshot* working = session_.working()) return QString::fromUtf8(nameOf(working->phase)) + "…";
    return session_.problem() ? tr("Nothing to show until the setting marked in red is put right.")
                              : tr("Drawing…");
}

}  // namespace driftlab::ui
