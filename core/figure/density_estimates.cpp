#include "core/figure/density_estimates.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/blur.h"

namespace driftlab {

void addHistogram(Trace& trace, std::span<const double> values, Interval range, std::size_t bins) {
    std::vector<double> heights(bins);
    const double share = static_cast<double>(bins) / range.width() / static_cast<double>(values.size());
    for (const double value : values) {
        if (!range.contains(value)) continue;
        heights[std::min(bins - 1, static_cast<std::size_t>(range.fractionOf(value) *
                                                            static_cast<double>(bins)))] += share;
    }
    const std::vector<double> edges = range.grid(bins + 1);
    for (std::size_t bin = 0; bin < bins; ++bin) {
        trace.add(edges[bin], heights[bin]);
        trace.add(edges[bin + 1], heights[bin]);
    }
}

std::vector<double> pointsNearNodes(std::span<const double> xs, std::span<const double> ys, const Box& box,
                                    std::size_t size, double reach) {
    const auto node = [&](Interval range, double x) {
        return static_cast<std::size_t>(std::lround(range.fractionOf(x) * static_cast<double>(size - 1)));
    };
    std::vector<double> counts(size * size);
    for (std::size_t i = 0; i < xs.size(); ++i) {
        if (box[0].contains(xs[i]) && box[1].contains(ys[i]))
            ++counts[node(box[0], xs[i]) * size + node(box[1], ys[i])];
    }
    return blurred(counts, size, reach, reach);
}

}  // namespace driftlab
