#include "app/invocation.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/named.h"
#include "core/chain/matrix_text.h"
#include "core/experiment/constants.h"
#include "core/experiment/examples.h"
#include "core/experiment/experiment_file.h"
#include "core/process/presets.h"
#include "core/sweep/questions.h"
#include "core/sweep/table.h"

namespace driftlab::app {
namespace {

constexpr const char* usualTimes = "0.1,0.5,2";

/// Every value is kept as text here, so that it is checked by the same rules as in the window and in a file.
class Flags {
public:
    CLI::Option* add(CLI::App& command, const std::string& flag, const std::string& type,
                     const std::string& help, const std::string& group = "Options") {
        return command.add_option(flag, values_[flag], help)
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
    if (setting.key == "data" || setting.key == "matrix" || setting.key == "words") return "FILE";
    if (setting.key == "u") return "FILE|TEXT";
    if (setting.key == "hidden") return "N,N";
    if (std::holds_alternative<std::string Settings::*>(setting.member)) return "TEXT";
    return setting.isWholeNumber() ? "N" : "NUMBER";
}

std::string groupOf(const Setting& setting) {
    if (!setting.topic.empty()) return std::string(setting.topic);
    if (setting.stage == Stage::Data) return "Measured series";
    return setting.stage >= Stage::Pairs ? "Learning" : "Process";
}

/// Every command takes every setting, so that one line of flags can serve them all. Its help lists those it
/// uses.
void addSettings(CLI::App& command, Flags& flags, const std::vector<std::string>& shownGroups) {
    for (const Setting& setting : declaredSettings()) {
        const std::string group = std::ranges::count(shownGroups, groupOf(setting)) > 0 ||
                                          (setting.key == "seed" && !shownGroups.empty())
                                      ? groupOf(setting)
                                      : "";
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
    flags.add(command, "--example", "NAME",
              "Start from a ready-made experiment: " + joined(namesOf(examples())));
    flags.add(command, "--threads", "N", "The most threads to use; the result does not depend on it [all]");
}

/// What a file says about its own source does not carry over to another one that the flags name.
Settings baseSettings(const Flags& flags) {
    const std::optional<std::string> file = flags.last("--experiment");
    const std::optional<std::string> example = flags.last("--example");
    if (!file && !example) return {};
    if (file && example)
        throw InputError("example", "Start from an example or from an experiment file, and not both.");
    Settings settings = file ? loadExperiment(*file) : exampleNamed(*example).settings;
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

bool namesAFile(const std::string& text) {
    std::error_code absent;
    return std::filesystem::exists(text, absent) || text.ends_with(".csv") || text.ends_with(".txt");
}

Settings settingsFrom(const CLI::App& command, const Flags& flags, const std::vector<Variation>& variations) {
    const auto varies = [&](const char* name) {
        return std::ranges::count(variations, name, &Variation::name) > 0;
    };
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
        if (groupOf(setting) == "Measured series" && !settings.isMeasured() && !varies("data") &&
            command.count(setting.flag()) > 0 && setting.differs(settings, {})) {
            throw InputError(setting.key, "This applies to a measured series, so it needs --data FILE.");
        }
    }
    if (flags.last("--entries") && !flags.last("--matrix")) settings.matrix.clear();
    if (flags.last("--matrix") || flags.last("--entries")) {
        if (flags.last("--chain") && settings.chain != "matrix")
            throw InputError("chain", "Give a matrix or name a chain, and not both.");
        settings.chain = "matrix";
    }
    if (flags.last("--u") && namesAFile(settings.u)) settings.u = lawTextOfFile(settings.u);
    if (flags.all("--column").size() > 1) {
        throw InputError("column", "Only one-dimensional series are supported. Give one column.");
    }
    if (!varies("f") && !varies("q")) requireKnownConstants(flags, settings);
    return settings;
}

std::optional<std::size_t> countFrom(const Flags& flags, const std::string& name, double most) {
    const std::optional<std::string> text = flags.last("--" + name);
    if (!text) return std::nullopt;
    return readCount(*text, {1, most}, name, "The number of " + name);
}

std::optional<double> numberFrom(const Flags& flags, const std::string& name, Interval range) {
    const std::optional<std::string> text = flags.last("--" + name);
    const std::optional<double> number = text ? parseNumber(*text) : std::nullopt;
    if (text && !(number && range.contains(*number)))
        throw InputError(name, fmt::format("It must be a number from {} to {}, but it is {}.",
                                           roundedText(range.low), roundedText(range.high), inQuotes(*text)));
    return number;
}

std::vector<double> timesFrom(const Flags& flags) {
    std::vector<double> times;
    for (const std::string& list :
         flags.last("--times") ? flags.all("--times") : std::vector<std::string>{usualTimes}) {
        for (const std::string_view text : split(list, ',')) {
            times.push_back(parseNumber(text).value_or(-1));
            if (!Interval{0, 1e300}.contains(times.back()))
                throw InputError("times", "A time must be a finite number that is not negative, but one is " +
                                              inQuotes(text) + ".");
        }
    }
    if (times.size() > limits::mixingTimes)
        throw InputError("times", "The limit is " + countText(limits::mixingTimes) + " times.");
    return times;
}

void addSweepFlags(CLI::App& command, Flags& flags) {
    flags.add(command, "--vary", "NAME=V,V",
              "A setting, a constant or span, and its values; twice for a grid");
    flags.add(command, "--question", "NAME", "A ready-made sweep: " + joined(namesOf(questions())));
    flags.add(command, "--seeds", "N", "Run each setting with N seeds, counting up from --seed [1]");
    flags.add(command, "--span", "T", "Hold T fixed, so that the number of samples is T/η");
    flags.add(command, "--shard", "I/N", "Run only part I of N, from 1");
    flags.add(command, "--out", "FILE", "Write a row of CSV as each run ends; run again to resume");
    flags.add(command, "--from", "FILE", "Read a sweep's rows and run nothing; repeat it to join shards");
    flags.add(command, "--plot", "FILE", "Draw the sweep: a .png, .pdf, .svg or .csv file");
    flags.add(command, "--measure", "NAME", "The column that the plot shows beside kl");
}

SweepRequest sweepFrom(const Flags& flags) {
    SweepRequest request{.from = flags.all("--from")};
    std::vector<std::string> variations = flags.all("--vary");
    if (const std::optional<std::string> name = flags.last("--question")) {
        const Question& question = findNamed(questions(), *name, "question");
        variations.insert(variations.begin(), question.variations.begin(), question.variations.end());
        request.seeds = question.seeds;
        request.span = question.span;
        request.measure = question.measure;
    }
    for (const std::string& text : variations) request.variations.push_back(Variation::read(text));
    request.seeds = countFrom(flags, "seeds", limits::sweepRuns).value_or(request.seeds);
    if (const auto span = flags.last("--span")) request.span = readSpan(*span, "span");
    if (const auto shard = flags.last("--shard")) request.shard = Shard::read(*shard);
    if (const auto measure = flags.last("--measure"))
        request.measure = sweepMeasures()[measureIndex(*measure)].name;
    return request;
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
    flags
        .add(program, "file", "FILE",
             "An experiment, a measured series or a sweep's files, for the window to open", "Positionals")
        ->expected(1, -1)
        ->allow_extra_args();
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
        {"Process", "Measured series", "Learning"})
        .add_flag("--baselines", invocation.baselines,
                  "Also fit and score Euler, a linear Gaussian, a histogram and a KDE");
    CLI::App& mixing =
        add(Command::Mixing, "mixing", "How fast the process forgets its start", {"Process", "Start"});
    flags.add(mixing, "--times", "T,T", fmt::format("The times at which to report β [{}]", usualTimes));
    add(Command::Bounds, "bounds", "Learn, and hold the result against each of the paper's guarantees",
        {"Process", "Measured series", "Learning", "Guarantees"});
    addSweepFlags(add(Command::Sweep, "sweep", "Learn again and again, as one or two settings vary",
                      {"Process", "Measured series", "Learning"}),
                  flags);
    add(Command::Restart, "restart", "A chain that mixes fast by restarting, and the bias that it pays",
        {"Process", "Start", "Restarts"})
        .add_flag("--learn", invocation.alsoLearn,
                  "Also learn the diffusion's kernel from a plain series and from a restarted one");
    CLI::App& swipe = add(Command::Swipe, "swipe",
                          "Learn to read words from gestures, with and without restarts", {"Swipe typing"});
    flags.add(swipe, "--method", "NAME", "doeblin, u-gibbs, gibbs, or all three [doeblin]");
    flags.add(swipe, "--rate", "NUMBER", "AdaGrad's rate, in place of the method's own");
    flags.add(swipe, "--dictionary-rate", "NUMBER", "The same for the dictionary's three features");
    flags.add(swipe, "--draw-power", "NUMBER", "Draw words by this power of their frequency [0.5]");
    flags.add(swipe, "--plot", "FILE", "Draw the accuracy at each pass: a .png, .pdf, .svg or .csv file");
    CLI::App& exporter = add(Command::Export, "export", "Write one of the window's figures, or its numbers",
                             {"Process", "Measured series", "Learning", "Start", "Guarantees", "Restarts"});
    flags.add(exporter, "--pinned", "FILE", "An experiment to compare with, as Pin does in the window");
    flags.add(exporter, "--figure", "NAME", "The figure to write; see --list");
    flags.add(exporter, "--out", "FILE", "Where to write it: a .png, .pdf, .svg or .csv file");
    exporter.add_flag("--list", invocation.list, "Print the figures' names");
    CLI::App& bench =
        add(Command::Bench, "bench", "Measure the speed of training, simulation and the window", {});
    flags.add(bench, "--part", "NAME", "Measure only training, ensemble, kernel or frames; repeatable");
    flags.add(bench, "--soak", "SECONDS",
              "Work the window for so long, and report its memory, in place of the rest");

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
    invocation.sweep = sweepFrom(flags);
    invocation.settings = settingsFrom(chosen, flags, invocation.sweep.variations);
    invocation.times = timesFrom(flags);
    invocation.plot = flags.last("--plot");
    invocation.method = flags.last("--method");
    invocation.rate = numberFrom(flags, "rate", {1e-6, 10});
    invocation.dictionaryRate = numberFrom(flags, "dictionary-rate", {1e-6, 10});
    invocation.drawPower = numberFrom(flags, "draw-power", {0, 2});
    invocation.soak = numberFrom(flags, "soak", {1, 1e6});
    invocation.parts = flags.all("--part");
    if (const auto u = flags.last("--u"); u && namesAFile(*u)) invocation.lawFile = u;
    invocation.pinned = flags.last("--pinned");
    invocation.files = flags.all("file");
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
