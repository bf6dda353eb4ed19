#include "ui/views/grid_pages.h"

#include <QGridLayout>

#include "ui/views/release_bar.h"

namespace driftlab::ui {
namespace {

/// A place on a grid of six columns and two rows, for a figure's plot or for its card.
struct Place {
    const char* figure;
    int row;
    int column;
    int span = 2;
    bool isCard = false;
};

class GridPage : public Page {
public:
    GridPage(Document& document, Words words, std::initializer_list<Place> places, QWidget* bar = nullptr)
        : Page(document, std::move(words)) {
        constexpr int columns = 6;
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setSpacing(0);
        if (bar != nullptr) grid->addWidget(bar, 0, 0, 1, columns);
        for (const Place& place : places) {
            QWidget* widget =
                place.isCard ? static_cast<QWidget*>(addCard(place.figure)) : addPlot(place.figure);
            grid->addWidget(widget, place.row + 1, place.column, 1, place.span);
            grid->setRowStretch(place.row + 1, 1);
        }
        for (int column = 0; column < columns; ++column) grid->setColumnStretch(column, 1);
    }
};

Place cardAt(const char* figure, int row, int column) {
    return {figure, row, column, 2, true};
}

}  // namespace

Page* overviewPage(Document& document) {
    const QString watch =
        "A classifier learns to tell real pairs from false ones. Watch the kernel that it implies, in blue, "
        "settle on ";
    return new GridPage(document, {"Overview", watch + "the true one.", watch + "what was observed."},
                        {{"potential", 0, 0},
                         {"path", 0, 2},
                         {"pairs", 0, 4},
                         {"slice", 1, 0},
                         {"loss", 1, 2},
                         {"accuracy", 1, 4}});
}

Page* taskPage(Document& document) {
    const QString red = " Where the last map is deep red, q leaves it nothing to learn from.";
    return new GridPage(document,
                        {"Task", "The classifier h should come to look like the optimum h*." + red,
                         "The classifier h is high where real pairs outnumber false ones." + red},
                        {{"pairing", 0, 0, 6}, {"classifier", 1, 0, 4}, {"coverage", 1, 4}});
}

Page* kernelPage(Document& document) {
    const QString drag =
        "Each vertical line of a map is the density of x′ given x. Drag x₀ to compare one of them";
    return new GridPage(
        document,
        {"Maps", drag + ", and to see how far one Euler step is off.", drag + " with what was observed."},
        {{"kernel", 0, 0, 6}, {"slice", 1, 0, 4}, {"row-mass", 1, 4}});
}

Page* baselinesPage(Document& document) {
    return new GridPage(document, {"Baselines", "The usual alternatives, each tuned fairly and fitted to the same series."},
        {{"baselines", 0, 0, 6}, {"baseline-scores", 1, 0, 3}, {"baseline-scores", 1, 3, 3, true}});
}

Page* particlesPage(Document& document, Session& session) {
    return new GridPage(
        document,
        {"Particles", "Drag x₀, and watch the cloud forget it. A high barrier stalls that for a long time.",
         "A measured series has no known process. The other two pages show how it mixes."},
        {{"release", 0, 0, 4}, {"eigenfunctions", 0, 4}, {"mixing", 1, 0, 4}, cardAt("mixing", 1, 4)},
        new ReleaseBar(session));
}

Page* pairsPage(Document& document) {
    return new GridPage(document,
                        {"Pairs and blocks",
                         "Pairs from one path are not independent, but those far enough apart nearly are."},
                        {{"blocks", 0, 0, 6}, {"pair-mixing", 1, 0, 3}, {"autocorrelation", 1, 3, 3}});
}

Page* learnedChainPage(Document& document) {
    return new GridPage(
        document,
        {"Learned chain",
         "A kernel that is right for one lag should also be right for many, step after step."},
        {{"roll-out", 0, 0, 6},
         {"learned-law", 1, 0},
         {"learned-mixing", 1, 2},
         cardAt("learned-mixing", 1, 4)});
}

Page* comparisonPage(Document& document) {
    return new GridPage(
        document,
        {"Compare two runs",
         "Pin a run and change one setting. The seed stays, so both runs meet the same random numbers."},
        {{"comparison", 0, 0, 4}, cardAt("comparison", 0, 4), {"slice", 1, 0, 3}, {"accuracy", 1, 3, 3}});
}

std::vector<Page*> restartPages(Document& document) {
    return {
        new GridPage(
            document,
            {"Walkers", "A restart frees a stuck chain, and bends its stationary law towards u. Drag ε."},
            {{"walkers", 0, 0, 6},
             {"chain-graph", 1, 0},
             {"restart-laws", 1, 2},
             cardAt("restart-laws", 1, 4)}),
        new GridPage(document,
                     {"The trade", "A larger ε mixes faster and has more bias. The upright line is yours."},
                     {{"restart-distance", 0, 0, 3}, {"spectrum", 0, 3, 3}, {"trade", 1, 0, 6}}),
        new GridPage(document, {"Stages", "Stages keep a gap of the order of ε, whatever the chain A is."},
                     {{"staged-walk", 0, 0, 6}, {"staged-gap", 1, 0, 4}, cardAt("staged-gap", 1, 4)}),
        new GridPage(
            document,
            {"By contrast",
             "This page always uses the diffusion. If its wells are too deep to leave, only the restarted "
             "series learns both."},
            {{"restarted-kernel", 0, 0, 6}, {"restarted-slices", 1, 0, 4}, cardAt("restarted-slices", 1, 4)}),
        new GridPage(
            document,
            {"By likelihood", "The bias can be learned away, since π̃ has a gradient that can be sampled."},
            {{"likelihood-fit", 0, 0, 4}, cardAt("likelihood-fit", 0, 4), {"path-gradient", 1, 0, 6}}),
    };
}

}  // namespace driftlab::ui
