#include "core/figure/density_estimates.h"

#include <algorithm>
#include <cmath>

namespace driftlab {
namespace {

/// Blurs along the second index, and swaps the two.
std::vector<double> blurAndTranspose(const std::vector<double>& grid, std::size_t size, double reach) {
    std::vector<double> weights(static_cast<std::size_t>(3 * reach) + 1);
    for (std::size_t k = 0; k < weights.size(); ++k)
        weights[k] = std::exp(-std::pow(static_cast<double>(k) / reach, 2) / 2);
    std::vector<double> blurred(grid.size());
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) {
            double sum = grid[i * size + j];
            for (std::size_t k = 1; k < weights.size(); ++k) {
                if (j >= k) sum += weights[k] * grid[i * size + j - k];
                if (j + k < size) sum += weights[k] * grid[i * size + j + k];
            }
            blurred[j * size + i] = sum;
        }
    }
    return blurred;
}

}  // namespace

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
    return blurAndTranspose(blurAndTranspose(counts, size, reach), size, reach);
}

std::vector<std::uint8_t> cellsWithoutData(const PointPairs& pairs, Interval range, std::size_t size) {
    std::vector<std::uint8_t> empty;
    for (const double count : pairsNearNodes(pairs, range, size, 4.5)) empty.push_back(count < 1.5 ? 1 : 0);
    return empty;
}

}  // namespace driftlab
