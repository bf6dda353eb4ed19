#include "core/experiment/experiment_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/experiment/choices.h"

namespace driftlab {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view formatName = "driftlab-experiment";

fs::path folderOf(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored).parent_path();
}

[[noreturn]] void fail(const std::string& problem) {
    throw InputError("experiment", problem);
}

/// A setting's JSON value in the text form that `Setting::assign` checks, if it is of the right type.
template <class T>
std::optional<std::string> textOf(const Json& value, T Settings::* /*member*/) {
    if constexpr (std::is_same_v<T, std::string>) {
        if (value.is_string()) return value.get<std::string>();
    } else if constexpr (std::is_same_v<T, bool>) {
        if (value.is_boolean()) return value.dump();
    } else if constexpr (std::is_same_v<T, Constants> || std::is_same_v<T, std::vector<std::size_t>>) {
        if (value.type() != Json(T()).type()) return std::nullopt;
        std::vector<std::string> parts;
        for (const auto& item : value.items()) {
            if (!item.value().is_number()) return std::nullopt;
            parts.push_back((value.is_object() ? item.key() + "=" : "") + item.value().dump());
        }
        return joined(parts, ",");
    } else {
        if (value.is_number()) return value.dump();
        if (value.is_null() && std::is_constructible_v<T, std::nullopt_t>) return "";
    }
    return std::nullopt;
}

template <class T>
Json jsonOf(const T& value) {
    return value;
}

template <class T>
Json jsonOf(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json parse(const std::string& text) {
    if (text.size() > limits::experimentBytes) fail("It is too large to be an experiment file.");
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        const std::string_view before = std::string_view(text).substr(0, error.byte);
        fail(fmt::format("It is not valid JSON, from line {} on.", 1 + std::ranges::count(before, '\n')));
    } catch (const Json::exception&) {
        fail("It holds a number that is out of range.");
    }
}

Settings settingsFrom(const Json& file) {
    if (!file.is_object() || !file.contains("format") || file["format"] != formatName) {
        fail("It is not a driftlab experiment file.");
    }
    if (!file.contains("version") || !file["version"].is_number() || file["version"] < 1) {
        fail("Its format version is missing or is not a number from 1.");
    }
    if (file["version"] > experimentFormatVersion) {
        fail(
            fmt::format("It was saved by a newer driftlab, in format version {}, and this one reads up to "
                        "version {}. Update driftlab to open it.",
                        file["version"].dump(), experimentFormatVersion));
    }
    if (!file.contains("settings") || !file["settings"].is_object()) fail("It has no settings.");
    Settings settings;
    for (const auto& item : file["settings"].items()) {
        const Setting* setting = settingWithKey(item.key());
        if (setting == nullptr) fail(fmt::format("It has an unknown setting, {}.", inQuotes(item.key())));
        const auto text =
            std::visit([&](auto member) { return textOf(item.value(), member); }, setting->member);
        if (!text) fail(fmt::format("Its setting '{}' has a value of the wrong type.", setting->key));
        setting->assign(settings, *text);
    }
    // Version 1 had no auto for the loss, and only the recipe for which that is the squared one.
    return file["version"] < 2 ? withUsualLossAsAuto(settings) : settings;
}

}  // namespace

void saveExperiment(const fs::path& path, const Settings& settings) {
    Settings stored = settings;
    for (std::string* file : stored.files()) {
        if (!file->empty())
            *file = (folderOf(*file) / fs::path(*file).filename()).lexically_proximate(folderOf(path));
    }
    Json values;
    for (const Setting& setting : declaredSettings()) {
        values[setting.key] = std::visit([&](auto member) { return jsonOf(stored.*member); }, setting.member);
    }
    const Json file{{"format", formatName}, {"version", experimentFormatVersion}, {"settings", values}};
    try {
        writeFile(path, file.dump(2) + "\n", "save");
    } catch (const Json::type_error&) {
        throw InputError("save",
                         "The experiment cannot be saved, because a file or column name in it is not UTF-8.");
    }
}

Settings loadExperiment(const fs::path& path) {
    const std::string text = firstBytes(path, limits::experimentBytes + 1, "experiment");
    try {
        Settings settings = settingsFrom(parse(text));
        for (std::string* file : settings.files()) {
            if (!file->empty()) *file = (folderOf(path) / *file).lexically_normal();
        }
        return settings;
    } catch (const InputError& error) {
        fail(fmt::format("Cannot open the experiment {}. {}", inQuotes(path.filename().string()),
                         error.what()));
    }
}

bool looksLikeExperiment(const fs::path& path) {
    const std::string extension = lowercase(path.extension().string());
    return extension == ".json" || extension == ".driftlab" ||
           trimmed(firstBytes(path, 64, "experiment")).starts_with('{');
}

}  // namespace driftlab
