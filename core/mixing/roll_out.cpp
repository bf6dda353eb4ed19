#include "core/mixing/roll_out.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/chain/finite_chain.h"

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

void addBeta(RollOut& result, FiniteChain power, const std::vector<double>& law, const Job& job) {
    const auto record = [&](double lags, const FiniteChain& chain) {
        job.throwIfCancelled();
        result.lags.push_back(lags);
        result.beta.push_back(chain.meanDistanceFrom(law));
    };
    record(1, power);
    for (std::size_t lags = 1; lags < 8 || (lags < (1U << 24U) && result.beta.back() > 1e-3); lags *= 2) {
        FiniteChain doubled = power.then(power);
        record(2 * static_cast<double>(lags), doubled);
        record(3 * static_cast<double>(lags), doubled.then(power));
        power = std::move(doubled);
    }
}

}  // namespace

RollOut RollOut::of(const LearnedKernel& kernel, std::size_t steps, std::uint64_t seed, const Job& job) {
    const Dataset& dataset = *kernel.task().dataset;
    const Geometry& geometry = dataset.geometry;
    const Interval all = geometry.range.front().padded(0.04);
    const Interval bulk = Interval{geometry.quantile(0.01), geometry.quantile(0.99)}.padded(1);
    const Interval range = bulk.width() > 0 ? Interval{bulk.clamp(all.low), bulk.clamp(all.high)} : all;
    // The trapezoid rule is exact to 1e-8 for a Gaussian as soon as the spacing is below its deviation.
    const double widths = range.width() / geometry.residual();
    RollOut result{
        .places = range.grid(static_cast<std::size_t>(std::clamp(1.5 * widths, fewestCells, mostCells))),
        .resolved = widths < mostCells};
    const double cell = result.places[1] - result.places[0];

    const FiniteChain chain = onGrid(kernel, result.places, job);
    const std::vector<double> law = chain.stationary(job);
    for (const double mass : law) result.stationary.push_back(mass / cell);
    parallelFor(2, [&](std::size_t part) {
        if (part == 0) return addBeta(result, chain, law, job);
        result.rate = -std::log(std::max(1 - chain.gap(), 1e-16));
    });

    Random random(seed, Purpose::RollOut);
    result.path = {dataset.series->values(0, 0)};
    auto state = static_cast<std::size_t>(std::lround((range.clamp(result.path[0]) - range.low) / cell));
    while (result.path.size() <= steps) {
        state = chain.move(state, random.uniform());
        result.path.push_back(result.places[state] + (random.uniform() - 0.5) * cell);
    }
    return result;
}

}  // namespace driftlab
