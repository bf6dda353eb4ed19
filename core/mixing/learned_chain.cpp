#include "core/mixing/learned_chain.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"

namespace driftlab {
namespace {

constexpr double fewestCells = 110;
constexpr double mostCells = 360;

FiniteChain onGrid(const LearnedKernel& kernel, const std::vector<double>& places, const Job& job) {
    std::vector<double> weights(places.size() * places.size());
    parallelFor(places.size(), [&](std::size_t i) {
        job.throwIfCancelled();
        const std::vector<double> row = kernel.logRaw(pairsFrom(places[i], places));
        const double peak = std::ranges::max(row);
        // The floor keeps the chain irreducible, and its products out of the slow subnormal range.
        std::ranges::transform(row, &weights[i * places.size()],
                               [&](double value) { return std::exp(std::max(value - peak, -100.0)); });
    });
    return {places.size(), std::move(weights)};
}

}  // namespace

LearnedChain LearnedChain::of(const LearnedKernel& kernel, const Job& job) {
    const Geometry& geometry = kernel.task().dataset->geometry;
    const Interval all = geometry.range.front().padded(0.04);
    const Interval bulk = Interval{geometry.quantile(0.01), geometry.quantile(0.99)}.padded(1);
    const Interval range = bulk.width() > 0 ? Interval{bulk.clamp(all.low), bulk.clamp(all.high)} : all;
    // The trapezoid rule is exact to 1e-8 for a Gaussian as soon as the spacing is below its deviation.
    const double widths = range.width() / geometry.residual();
    std::vector<double> places =
        range.grid(static_cast<std::size_t>(std::clamp(1.5 * widths, fewestCells, mostCells)));
    FiniteChain chain = onGrid(kernel, places, job);
    return {std::move(places), std::move(chain), widths < mostCells};
}

}  // namespace driftlab
