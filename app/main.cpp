#include <algorithm>
#include <exception>
#include <iostream>
#include <optional>

#include "app/commands.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/experiment/constants.h"
#include "core/experiment/experiment_file.h"

namespace driftlab::app {
namespace {

constexpr int otherFailure = 1;
constexpr int badInput = 2;

Report runSubcommand(const Invocation& invocation) {
    switch (invocation.command) {
        case Command::Truth: return truth(invocation);
        case Command::Simulate: return simulate(invocation);
        case Command::Learn: return learn(invocation);
        case Command::Mixing: return mixing(invocation);
        case Command::Bounds: return bounds(invocation);
        case Command::Sweep: return sweep(invocation);
        case Command::Restart: return restart(invocation);
        case Command::Swipe: return swipeTyping(invocation);
        case Command::Lesson: return checkLessons(invocation);
        case Command::Bench: return bench(invocation);
        default: return exportFigure(invocation);
    }
}

bool areOneFile(const std::string& a, const std::string& b) {
    std::error_code absent;
    return !a.empty() && !b.empty() &&
           (std::filesystem::equivalent(a, b, absent) ||
            std::filesystem::weakly_canonical(std::filesystem::absolute(a), absent) ==
                std::filesystem::weakly_canonical(std::filesystem::absolute(b), absent));
}

/// An experiment may be saved over itself, but no other file of a command is ever replaced by an output.
void protectFiles(const Invocation& invocation) {
    std::vector<std::string> used = invocation.sweep.from;
    for (Settings settings = invocation.settings; const Setting& setting : declaredSettings()) {
        for (const std::string* file : setting.files(settings)) used.push_back(*file);
    }
    used.insert(used.end(), {invocation.lawFile.value_or(""), invocation.at.value_or(""),
                             invocation.exporting.pinned.value_or("")});
    used.insert(used.end(), invocation.files.begin(), invocation.files.end());
    // A figure is not an experiment file, though it can stand for one.
    if (invocation.depiction) used.push_back(*invocation.experiment);
    const auto claim = [&](const std::optional<std::string>& output, const std::string& field) {
        if (!output) return;
        if (std::ranges::any_of(used, [&](const std::string& file) { return areOneFile(file, *output); })) {
            throw InputError(
                field, inQuotes(*output) +
                           " is another of this command's files, and would be lost. Choose another name.");
        }
        used.push_back(*output);
    };
    claim(invocation.save, "save");
    used.push_back(invocation.experiment.value_or(""));
    claim(invocation.out, "out");
    claim(invocation.plot, "plot");
    // Exported numbers have their experiment beside them.
    for (const std::optional<std::string>& output :
         {invocation.command == Command::Export ? invocation.out : std::nullopt, invocation.plot}) {
        const std::string record = Experiment::beside(output.value_or("")).string();
        if (output && extensionOf(*output) == ".csv" &&
            !(invocation.depiction && areOneFile(record, *invocation.experiment)))
            claim(record, "out");
    }
}

int run(const Invocation& invocation) {
    std::optional<ThreadLimit> limit;
    if (invocation.threads) limit.emplace(*invocation.threads);
    if (invocation.command == Command::Window) return openWindow(invocation);

    protectFiles(invocation);
    if (invocation.save) requireWritable(*invocation.save, "save");
    Report report = runSubcommand(invocation);
    if (invocation.dataWarning) report.warn(*invocation.dataWarning);
    if (invocation.save) saveExperiment(*invocation.save, resolved(invocation.settings));
    report.print(invocation.json);
    return report.hasFailed() ? otherFailure : 0;
}

/// "--eta: ", to say where the fault is.
std::string prefixFor(const std::string& field) {
    if (field.empty()) return "";
    const Setting* setting = settingWithKey(field);
    return (setting != nullptr ? setting->flag() : "--" + field) + ": ";
}

}  // namespace
}  // namespace driftlab::app

int main(int argc, char** argv) {
    using namespace driftlab::app;
    try {
        const std::optional<Invocation> invocation = readCommandLine(argc, argv);
        return invocation ? run(*invocation) : 0;
    } catch (const driftlab::InputError& error) {
        std::cerr << "driftlab: " << prefixFor(error.field()) << error.what() << '\n';
        return badInput;
    } catch (const std::exception& error) {
        std::cerr << "driftlab: " << error.what() << '\n';
        return otherFailure;
    }
}
