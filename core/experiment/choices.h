#pragma once

#include "core/experiment/settings.h"
#include "core/learn/learner.h"

/// What the settings come to, once each `auto` has followed the recipe.
namespace driftlab {

Recipe recipeOf(const Settings& settings);
TrainingOptions trainingOptions(const Settings& settings);

/// With auto in place of the squared loss, if that is what auto comes to.
Settings withUsualLossAsAuto(Settings settings);

/// Nearly the same experiment, in a hundredth of a second: a short series, and the efficient recipe on a
/// spline.
Settings previewOf(Settings settings);

}  // namespace driftlab
