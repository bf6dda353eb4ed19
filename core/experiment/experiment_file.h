#pragma once

#include <filesystem>

#include "core/experiment/settings.h"

namespace driftlab {

inline constexpr int experimentFormatVersion = 2;

/// Writes every setting as JSON, atomically. Other files are named relative to the experiment, so that
/// they can be moved together. Throws an InputError for `save`.
void saveExperiment(const std::filesystem::path& path, const Settings& settings);

/// Throws an InputError for `experiment` if the file is broken, or is from a newer version.
Settings loadExperiment(const std::filesystem::path& path);

/// By its extension or its first character. Any other file is taken for data.
bool looksLikeExperiment(const std::filesystem::path& path);

}  // namespace driftlab
