#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "core/base/interval.h"

/// Faults of measurement that would spoil a density. Each function passes over NaN.
namespace driftlab {

/// The range of the values that are not wild. A wild one lies more than 2.5 times the width of the central
/// 90% beyond that, and twice as far from the median as every tame one. At most `share` of them are wild.
Interval tameRange(std::span<const double> values, double share);

/// A value that recurs far outside all the others, as -999 does where it marks a missing one.
std::optional<double> likelyMark(std::span<const double> values);

/// The step that the values were rounded to, if it is over a tenth of their mean move, and otherwise 0.
double coarseStep(std::span<const double> values);

/// Moves each value to a random place within its step, the same on every run. With `keepSign`, a positive
/// value stays positive.
void spreadOverStep(std::span<double> values, double step, std::size_t axis, bool keepSign);

}  // namespace driftlab
