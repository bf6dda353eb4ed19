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

std::vector<double> pairsNearNodes(const PointPairs& pairs, Interval range, std::size_t size, double reach) {
    const auto node = [&](double x) {
        return static_cast<std::size_t>(std::lround(range.fractionOf(x) * static_cast<double>(size - 1)));
    };
    std::vector<double> counts(size * size);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const double from = pairs.from(i, 0);
        const double to = pairs.to(i, 0);
        if (range.contains(from) && range.contains(to)) ++counts[node(from) * size + node(to)];
    }
    return blurred(counts, size, reach, reach);
}

std::vector<std::uint8_t> cellsWithoutData(const PointPairs& pairs, Interval range, std::size_t size) {
    std::vector<std::uint8_t> empty;
    for (const double count : pairsNearNodes(pairs, range, size, 4.5)) empty.push_back(count < 1.5 ? 1 : 0);
    return empty;
}

}  // namespace driftlab
