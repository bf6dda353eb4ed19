#include "core/figure/contours.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace driftlab {

void addContours(Trace& trace, const PlaneGrid& grid, std::span<const double> values,
                 std::span<const double> levels) {
    const Points nodes = grid.nodes();
    const std::size_t stride = grid.counts[1];
    for (std::size_t node = 0; node + stride < grid.size(); ++node) {
        if (node % stride == stride - 1) continue;
        const std::array corners{node, node + 1, node + stride + 1, node + stride, node};
        for (const double level : levels) {
            // A line enters and leaves, so the crossings come in pairs.
            for (std::size_t side = 0; side < 4; ++side) {
                const std::size_t a = corners.at(side);
                const std::size_t b = corners.at(side + 1);
                if ((values[a] < level) == (values[b] < level)) continue;
                const double share =
                    std::clamp(std::fmax((level - values[a]) / (values[b] - values[a]), 0.0), 0.0, 1.0);
                trace.add(std::lerp(nodes(a, 0), nodes(b, 0), share),
                          std::lerp(nodes(a, 1), nodes(b, 1), share));
            }
        }
    }
}

}  // namespace driftlab
