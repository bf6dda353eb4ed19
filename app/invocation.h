#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/experiment/settings.h"

namespace driftlab::app {

enum class Command { Window, Truth, Simulate, Learn, Export };

/// What the command line asks for.
struct Invocation {
    Command command = Command::Window;
    Settings settings{};
    std::optional<std::string> file{};  ///< For the window to open.
    std::optional<std::string> experiment{};
    std::optional<std::string> save{};
    std::optional<std::string> at{};
    std::optional<std::string> out{};
    std::optional<std::string> figure{};
    std::optional<std::size_t> threads{};
    std::optional<std::size_t> paths{};
    bool json = false;
    bool list = false;
};

/// Nothing if the help or the version was asked for, and has been printed. Throws an InputError.
std::optional<Invocation> readCommandLine(int argc, const char* const* argv);

}  // namespace driftlab::app
