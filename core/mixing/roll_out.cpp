#include "core/mixing/roll_out.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/mixing/learned_chain.h"

namespace driftlab {
namespace {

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
    const LearnedChain learned = LearnedChain::of(kernel, job);
    const FiniteChain& chain = learned.chain;
    RollOut result{.places = learned.places, .resolved = learned.resolved};
    const Interval range{result.places.front(), result.places.back()};
    const double cell = result.places[1] - result.places[0];
    const std::vector<double> law = chain.stationary(job);
    for (const double mass : law) result.stationary.push_back(mass / cell);
    parallelFor(2, [&](std::size_t part) {
        if (part == 0) return addBeta(result, chain, law, job);
        result.rate = -std::log(std::max(chain.moduli()[1], 1e-16));
    });

    Random random(seed, Purpose::RollOut);
    result.path = {kernel.task().dataset->series->values(0, 0)};
    auto state = static_cast<std::size_t>(std::lround((range.clamp(result.path[0]) - range.low) / cell));
    while (result.path.size() <= steps) {
        state = random.pick(chain.row(state));
        result.path.push_back(result.places[state] + (random.uniform() - 0.5) * cell);
    }
    return result;
}

}  // namespace driftlab
