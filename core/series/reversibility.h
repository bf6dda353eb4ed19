#pragma once

#include "core/base/points.h"

namespace driftlab {

/// Whether (x, x′) and (x′, x) seem equally likely, as they are for any stationary diffusion on the line.
///
/// This is Bowker's test of symmetry on counts between cells of equal occupancy. It runs on a coarse grid,
/// which is keen to a broad asymmetry, and on a fine one, and fails by chance about once in a hundred.
bool looksReversible(const PointPairs& transitions);

}  // namespace driftlab
