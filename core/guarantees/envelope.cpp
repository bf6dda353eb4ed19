#include "core/guarantees/envelope.h"

#include <algorithm>
#include <cmath>

namespace driftlab {

Envelope Envelope::fit(std::span<const ScoreRow> rows, const TrueKernel& truth) {
    struct Sample {
        double from;
        double to;
        double logTruth;
    };
    std::vector<Sample> nodes;
    for (const ScoreRow& row : rows) {
        for (std::size_t i = 0; i < row.truth.size(); ++i) {
            if (row.isInRegion(i)) nodes.push_back({row.from, row.rule.nodes[i], std::log(row.truth[i])});
        }
    }
    Envelope best{truth.eta(), truth.process()->landscape().minimiser(), infinity};
    // Since c > 1, no C above the best product so far can win.
    for (double width = 1.05; width < std::min(best.height * best.width, 1e12); width *= 1.05) {
        Envelope tried{best.eta, best.origin, 1, width};
        double shortfall = 0;
        for (const Sample& node : nodes) {
            const Interval bounds = tried.logBounds(node.from, node.to);
            shortfall = std::max({shortfall, bounds.low - node.logTruth, node.logTruth - bounds.high});
        }
        tried.height = std::exp(shortfall);
        if (tried.height * width < best.height * best.width) best = tried;
    }
    return best;
}

Interval Envelope::logBounds(double from, double to) const {
    const double r = (to - from) * (to - from) / eta;
    const double far = width * eta * (from - origin) * (from - origin);
    const double scale = -std::log(eta) / 2;
    return {scale - width * r - far - std::log(height), scale - r / width + far + std::log(height)};
}

}  // namespace driftlab
