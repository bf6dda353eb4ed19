#pragma once

#include <cstddef>
#include <vector>

#include "core/base/points.h"

namespace driftlab {

/// The pairs that start at one x, and so share the work of a kernel's row.
struct PairsOfRow {
    State from;
    std::vector<std::size_t> indices;
};

std::vector<PairsOfRow> groupByStart(const PointPairs& pairs);

}  // namespace driftlab
