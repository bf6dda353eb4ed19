#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/base/text.h"
#include "core/contrast/catalogue.h"
#include "core/figure/builders.h"
#include "core/figure/density_estimates.h"
#include "core/learn/bootstrap.h"

namespace driftlab::figures {
namespace {

/// The largest density in the rows where most paths start. It does not depend on training, so the scale holds
/// still.
double typicalPeak(const Scene& scene, const Scene::Grid& density) {
    const Geometry& geometry = scene.run().dataset->geometry;
    const Interval usual{geometry.quantile(0.05), geometry.quantile(0.95)};
    const double cell = scene.range().width() / (Scene::gridSize - 1);
    const std::vector<double> starts = scene.range().grid(Scene::gridSize);
    double peak = 1 / scene.range().width();
    for (std::size_t i = 0; i < density.size(); ++i) {
        const double x = starts[i / Scene::gridSize];
        if (std::abs(x - usual.clamp(x)) <= cell) peak = std::max(peak, density[i]);
    }
    return peak;
}

/// Where the real transitions that start nearest to x₀ end, each moved as if it had started at x₀ itself.
Trace observedNear(Scene& scene) {
    const PointPairs& transitions = scene.transitions();
    const Geometry& geometry = scene.run().dataset->geometry;
    const double x0 = scene.x0();
    std::vector<std::size_t> nearest = spreadIndices(transitions.size(), transitions.size());
    const std::size_t count = std::clamp<std::size_t>(transitions.size() / 15, 40, 4000);
    std::ranges::nth_element(nearest, nearest.begin() + static_cast<std::ptrdiff_t>(count), {},
                             [&](std::size_t i) { return std::abs(transitions.from(i, 0) - x0); });
    std::vector<double> ends;
    for (const std::size_t i : std::span(nearest).first(count)) {
        ends.push_back(transitions.to(i, 0) + geometry.slope() * (x0 - transitions.from(i, 0)));
    }
    const double binWidth = 3.5 * geometry.residual() / std::cbrt(static_cast<double>(count));
    Trace trace{"observed", "observed near x₀", Role::Real, Mark::Area};
    addHistogram(trace, ends, scene.range(),
                 static_cast<std::size_t>(std::clamp(scene.range().width() / binWidth, 10.0, 400.0)));
    return trace;
}

/// Places along x′, with more of them near x₀, where a short lag puts a narrow peak.
std::vector<double> slicePlaces(const Scene& scene) {
    const Snapshot& run = scene.run();
    const double spread = run.truth ? std::sqrt(2 * run.truth->eta()) : run.dataset->geometry.residual();
    std::vector<double> places = scene.range().grid(301);
    const Interval near{scene.range().clamp(scene.x0() - 6 * spread),
                        scene.range().clamp(scene.x0() + 6 * spread)};
    if (near.width() < scene.range().width() / 4)
        std::ranges::copy(near.grid(121), std::back_inserter(places));
    return sortedDistinct(std::move(places));
}

Trace densityTrace(Trace trace, const Contrast& contrast, const PointPairs& row) {
    trace.x.assign(row.to.axis(0).begin(), row.to.axis(0).end());
    trace.y = finiteLogContrast(contrast, row);
    for (double& value : trace.y) value = std::exp(value);
    return trace;
}

/// It is the trained kernel's, so it is empty at an earlier checkpoint.
Trace uncertaintyBand(const Scene& scene, const Trace& learned, const PointPairs& row) {
    const Snapshot& run = scene.run();
    Trace outline{"band", "95% band", Role::Learned, Mark::Ribbon};
    if (run.replicates.size() < fewestReplicates || scene.checkpoint() != &run.training.checkpoints.back())
        return outline;
    const DensityBand band = DensityBand::around(learned.y, run.replicates, row, scene.job());
    for (std::size_t i = 0; i < learned.x.size(); ++i) outline.add(learned.x[i], band.high[i]);
    for (std::size_t i = learned.x.size(); i-- > 0;) outline.add(learned.x[i], band.low[i]);
    return outline;
}

}  // namespace

std::optional<Figure> kernel(Scene& scene) {
    if (scene.checkpoint() == nullptr) return std::nullopt;
    const bool known = scene.run().truth != nullptr;
    const Scene::Grid& reference = known ? scene.trueDensity() : scene.observedDensity();
    const double peak = typicalPeak(scene, reference);
    const auto density = [&](std::string key, const Scene::Grid& values) {
        return Map{.key = std::move(key), .label = "density", .range = {0, peak}, .values = values};
    };

    Figure figure;
    figure.push_back(known ? mapPanel(scene, "True kernel p*", density("true", reference))
                           : mapPanel(scene, "Observed transitions, smoothed",
                                      greyedWithoutData(scene, density("observed", reference))));
    figure.push_back(mapPanel(scene,
                              scene.run().isPreview ? "Learned kernel p: a preview" : "Learned kernel p",
                              greyedWithoutData(scene, density("learned", scene.learnedDensity()))));
    if (known) {
        Map error{"error", "p − p*", ColourScale::Difference, {-0.15 * peak, 0.15 * peak}};
        std::ranges::transform(scene.learnedDensity(), reference, std::back_inserter(error.values),
                               std::minus<>());
        figure.push_back(mapPanel(scene, "Error p − p*", greyedWithoutData(scene, std::move(error))));
    }
    for (Panel& panel : figure) panel.x0 = scene.x0();
    return figure;
}

std::optional<Figure> slice(Scene& scene) {
    const Snapshot& run = scene.run();
    if (run.process && !run.truth) return std::nullopt;
    const double x0 = scene.x0();
    const std::vector<double> places = slicePlaces(scene);
    const PointPairs row = pairsFrom(x0, places);
    const int digits = 3 + static_cast<int>(std::log10(std::max(1.0, std::abs(x0) / scene.range().width())));
    Panel panel{.key = "slice",
                .title = "The kernel from x₀ = " + typesetText(x0, digits),
                .x = {scene.stateLabel("x′"), scene.range()},
                .y = {"density"},
                .x0 = x0};

    if (run.truth) {
        Trace truth{"true", "true", Role::Truth, Mark::Area, places};
        if (run.process->landscape().height(x0) < 1000) {
            std::ranges::transform(places, std::back_inserter(truth.y),
                                   run.truth->row(x0, tolerance::plot, scene.job()));
        }
        truth.y.resize(places.size());
        panel.traces = {truth, densityTrace({"euler", "Euler", Role::Euler},
                                            *eulerStep(run.process, run.truth->eta()), row)};
    } else {
        panel.traces = {observedNear(scene)};
    }
    panel.y.range = {0, 1.2 * std::max(std::ranges::max(panel.traces.front().y), 1 / scene.range().width())};

    // Traces that are not ready stay in the legend, so that it does not jump when they arrive.
    const Trace contrast{"contrast", "q", Role::Contrast};
    panel.traces.push_back(run.task ? densityTrace(contrast, *run.task->contrast, row) : contrast);
    Trace learned{"learned", learnedLabel(scene), Role::Learned};
    if (const Checkpoint* checkpoint = scene.checkpoint()) {
        learned.x = places;
        learned.y = checkpoint->kernel->density(row, LearnedKernel::Precision::Plot, scene.job());
    }
    if (run.settings.uncertainty) panel.traces.push_back(uncertaintyBand(scene, learned, row));
    panel.traces.push_back(learned);
    if (const auto& pinned = scene.viewpoint().pinned) {
        const LearnedKernel& earlier = *pinned->training.checkpoints.back().kernel;
        std::vector<double> values = earlier.density(row, LearnedKernel::Precision::Plot, scene.job());
        panel.y.range =
            panel.y.range.including(std::min(1.1 * std::ranges::max(values), 3 * panel.y.range.high));
        panel.traces.push_back({"pinned", "pinned", Role::Pinned, Mark::Line, places, std::move(values)});
    }
    return Figure{panel};
}

std::optional<Figure> rowMass(Scene& scene) {
    if (scene.checkpoint() == nullptr) return std::nullopt;
    const Interval range = scene.range();
    Trace mass{"learned",  learnedLabel(scene),         Role::Learned,
               Mark::Line, range.grid(Scene::gridSize), scene.logRowMasses()};
    for (double& value : mass.y) value = std::exp(std::min(value, 20.0));
    Trace starts{"observations", "data, own scale", Role::Stationary, Mark::Area};
    addHistogram(starts, scene.run().dataset->geometry.sorted, range, 48);
    starts.drawnScale = 0.5 / std::max(std::ranges::max(starts.y), 1 / range.width());
    return Figure{{.key = "row-mass",
                   .title = "Row mass before normalising",
                   .x = {scene.stateLabel("x"), range},
                   .y = {"∫ p(x, x′) dx′", {0, 2}},
                   .traces = {starts,
                              {"one", "ideal", Role::Truth, Mark::Guide, {range.low, range.high}, {1, 1}},
                              mass},
                   .x0 = scene.x0()}};
}

}  // namespace driftlab::figures
