#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/figure/figure.h"
#include "core/figure/scene.h"

namespace driftlab {

struct NamedFigure {
    std::string_view name;
    std::string_view label;
    std::optional<Figure> (*build)(Scene&);
    bool moves = false;  ///< Whether it changes with the viewpoint's time.
};

/// Every figure that the window shows and `driftlab export` writes.
std::span<const NamedFigure> gallery();

/// Throws an InputError that lists the names.
const NamedFigure& figureNamed(std::string_view name);

}  // namespace driftlab
