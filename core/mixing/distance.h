#pragma once

#include <memory>
#include <vector>

#include "core/truth/true_kernel.h"

namespace driftlab {

/// TV(Pᵗ(x, ·), π).
double distanceFromStationary(const std::shared_ptr<const Modes>& modes, double x, double t,
                              const Job& job = {});

/// β(t), the mean of that over x ∼ π (Definition 1), to about 1e-4 of itself.
double betaMixing(const std::shared_ptr<const Modes>& modes, double t, const Job& job = {});

/// β for the task's labelled pairs, whose first points are t apart. Half of them hold a real point η later.
template <class Beta>
double betaOfPairs(const Beta& beta, double t, double eta) {
    return (beta(t) + beta(std::max(0.0, t - eta))) / 2;
}

/// β(t) at every t, from a table of `betaMixing`. What is interpolated is log β + λ₁t against log t, which is
/// constant once the slowest mode is the only one left.
class BetaCurve {
public:
    explicit BetaCurve(const std::shared_ptr<const Modes>& modes, const Job& job = {});

    /// Before the table starts this rises to 1 at t = 0, and without a gap it stays level after the table
    /// ends.
    [[nodiscard]] double operator()(double t) const;
    /// The time at which β falls to `level`. Infinite if it is not known to.
    [[nodiscard]] double timeToReach(double level) const;
    [[nodiscard]] double mixingTime() const { return timeToReach(0.25); }

    /// c·e^(−λ₁t), which β approaches.
    [[nodiscard]] double asymptote(double t) const;
    /// From where little has happened to where little is left to.
    [[nodiscard]] Interval times() const;

private:
    double gap_;
    Interval logTimes_;
    std::vector<double> levels_;
};

}  // namespace driftlab
