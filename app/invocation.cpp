#include "app/invocation.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/experiment/constants.h"
#include "core/experiment/experiment_file.h"
#include "core/process/presets.h"

namespace driftlab::app {
namespace {

/// Every value is kept as text here, so that it is checked by the same rules as in the window and in a file.
class Flags {
public:
    void add(CLI::App& command, const std::string& flag, const std::string& type, const std::string& help,
             const std::string& group = "Options") {
        command.add_option(flag, values_[flag], help)
            ->type_name(type)
            ->expected(1)
            ->take_all()
            ->allow_extra_args(false)
            ->group(group);
    }

    [[nodiscard]] std::vector<std::string> all(const std::string& flag) const {
        return values_.contains(flag) ? values_.at(flag) : std::vector<std::string>();
    }

    [[nodiscard]] std::optional<std::string> last(const std::string& flag) const {
        return all(flag).empty() ? std::nullopt : std::optional(all(flag).back());
    }

private:
    std::map<std::string, std::vector<std::string>> values_;
};

std::string typeOf(const Setting& setting) {
    if (!setting.choices.empty()) return joined(setting.choices, "|");
    if (setting.key == "constants") return "NAME=NUMBER";
    if (setting.key == "data") return "FILE";
    if (setting.key == "hidden") return "N,N";
    if (std::holds_alternative<std::string Settings::*>(setting.member)) return "TEXT";
    return setting.isWholeNumber() ? "N" : "NUMBER";
}

std::string groupOf(const Setting& setting) {
    if (setting.stage == Stage::Data || setting.key == "lag") return "Measured series";
    if (setting.stage == Stage::Pairs || setting.stage == Stage::Classifier) return "Learning";
    return setting.stage == Stage::View ? "Figures" : "Process";
}

/// Every command takes every setting, so that one line of flags can serve them all. Its help lists those it
/// uses.
void addSettings(CLI::App& command, Flags& flags, const std::vector<std::string>& shownGroups) {
    for (const Setting& setting : declaredSettings()) {
        const std::string group =
            std::ranges::count(shownGroups, groupOf(setting)) > 0 ? groupOf(setting) : "";
        const std::string usual = setting.text({});
        if (setting.isSwitch()) {
            command.add_flag(setting.flag(), setting.help)->group(group);
        } else {
            flags.add(command, setting.flag(), typeOf(setting),
                      setting.help + (usual.empty() ? "" : " [" + usual + "]"), group);
        }
    }
    flags.add(command, "--experiment", "FILE",
              "Read the settings from an experiment file; flags win over it");
    flags.add(command, "--threads", "N", "The most threads to use; the result does not depend on it [all]");
}

/// What a file says about its own source does not carry over to another one that the flags name.
Settings baseSettings(const Flags& flags) {
    const std::optional<std::string> file = flags.last("--experiment");
    if (!file) return {};
    Settings settings = loadExperiment(*file);
    if (flags.last("--data") && !settings.isMeasured()) settings.f.clear();
    const Preset* preset = presetNamed(flags.last("--f").value_or(""));
    if (preset != nullptr && preset != presetNamed(settings.f)) {
        for (const PresetConstant& constant : preset->constants) settings.constants.erase(constant.name);
    }
    return settings;
}

void requireKnownConstants(const Flags& flags, const Settings& settings) {
    Settings given;
    for (const std::string& text : flags.all("--set")) settingWithKey("constants")->assign(given, text);
    std::vector<std::string> names;
    for (const UsedConstant& constant : usedConstants(settings)) names.push_back(constant.name);
    for (const auto& [name, value] : given.constants) {
        if (std::ranges::count(names, name) > 0) continue;
        throw InputError("constants", fmt::format("There is no constant {} in f or q. They have: {}.",
                                                  inQuotes(name), names.empty() ? "none" : joined(names)));
    }
}

Settings settingsFrom(const CLI::App& command, const Flags& flags) {
    Settings settings = baseSettings(flags);
    for (const Setting& setting : declaredSettings()) {
        if (command.count(setting.flag()) == 0) continue;
        if (setting.isSwitch()) setting.assign(settings, "true");
        for (const std::string& text : flags.all(setting.flag())) {
            if (text.empty()) throw InputError(setting.key, "The value is empty.");
            setting.assign(settings, text);
        }
    }
    for (const Setting& setting : declaredSettings()) {
        if (groupOf(setting) == "Measured series" && !settings.isMeasured() &&
            command.count(setting.flag()) > 0 && setting.differs(settings, {})) {
            throw InputError(setting.key, "This applies to a measured series, so it needs --data FILE.");
        }
    }
    if (flags.all("--column").size() > 1) {
        throw InputError("column", "Only one-dimensional series are supported. Give one column.");
    }
    requireKnownConstants(flags, settings);
    return settings;
}

std::optional<std::size_t> countFrom(const Flags& flags, const std::string& name, double most) {
    const std::optional<std::string> text = flags.last("--" + name);
    if (!text) return std::nullopt;
    return readCount(*text, {1, most}, name, "The number of " + name);
}

}  // namespace

std::optional<Invocation> readCommandLine(int argc, const char* const* argv) {
    Invocation invocation;
    Flags flags;
    CLI::App program(
        "Learn a diffusion's transition kernel by contrast. With no subcommand, open the window.",
        "driftlab");
    program.set_version_flag("--version", "driftlab " DRIFTLAB_VERSION);
    program.require_subcommand(0, 1);
    program.footer("Each subcommand has its own --help. The window takes the same settings as learn.");
    flags.add(program, "file", "FILE", "An experiment or a measured series for the window to open",
              "Positionals");
    addSettings(program, flags, {});

    std::map<const CLI::App*, Command> commands{{&program, Command::Window}};
    const auto add = [&](Command command, const std::string& name, const std::string& description,
                         const std::vector<std::string>& groups) -> CLI::App& {
        CLI::App& sub = *program.add_subcommand(name, description);
        commands[&sub] = command;
        sub.footer("Exit status: 0 on success, 2 for bad input, 1 for any other failure.");
        addSettings(sub, flags, groups);
        const bool reportsKernel = command == Command::Truth || command == Command::Learn;
        flags.add(sub, "--at", "FILE", "Report the kernel's density at these rows of x,x′",
                  reportsKernel ? "Options" : "");
        flags.add(sub, "--save", "FILE", "Write the settings to an experiment file");
        sub.add_flag("--json", invocation.json, "Print one JSON object, and nothing else");
        return sub;
    };
    add(Command::Truth, "truth", "The exact rates and transition kernel of a potential", {"Process"});
    CLI::App& simulate =
        add(Command::Simulate, "simulate", "A stationary path, observed every η", {"Process"});
    flags.add(simulate, "--out", "FILE", "Write the path as CSV; without this, only a summary is printed");
    flags.add(simulate, "--paths", "N", "Simulate N independent paths, and give the CSV a path column");
    add(Command::Learn, "learn", "Learn the kernel by contrast, and score it",
        {"Process", "Measured series", "Learning"});
    CLI::App& exporter = add(Command::Export, "export", "Write one of the window's figures, or its numbers",
                             {"Process", "Measured series", "Learning", "Figures"});
    flags.add(exporter, "--figure", "NAME", "The figure to write; see --list");
    flags.add(exporter, "--out", "FILE", "Where to write it: a .png, .pdf, .svg or .csv file");
    exporter.add_flag("--list", invocation.list, "Print the figures' names");

    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError("", printable(error.what(), 300) + ". See --help.");
    }
    const CLI::App& chosen = program.get_subcommands().empty() ? program : *program.get_subcommands().front();
    invocation.command = commands.at(&chosen);
    if (&chosen != &program && !program.parse_order().empty()) {
        throw InputError(
            "", fmt::format("Put the subcommand first, as in: driftlab {} --eta 0.1", chosen.get_name()));
    }
    if (flags.all("file").size() > 1) throw InputError("", "The window opens one file at a time.");
    invocation.settings = settingsFrom(chosen, flags);
    invocation.file = flags.last("file");
    invocation.experiment = flags.last("--experiment");
    invocation.save = flags.last("--save");
    invocation.at = flags.last("--at");
    invocation.out = flags.last("--out");
    invocation.figure = flags.last("--figure");
    invocation.threads = countFrom(flags, "threads", 4096);
    invocation.paths = countFrom(flags, "paths", limits::observations);
    return invocation;
}

}  // namespace driftlab::app
