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
        default: return exportFigure(invocation);
    }
}

/// An experiment may be saved over itself, but no other input is ever replaced by an output.
void protectInputs(const Invocation& invocation) {
    const auto protect = [](const std::optional<std::string>& input, const std::optional<std::string>& output,
                            const std::string& field) {
        std::error_code absent;
        if (input && output && std::filesystem::equivalent(*input, *output, absent)) {
            throw InputError(
                field,
                inQuotes(*output) + " is an input of this command, and would be lost. Choose another name.");
        }
    };
    for (const std::optional<std::string>& input : {std::optional(invocation.settings.data), invocation.at}) {
        protect(input, invocation.out, "out");
        protect(input, invocation.save, "save");
    }
    protect(invocation.experiment, invocation.out, "out");
}

int run(const Invocation& invocation) {
    std::optional<ThreadLimit> limit;
    if (invocation.threads) limit.emplace(*invocation.threads);
    if (invocation.command == Command::Window) return openWindow(invocation);

    protectInputs(invocation);
    if (invocation.save) requireWritable(*invocation.save, "save");
    const Report report = runSubcommand(invocation);
    if (invocation.save) saveExperiment(*invocation.save, resolved(invocation.settings));
    report.print(invocation.json);
    return 0;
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
