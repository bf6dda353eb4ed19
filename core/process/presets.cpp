#include "core/process/presets.h"

#include "core/base/text.h"

namespace driftlab {
namespace {

std::string withoutPunctuation(std::string_view text) {
    std::u32string characters = decodeUtf8(lowercase(trimmed(text)));
    std::erase_if(characters, [](char32_t c) { return c == U' ' || c == U'-' || c == U'–' || c == U'_'; });
    return encodeUtf8(characters);
}

}  // namespace

std::span<const Preset> presets() {
    static const std::vector<Preset> all{
        {"ou", "Ornstein–Uhlenbeck", "k*x^2/2", {{"k", 1, {0.1, 5}}}},
        {"convex",
         "Strongly convex",
         "k*x^2/2 + a*log(cosh(2*x - 1))",
         {{"k", 0.5, {0.1, 5}}, {"a", 1, {0, 4}}}},
        {"quartic", "Quartic", "a*x^4/4 + b*x^2/2", {{"a", 1, {0.1, 5}}, {"b", 1, {-4, 4}}}},
        {"double-well", "Double well", "h*(x^2 - 1)^2", {{"h", 2, {0.1, 8}}}},
        {"tilted-double-well",
         "Tilted double well",
         "h*(x^2 - 1)^2 + t*x",
         {{"h", 2, {0.1, 8}}, {"t", 0.5, {-3, 3}}}},
        {"prinz",
         "Prinz four-well",
         "a*(x^8 + 0.8*exp(-80*x^2) + 0.2*exp(-80*(x - 0.5)^2) + 0.5*exp(-40*(x + 0.5)^2))",
         {{"a", 4, {0.5, 8}}}},
    };
    return all;
}

const Preset* presetNamed(std::string_view name) {
    const std::string wanted = withoutPunctuation(name);
    for (const Preset& preset : presets()) {
        if (wanted == withoutPunctuation(preset.name) || wanted == withoutPunctuation(preset.label))
            return &preset;
    }
    return nullptr;
}

}  // namespace driftlab
