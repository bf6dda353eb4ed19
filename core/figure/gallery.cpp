#include "core/figure/gallery.h"

#include <fmt/core.h>

#include <array>

#include "core/base/text.h"
#include "core/figure/builders.h"

namespace driftlab {

std::span<const NamedFigure> gallery() {
    static constexpr std::array<NamedFigure, 11> all{{
        {"potential", "Potential", figures::potential, true},
        {"path", "Path", figures::path, true},
        {"pairs", "Pairs", figures::pairs},
        {"slice", "Slice of the kernel", figures::slice},
        {"loss", "Loss", figures::loss},
        {"accuracy", "Accuracy", figures::accuracy},
        {"pairing", "Cutting the pairs", figures::pairing},
        {"classifier", "Classifier and optimum", figures::classifier},
        {"coverage", "Coverage by q", figures::coverage},
        {"kernel", "Kernel maps", figures::kernel},
        {"row-mass", "Row mass", figures::rowMass},
    }};
    return all;
}

const NamedFigure& figureNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const NamedFigure& figure : gallery()) {
        if (figure.name == name) return figure;
        names.emplace_back(figure.name);
    }
    throw InputError("figure",
                     fmt::format("There is no figure {}. Choose from: {}.", inQuotes(name), joined(names)));
}

}  // namespace driftlab
