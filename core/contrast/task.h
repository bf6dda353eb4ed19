#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/contrast/families.h"
#include "core/series/geometry.h"
#include "core/series/series.h"

namespace driftlab {

/// A series, the lag in rows at which its kernel is wanted, and the stretch at its end that is held out.
struct Dataset {
    std::shared_ptr<const Series> series;
    std::size_t lag;
    Segment training;
    Segment heldOut;
    Geometry geometry;

    /// Throws an InputError if there is too little to learn from.
    static Dataset of(std::shared_ptr<const Series> series, std::size_t lag, double heldOutShare);
};

/// Throws an InputError for `field` unless `transitions` are enough to learn from.
void requireEnoughTransitions(std::size_t transitions, const std::string& field);

struct LabelledPairs {
    PointPairs pairs;
    std::vector<std::uint8_t> labels;  ///< 1 for a real pair, 0 where x′ was drawn from q.

    [[nodiscard]] std::size_t size() const { return labels.size(); }
    [[nodiscard]] LabelledPairs select(std::span<const std::size_t> indices) const;
};

/// The paper's task (§3.1.1). The observations are cut into disjoint pairs, and a fair coin either keeps a
/// pair or replaces its second point by a draw from q.
struct Task {
    std::shared_ptr<const Dataset> dataset;
    ContrastPointer contrast;
    LabelledPairs training;
    LabelledPairs heldOut;

    /// Each `round` has coins and draws of its own.
    static Task of(std::shared_ptr<const Dataset> dataset, ContrastPointer contrast, std::uint64_t seed,
                   std::uint64_t round = 0);
};

}  // namespace driftlab
