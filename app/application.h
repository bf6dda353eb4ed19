#pragma once

#include <QApplication>
#include <array>
#include <optional>
#include <string>

namespace driftlab::app {

/// Qt is given no arguments, so that it cannot mistake a formula or a path for one of its own flags.
class Application {
public:
    enum class Display { Needed, None };
    explicit Application(Display display);

private:
    std::string name_ = "driftlab";
    std::array<char*, 2> arguments_{name_.data(), nullptr};
    int count_ = 1;
    std::optional<QApplication> application_;
};

}  // namespace driftlab::app
