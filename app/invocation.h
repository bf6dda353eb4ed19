#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/settings.h"
#include "core/sweep/design.h"

namespace driftlab::app {

enum class Command { Window, Truth, Simulate, Learn, Mixing, Bounds, Sweep, Restart, Swipe, Export, Bench };

struct SweepRequest {
    std::vector<Variation> variations{};
    std::size_t seeds = 1;
    std::optional<double> span{};
    Shard shard{};
    std::vector<std::string> from{};  ///< Files to read in place of running.
    std::optional<std::string> measure{};
};

/// What the command line asks for.
struct Invocation {
    Command command = Command::Window;
    Settings settings{};
    std::vector<std::string> files{};  ///< For the window to open.
    std::optional<std::string> experiment{};
    std::optional<std::string> save{};
    std::optional<std::string> at{};
    std::optional<std::string> lawFile{};  ///< What --u was read from.
    std::optional<std::string> out{};
    std::optional<std::string> figure{};
    std::optional<std::size_t> threads{};
    std::optional<std::size_t> paths{};
    std::optional<std::string> pinned{};
    std::vector<double> times{};
    SweepRequest sweep{};
    std::optional<std::string> plot{};
    std::optional<std::string> method{};
    std::optional<double> rate{};
    std::optional<double> dictionaryRate{};
    std::optional<double> drawPower{};
    std::optional<double> soak{};
    std::vector<std::string> parts{};
    bool alsoLearn = false;
    bool baselines = false;
    bool json = false;
    bool list = false;
};

/// Nothing if the help or the version was asked for, and has been printed. Throws an InputError.
std::optional<Invocation> readCommandLine(int argc, const char* const* argv);

}  // namespace driftlab::app
