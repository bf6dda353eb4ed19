#pragma once

#include <algorithm>
#include <cmath>

#include "core/figure/figure.h"

namespace driftlab::testing {

inline bool areFinite(const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

inline bool isDrawable(const Panel& panel) {
    const auto isGood = [](const Axis& axis) {
        return !axis.label.empty() && std::isfinite(axis.range.width()) && axis.range.width() > 0 &&
               (!axis.logarithmic || axis.range.low > 0);
    };
    const auto isWhole = [](const Trace& t) {
        return t.x.size() == t.y.size() && areFinite(t.x) && areFinite(t.y);
    };
    return !panel.title.empty() && isGood(panel.x) && isGood(panel.y) &&
           std::ranges::all_of(panel.traces, isWhole) &&
           (!panel.map || (areFinite(panel.map->values) && panel.map->range.width() > 0));
}

}  // namespace driftlab::testing
