#pragma once

#include "core/figure/figure.h"
#include "core/swipe/contest.h"

namespace driftlab {

/// Word and character accuracy against the pass, for as far as the contest has come.
Figure swipeFigure(const swipe::Contest& contest);

}  // namespace driftlab
