#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "core/base/job.h"
#include "core/formula/program.h"
#include "core/process/process.h"

namespace driftlab {

/// How the time between two observations is covered.
struct StepPlan {
    double step = 0;
    std::size_t count = 1;
    /// Two paths on the same noise count as one once they are this close.
    double mergeDistance = 0;
};

/// The fewest steps over `span` whose bias in a distribution function stays near 1e-4, a tenth of what
/// 400,000 observations can show.
double stepsToCover(const Process& process, double span);

/// Such steps over η, or over the process's settling time if that is shorter.
/// Throws an InputError if `observations` would need more steps than the limits allow.
StepPlan planSteps(const Process& process, double eta, std::size_t observations);

/// Heun's method, of weak order 2, on many paths at once:
///
///     x̃ = x + √(2h)·ξ − h∇f(x),    x′ = x + √(2h)·ξ − h(∇f(x) + ∇f(x̃))/2
///
/// The drift moves a path by at most a few times the noise in one step. That limit is only met on a wall far
/// steeper than the step resolves, where it keeps the path from blowing up.
class Integrator {
public:
    Integrator(const Process& process, StepPlan plan, std::uint64_t seed);

    [[nodiscard]] const StepPlan& plan() const { return plan_; }

    /// Called after each step with the number of steps done and the states.
    using Observer = std::function<void(std::size_t, const Points&)>;

    /// Carries up to `simd::blockSize` states to their next observations. `streams` holds the index of each
    /// such observation, which with the seed decides its noise.
    void advance(Points& states, std::span<const std::size_t> streams, const Job& job,
                 const Observer& observer = {}) const;

private:
    StepPlan plan_;
    std::uint64_t key_;
    Program step_;
};

}  // namespace driftlab
