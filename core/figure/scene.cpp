#include "core/figure/scene.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/parallel.h"
#include "core/figure/density_estimates.h"
#include "core/series/replay.h"

namespace driftlab {
namespace {

constexpr std::size_t particleCount = 24;
constexpr std::size_t particleLags = 120;
constexpr std::size_t pathLags = 600;

}  // namespace

void Scene::show(std::shared_ptr<const Snapshot> run, const Viewpoint& viewpoint, const Job& job) {
    run_ = std::move(run);
    viewpoint_ = viewpoint;
    job_ = job;
    // Heavy tails and outliers would otherwise squeeze the bulk into a sliver.
    Interval bulk = Interval{quantile(0.01), quantile(0.99)}.padded(0.5);
    const Interval all{quantile(2e-4), quantile(1 - 2e-4)};
    if (bulk.width() == 0) bulk = run_->dataset->geometry.range.front();
    range_ = (all.width() > 0 ? Interval{bulk.clamp(all.low), bulk.clamp(all.high)} : bulk).padded(0.06);
}

double Scene::quantile(double share) const {
    return run_->settings.isMeasured() ? run_->dataset->geometry.quantile(share)
                                       : run_->process->stationary().quantile(share);
}

const Checkpoint* Scene::checkpoint() const {
    return run_->training.checkpoints.empty() ? nullptr : &run_->training.checkpoints[checkpointIndex()];
}

std::size_t Scene::checkpointIndex() const {
    return std::min(viewpoint_.checkpoint, run_->training.checkpoints.size() - 1);
}

double Scene::x0() const {
    if (viewpoint_.x0 && range_.contains(*viewpoint_.x0)) return *viewpoint_.x0;
    const double unit =
        std::pow(10.0, std::floor(std::log10((quantile(0.84) - quantile(0.5)) + range_.width() / 50)) - 1);
    return std::round(quantile(0.84) / unit) * unit;
}

std::string Scene::stateLabel(const std::string& symbol) const {
    if (!run_->settings.isMeasured() || run_->series->name == "x") return symbol;
    return symbol + " (" + run_->series->name + ")";
}

PointPairs Scene::gridRow(std::size_t i) const {
    const std::vector<double> places = range_.grid(gridSize);
    return pairsFrom(places[i], places);
}

Scene::Grid Scene::byRows(const std::function<std::vector<double>(std::size_t)>& row) const {
    Grid grid(gridSize * gridSize);
    parallelFor(gridSize, [&](std::size_t i) {
        job_.throwIfCancelled();
        std::ranges::copy(row(i), &grid[i * gridSize]);
    });
    return grid;
}

const Scene::Grid& Scene::trueDensity() {
    return remember({run_->truth, run_->dataset}, {}, [&] {
        return byRows([&](std::size_t i) {
            std::vector<double> values = range_.grid(gridSize);
            // A steep wall within the margin of the plot is somewhere that the process never is.
            if (!(run_->process->landscape().height(values[i]) < negligibleDepth))
                return std::vector<double>(gridSize);
            const KernelRow row = run_->truth->row(values[i], tolerance::plot, job_);
            for (double& value : values) value = row(value);
            return values;
        });
    });
}

const Scene::Grid& Scene::logContrast() {
    return remember({run_->task}, {}, [&] {
        return byRows([&](std::size_t i) { return finiteLogContrast(*run_->task->contrast, gridRow(i)); });
    });
}

const Scene::Grid& Scene::logits() {
    const auto& kernel = checkpoint()->kernel;
    return remember({kernel}, {},
                    [&] { return byRows([&](std::size_t i) { return kernel->logits(gridRow(i)); }); });
}

const std::vector<double>& Scene::logRowMasses() {
    const auto& kernel = checkpoint()->kernel;
    return remember({kernel}, {}, [&] {
        std::vector<double> values = range_.grid(gridSize);
        parallelFor(gridSize, [&](std::size_t i) {
            values[i] = kernel->logRowMass(values[i], LearnedKernel::Precision::Plot);
        });
        return values;
    });
}

const Scene::Grid& Scene::learnedDensity() {
    return remember({checkpoint()->kernel}, {}, [&] {
        Grid grid = logits();
        const Grid& logQ = logContrast();
        const std::vector<double>& logMasses = logRowMasses();
        for (std::size_t cell = 0; cell < grid.size(); ++cell) {
            grid[cell] = std::exp(std::min(700.0, grid[cell] + logQ[cell] - logMasses[cell / gridSize]));
        }
        return grid;
    });
}

const Scene::Grid& Scene::observedDensity() {
    return remember({run_->dataset}, {}, [&] {
        const double cell = range_.width() / (gridSize - 1);
        const double reach = std::clamp(run_->dataset->geometry.residual() / cell / 6, 0.7, 3.0);
        Grid grid = pairsNearNodes(transitions(), range_, gridSize, reach);
        for (std::size_t i = 0; i < gridSize; ++i) {
            const std::span<double> row = std::span(grid).subspan(i * gridSize, gridSize);
            const double total = std::accumulate(row.begin(), row.end(), 0.0);
            for (double& value : row) value = total > 0 ? value / (total * cell) : 0;
        }
        return grid;
    });
}

const std::vector<std::uint8_t>& Scene::withoutData() {
    return remember({run_->task}, {},
                    [&] { return cellsWithoutData(run_->task->training.pairs, range_, gridSize); });
}

const PointPairs& Scene::transitions() {
    return remember({run_->dataset}, {}, [&] {
        const Series& series = *run_->series;
        const std::size_t lag = run_->dataset->lag;
        return series.pairsAt(series.transitionStarts(lag, series.whole(), 200'000), lag);
    });
}

const Film& Scene::film() {
    return remember({run_->dataset}, {}, [&] {
        const Series& series = *run_->series;
        Film film;
        if (run_->settings.isMeasured()) {
            const Segment longest = std::ranges::max(series.segments, {}, &Segment::size);
            film.framesPerLag = run_->dataset->lag;
            const std::size_t count = std::min(longest.size(), pathLags * film.framesPerLag + 1);
            film.path = series.values.select(spreadIndices(count, count), longest.begin);
            return film;
        }
        film.framesPerLag = framesPerLag(run_->integrator->plan());
        film.path = replay(*run_->integrator, series, {0, std::min(series.size(), pathLags + 1)}, job_);
        film.particles.resize(particleCount);
        const std::size_t spacing = series.size() / (particleCount + 1);
        parallelFor(particleCount, [&](std::size_t p) {
            const std::size_t first = (p + 1) * spacing;
            film.particles[p] =
                replay(*run_->integrator, series, {first, first + std::min(spacing, particleLags)}, job_);
        });
        return film;
    });
}

}  // namespace driftlab
