#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/interval.h"
#include "core/base/points.h"
#include "core/figure/figure.h"

/// Pictures of where raw points lie.
namespace driftlab {

/// The outline of a histogram over `range`, as a density of all the values, in or out of it.
void addHistogram(Trace& trace, std::span<const double> values, Interval range, std::size_t bins);

/// How many pairs lie near each node of a `size` × `size` grid over `range`, each counted with a Gaussian
/// weight that is 1 at the node and has a deviation of `reach` cells.
std::vector<double> pairsNearNodes(const PointPairs& pairs, Interval range, std::size_t size, double reach);

/// 1 at each node of such a grid that has next to no pair nearby.
std::vector<std::uint8_t> cellsWithoutData(const PointPairs& pairs, Interval range, std::size_t size);

}  // namespace driftlab
