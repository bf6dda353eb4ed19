#include "core/contrast/catalogue.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/named.h"
#include "core/formula/parser.h"

namespace driftlab {
namespace {

ContrastPointer gaussian(const ContrastSources& sources) {
    return gaussianContrast(sources.geometry.states);
}

ContrastPointer stationary(const ContrastSources& sources) {
    if (sources.process) return lawContrast({sources.process, &sources.process->stationary()});
    // The estimate ends a little beyond the data, so a trace of the Gaussian gives it tails.
    return mixedContrast(smoothedSampleContrast(sources.geometry.sorted), gaussian(sources), 0.01);
}

ContrastPointer uniform(const ContrastSources& sources) {
    return uniformContrast(sources.geometry.range);
}

ContrastPointer student(const ContrastSources& sources) {
    return studentContrast(sources.geometry.states);
}

ContrastPointer local(const ContrastSources& sources) {
    const double sigma = sources.localSigma.value_or(1.5 * sources.geometry.stride);
    return gaussianContrast(Gaussian::isotropic(sources.geometry.states.dimension(), sigma),
                            [](const Points& from) { return from; });
}

ContrastPointer euler(const ContrastSources& sources) {
    return eulerStep(sources.process, sources.eta);
}

constexpr std::array<NamedContrast, 7> catalogue{{
    {"gaussian", "Gaussian", "The Gaussian with the data's mean and covariance", gaussian},
    {"stationary", "Stationary law π", "π itself, or without f an estimate of it from the data", stationary},
    {"uniform", "Uniform", "Flat over the data's range", uniform},
    {"student", "Student's t", "Heavy tails: four degrees of freedom, with the data's mean and covariance",
     student},
    {"local", "Local: N(x, σ²)", "A Gaussian step from x", local},
    {"euler", "Euler step", "One Euler step from x, which needs f", euler},
    {"adaptive", "Adaptive", "The kernel from a first fit, which uses the Gaussian", gaussian},
}};

Expression typedEnergy(std::string_view q, const Constants& constants) {
    const Expression formula = parseFormula(q, "q");
    if (dimensionOf(formula) == 0) {
        throw InputError(
            "q", fmt::format(
                     "q cannot be normalised: {} does not depend on x. Give a density in x, or one of: {}.",
                     inQuotes(q), joined(namesOf(namedContrasts()))));
    }
    if (dimensionOf(formula) > 1) throw InputError("q", "q depends on y, but the series is one-dimensional.");
    return -1 * simplified(Op::Log, withValues(formula, constants, "q"));
}

}  // namespace

std::span<const NamedContrast> namedContrasts() {
    return catalogue;
}

const NamedContrast* contrastNamed(std::string_view q) {
    const std::string name = lowercase(trimmed(q));
    for (const NamedContrast& named : catalogue) {
        if (named.name == name) return &named;
    }
    return nullptr;
}

ContrastChoice::ContrastChoice(std::string_view q, const Constants& constants, bool hasProcess)
    : named_(contrastNamed(q)) {
    if (named_ == nullptr) {
        typed_ = std::make_shared<const Law>(typedEnergy(q, constants), Landscape::Of::Contrast);
    } else if (named_->make == euler && !hasProcess) {
        throw InputError(
            "q", "The contrast 'euler' needs a potential f, and a measured series has none. Try 'local'.");
    }
}

ContrastPointer ContrastChoice::make(const ContrastSources& sources) const {
    return named_ != nullptr ? named_->make(sources) : lawContrast(typed_);
}

ContrastPointer eulerStep(std::shared_ptr<const Process> process, double eta) {
    const Gaussian noise = Gaussian::isotropic(process->dimension(), std::sqrt(2 * eta));
    return gaussianContrast(noise, [process = std::move(process), eta](const Points& from) {
        Points centres = process->slope()(from);
        for (std::size_t k = 0; k < from.dimension(); ++k) {
            for (std::size_t i = 0; i < from.size(); ++i) {
                centres(i, k) = from(i, k) - calculate(Op::Limit, eta * centres(i, k), 1e100);
            }
        }
        return centres;
    });
}

}  // namespace driftlab
