#pragma once

#include <cstddef>
#include <vector>

#include "core/base/interval.h"
#include "core/numeric/gaussian.h"
#include "core/series/series.h"

namespace driftlab {

/// Where a series lies and how far it moves in one lag. Everything that has to choose a scale takes it from
/// here, which is why the units of the data never matter.
struct Geometry {
    Gaussian states;       ///< With the observations' mean and covariance.
    Gaussian transitions;  ///< The same for (x, x′) in ℝ²ᵈ. It holds the best linear prediction of x′.
    std::vector<Interval> range;  ///< Of each axis.
    double stride;                ///< The root mean square of x′ − x, over the axes.
    std::vector<double> sorted;   ///< A large sample of the first axis, ascending.

    /// Throws an InputError if the series is constant, or moves with no randomness.
    static Geometry of(const Series& series, std::size_t lag);

    // The rest is for a series on the line.

    [[nodiscard]] double quantile(double share) const;
    /// The slope of the linear prediction, the prediction from x, and the deviation that it leaves.
    [[nodiscard]] double slope() const { return transitions.factor(1, 0) / transitions.factor(0, 0); }
    [[nodiscard]] double predict(double x) const {
        return transitions.mean(1) + slope() * (x - transitions.mean(0));
    }
    [[nodiscard]] double residual() const { return transitions.factor(1, 1); }
    /// About 2·`count` ascending places that cover the range, and crowd where the observations do.
    [[nodiscard]] std::vector<double> cover(std::size_t count) const;
};

}  // namespace driftlab
