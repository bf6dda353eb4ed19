#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/experiment/settings.h"

/// What an experiment file says of its data besides the paths: a checksum of each file, and perhaps a copy.
namespace driftlab {

/// With copies if the settings ask for them. Where those exceed `room` bytes, it leaves them out if
/// `mayLeaveOut`, and otherwise throws an InputError for `embed_data`.
nlohmann::json recordsOfData(const Settings& settings, std::size_t room, bool mayLeaveOut);

/// Points `settings` at data that match the `records`: where their paths say, or in a copy, or beside `home`.
/// Returns the checksums, of which one is empty where none was recorded.
std::vector<std::string> findRecordedData(Settings& settings, const nlohmann::json& records,
                                          const std::filesystem::path& home);

}  // namespace driftlab
