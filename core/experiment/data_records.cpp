#include "core/experiment/data_records.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/data/data_store.h"

namespace driftlab {
namespace {

std::string textIn(const nlohmann::json& records, std::size_t index, const char* key) {
    if (index >= records.size() || !records[index].contains(key)) return {};
    if (!records[index][key].is_string()) throw InputError("experiment", "Its record of the data is broken.");
    return records[index][key].get<std::string>();
}

}  // namespace

nlohmann::json recordsOfData(const Settings& settings, std::size_t room, bool mayLeaveOut) {
    std::uintmax_t size = 0;
    for (std::error_code unknown; const std::string& file : settings.dataFiles()) {
        const std::uintmax_t bytes = std::filesystem::file_size(file, unknown);
        size = unknown || size > room ? room + 1 : size + bytes;
    }
    if (settings.embedData && size > room && !mayLeaveOut)
        throw InputError("embed_data",
                         fmt::format("The data cannot be saved in the experiment, because it is not in files "
                                     "of at most {} MB in all. Save the experiment without it.",
                                     room / 1'000'000));
    nlohmann::json records = nlohmann::json::array();
    for (const std::string& file : settings.dataFiles()) {
        nlohmann::json& record = records.emplace_back(nlohmann::json::object());
        if (const std::optional<std::string> checksum = checksumOf(file)) record["sha256"] = *checksum;
        if (settings.embedData && size <= room) record["base64"] = toBase64(firstBytes(file, room, "data"));
    }
    return records;
}

std::vector<std::string> findRecordedData(Settings& settings, const nlohmann::json& records,
                                          const std::filesystem::path& home) {
    if (!records.is_array()) throw InputError("experiment", "Its record of the data is broken.");
    std::vector<std::string> files = settings.dataFiles();
    std::vector<std::string> checksums;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::string& wanted = checksums.emplace_back(textIn(records, i, "sha256"));
        if (wanted.empty() || checksumOf(files[i]) == wanted) continue;
        const std::filesystem::path name = std::filesystem::path(files[i]).filename();
        if (const std::string copy = textIn(records, i, "base64"); !copy.empty()) {
            files[i] = keepInCache(fromBase64(copy).value_or(""), name.string());
            if (checksumOf(files[i]) != wanted)
                throw InputError("experiment",
                                 fmt::format("Its copy of {} is damaged.", inQuotes(name.string())));
        } else if (checksumOf(home.parent_path() / name) == wanted) {
            files[i] = std::filesystem::absolute(home.parent_path() / name);
        }
    }
    if (!files.empty()) settings.setDataFiles(files);
    return checksums;
}

}  // namespace driftlab
