#include "core/process/process.h"

#include <fmt/core.h>

#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formula/parser.h"
#include "core/process/presets.h"

namespace driftlab {
namespace {

Expression evaluable(const Potential& potential) {
    if (dimensionOf(potential.formula) == 0) {
        std::vector<std::string> names;
        for (const Preset& preset : presets()) names.push_back(preset.name);
        throw InputError("f", fmt::format("{} does not depend on x, so e^(−f) has no finite integral. Give a "
                                          "formula in x, or a preset: {}.",
                                          inQuotes(potential.text), joined(names)));
    }
    if (dimensionOf(potential.formula) > 1) {
        throw InputError("f",
                         "f depends on y, but only one-dimensional potentials are supported. Use x alone.");
    }
    return withValues(potential.formula, potential.constants, "f");
}

}  // namespace

Potential Potential::read(std::string_view f, const Constants& given) {
    const Preset* preset = presetNamed(f);
    const std::string text = preset != nullptr ? preset->formula : std::string(f);
    Potential potential{text, parseFormula(text, "f"), {}};
    if (preset != nullptr) {
        for (const PresetConstant& constant : preset->constants)
            potential.constants[constant.name] = constant.value;
    }
    for (const std::string& name : constantsIn(potential.formula)) {
        if (given.contains(name) && name != "pi") potential.constants[name] = given.at(name);
    }
    return potential;
}

Process::Process(Potential potential)
    : potential_(std::move(potential)),
      f_(evaluable(potential_)),
      gradient_{derivative(f_, 0)},
      slope_(gradient_, gradient_.size()),
      stationary_(f_, Landscape::Of::Potential),
      rates_(slowestRates(landscape(), slope_)),
      assumptions_(measureAssumptions(f_, landscape())) {}

}  // namespace driftlab
