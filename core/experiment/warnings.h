#pragma once

#include <string>
#include <vector>

#include "core/experiment/snapshot.h"

namespace driftlab {

/// Those about its data, and once it has completed those about its result.
std::vector<Warning> warningsAbout(const Snapshot& run);

}  // namespace driftlab
