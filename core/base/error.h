#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace driftlab {

/// Something the user can put right. The message names the cause; `field` is the key of the setting or flag
/// at fault, and `position` the character within its text, counted from 1.
class InputError : public std::runtime_error {
public:
    InputError(std::string field, const std::string& message, std::optional<std::size_t> position = {})
        : std::runtime_error(message), field_(std::move(field)), position_(position) {}

    [[nodiscard]] const std::string& field() const { return field_; }
    [[nodiscard]] std::optional<std::size_t> position() const { return position_; }

private:
    std::string field_;
    std::optional<std::size_t> position_;
};

/// A reason to distrust a result, and the key of the setting that would cure it.
struct Warning {
    std::string field;
    std::string message;
};

}  // namespace driftlab
