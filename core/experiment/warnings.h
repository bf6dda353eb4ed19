#pragma once

#include <string>
#include <vector>

#include "core/experiment/snapshot.h"

namespace driftlab {

/// A reason to distrust a completed run, and the setting that would cure it.
struct Warning {
    std::string field;
    std::string message;
};

std::vector<Warning> warningsAbout(const Snapshot& run);

}  // namespace driftlab
