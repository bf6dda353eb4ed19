#include "core/series/integrator.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/simd/noise.h"

namespace driftlab {
namespace {

/// The largest root mean square of h·f″ under π. Heun's bias is of the order of its square.
constexpr double largestCurvatureStep = 0.05;
/// The largest h·Σ π·|jump in f′| over the kinks, where the bias is of the first order.
constexpr double largestKinkStep = 0.001;
constexpr double driftLimitInNoise = 3;

/// The change in f′ over the distance that the noise covers in a step, at each of `xs`.
std::vector<double> slopeChanges(const Process& process, std::vector<double> xs, double distance) {
    for (double& x : xs) x -= distance;
    const std::vector<double> before = process.slope()(xs);
    for (double& x : xs) x += 2 * distance;
    std::vector<double> changes = process.slope()(xs);
    for (std::size_t i = 0; i < xs.size(); ++i) changes[i] = std::abs(changes[i] - before[i]);
    return changes;
}

bool isFineEnough(const Process& process, const Quadrature& stationary, double step) {
    const double distance = std::sqrt(2 * step);
    const std::vector<double> changes = slopeChanges(process, stationary.nodes, distance);
    double meanSquare = 0;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        meanSquare += stationary.weights[i] * std::pow(step * changes[i] / (2 * distance), 2);
    }
    const std::vector<double>& kinks = process.landscape().kinks();
    const std::vector<double> jumps = slopeChanges(process, kinks, distance / 10);
    const std::vector<double> densities = process.stationary().density(kinks);
    double kinkTerm = 0;
    for (std::size_t i = 0; i < kinks.size(); ++i)
        kinkTerm += densities[i] > 0 ? step * densities[i] * jumps[i] : 0;
    return std::sqrt(meanSquare) <= largestCurvatureStep && kinkTerm <= largestKinkStep;
}

/// Two paths on the same noise close in on each other geometrically. Across a kink they close in jumps of h
/// times its jump in f′, and come no nearer than that.
double mergeDistance(const Process& process, double step) {
    const double noise = std::sqrt(2 * step);
    double distance = 1e-6 * noise;
    for (const double jump : slopeChanges(process, process.landscape().kinks(), noise / 1000)) {
        if (step * jump < noise / 10) distance = std::max(distance, step * jump);
    }
    return distance;
}

/// The inputs are the state's d axes, then the noise's.
Program compileStep(const Process& process, double step) {
    const std::size_t d = process.dimension();
    const double noise = std::sqrt(2 * step);
    const auto halfDrift = [&](const Expression& slope) {
        return simplified(Op::Limit, step / 2 * slope, number(driftLimitInNoise * noise / 2));
    };
    std::vector<Expression> halfway;
    std::vector<Expression> predicted;
    for (std::size_t k = 0; k < d; ++k) {
        const Expression drift = halfDrift(process.gradient()[k]);
        halfway.push_back(variable(k) + noise * variable(d + k) - drift);
        predicted.push_back(halfway.back() - drift);
    }
    std::vector<Expression> next;
    for (std::size_t k = 0; k < d; ++k) {
        next.push_back(halfway[k] - halfDrift(substitute(process.gradient()[k], predicted)));
    }
    return {next, 2 * d};
}

}  // namespace

double stepsToCover(const Process& process, double span) {
    const Quadrature stationary = process.stationary().expectation(element::size, 1e-12);
    // Starting no higher than the time to cross a well keeps a long step from passing for a fine one.
    const double longest = std::pow(process.landscape().reach(1).width(), 2) / 8;
    double count = std::ceil(span / longest);
    while (count < 1e30 && !isFineEnough(process, stationary, span / count)) count = std::ceil(count * 1.05);
    return count;
}

StepPlan planSteps(const Process& process, double eta, std::size_t observations) {
    const double span = process.rates().settlingTime(eta);
    const double count = stepsToCover(process, span);
    const double total = count * static_cast<double>(observations);
    if (count > limits::stepsPerObservation) {
        throw InputError(
            "eta",
            fmt::format(
                "f is so stiff that one lag takes {} integrator steps, and the limit is {}. Use a smaller η.",
                roundedText(count, 2), roundedText(limits::stepsPerObservation)));
    }
    if (total > limits::integratorSteps) {
        throw InputError("samples", fmt::format("This takes {} integrator steps, {} for each observation, "
                                                "and the limit is {}. Use fewer samples or a smaller η.",
                                                roundedText(total, 2), roundedText(count),
                                                roundedText(limits::integratorSteps)));
    }
    const double step = span / count;
    return {step, static_cast<std::size_t>(count), mergeDistance(process, step)};
}

Integrator::Integrator(const Process& process, StepPlan plan, std::uint64_t seed)
    : plan_(plan), key_(Random(seed, Purpose::Noise).bits()), step_(compileStep(process, plan.step)) {}

void Integrator::advance(Points& states, std::span<const std::size_t> streams, const Job& job,
                         const Observer& observer) const {
    const std::size_t lanes = states.size();
    const std::size_t d = states.dimension();
    Program::Machine machine(step_);
    for (std::size_t k = 0; k < d; ++k) std::ranges::copy(states.axis(k), machine.input(k).begin());
    std::array<std::uint32_t, simd::blockSize> keys{};
    std::ranges::transform(streams, keys.begin(),
                           [](std::size_t index) { return static_cast<std::uint32_t>(index); });

    alignas(64) std::array<std::array<float, simd::blockSize>, 2> noise{};
    std::uint32_t drawn = 0;
    for (std::size_t done = 1; done <= plan_.count; ++done) {
        if (done % 1024 == 1) job.throwIfCancelled();
        for (std::size_t k = 0; k < d; ++k, ++drawn) {
            if (drawn % 2 == 0)
                simd::normalPairs(key_, keys.data(), drawn / 2, lanes, noise[0].data(), noise[1].data());
            simd::widen(noise[drawn % 2].data(), lanes, machine.input(d + k).data());
        }
        machine.run(lanes);
        for (std::size_t k = 0; k < d; ++k) {
            std::copy_n(machine.output(k).begin(), lanes, machine.input(k).begin());
            if (observer || done == plan_.count)
                std::copy_n(machine.output(k).begin(), lanes, states.axis(k).begin());
        }
        if (observer) observer(done, states);
    }
}

}  // namespace driftlab
