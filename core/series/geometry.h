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
    std::vector<Interval> range;              ///< Of each axis.
    double stride;                            ///< The root mean square of x′ − x, over the axes.
    std::vector<std::vector<double>> sorted;  ///< A large sample of each axis, ascending.

    Points sample;  ///< Up to 2,000 of the observations, evenly spread.

    /// Throws an InputError if the series is constant, or moves with no randomness.
    static Geometry of(const Series& series, std::size_t lag);

    [[nodiscard]] std::size_t dimension() const { return range.size(); }
    [[nodiscard]] double quantile(double share, std::size_t axis = 0) const;
    /// The slope of the first axis on itself a lag before.
    [[nodiscard]] double slope() const {
        return transitions.factor(dimension(), 0) / transitions.factor(0, 0);
    }
    /// The deviation that the linear prediction leaves.
    [[nodiscard]] double residual(std::size_t axis = 0) const {
        return transitions.factor(dimension() + axis, dimension() + axis);
    }

    // The rest is for a series on the line.

    [[nodiscard]] double predict(double x) const {
        return transitions.mean(1) + slope() * (x - transitions.mean(0));
    }
    /// About 2·`count` ascending places that cover the range, and crowd where the observations do.
    [[nodiscard]] std::vector<double> cover(std::size_t count) const;
};

}  // namespace driftlab
