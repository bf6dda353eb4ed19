#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace driftlab {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
    double low = 0;
    double high = 1;

    [[nodiscard]] double width() const { return high - low; }
    [[nodiscard]] double middle() const { return at(0.5); }
    [[nodiscard]] double at(double fraction) const { return low + fraction * width(); }
    [[nodiscard]] double fractionOf(double x) const { return (x - low) / width(); }
    [[nodiscard]] bool contains(double x) const { return low <= x && x <= high; }
    [[nodiscard]] double clamp(double x) const { return std::clamp(x, low, high); }

    /// Wider by `fraction` of the width on each side.
    [[nodiscard]] Interval padded(double fraction) const { return {at(-fraction), at(1 + fraction)}; }

    /// At least two evenly spaced points, both ends among them.
    [[nodiscard]] std::vector<double> grid(std::size_t count) const {
        std::vector<double> points(count, high);
        for (std::size_t i = 0; i + 1 < count; ++i) {
            points[i] = at(static_cast<double>(i) / static_cast<double>(count - 1));
        }
        return points;
    }

    /// The same with an even ratio between neighbours, for a positive interval.
    [[nodiscard]] std::vector<double> logarithmicGrid(std::size_t count) const {
        std::vector<double> points = Interval{std::log(low), std::log(high)}.grid(count);
        for (double& point : points) point = std::exp(point);
        return points;
    }

    /// The part that lies within `other`.
    [[nodiscard]] Interval within(Interval other) const { return {other.clamp(low), other.clamp(high)}; }

    /// Widened to take in x.
    [[nodiscard]] Interval including(double x) const { return {std::min(low, x), std::max(high, x)}; }

    bool operator==(const Interval&) const = default;
};

inline constexpr Interval wholeLine{-infinity, infinity};

}  // namespace driftlab
