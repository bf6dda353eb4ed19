#pragma once

#include "core/plane/plane.h"
#include "core/process/assumptions.h"

namespace driftlab {

/// With the Hessian's eigenvalues for f″, and the norms of ∇f and of the third derivatives.
Assumptions measureAssumptions(const Expression& potential, const Plane& plane);

}  // namespace driftlab
