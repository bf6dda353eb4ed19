#include "core/figure/figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "core/base/text.h"

namespace driftlab {

std::string toCsv(const Figure& figure) {
    const bool hasMap = std::ranges::any_of(figure, [](const Panel& panel) { return panel.map.has_value(); });
    std::string text = hasMap ? "panel,series,x,y,value,grey\n" : "panel,series,x,y\n";
    const auto out = std::back_inserter(text);
    for (const Panel& panel : figure) {
        const auto names = [&](const std::string& series) {
            return csvText(panel.key) + ',' + csvText(series);
        };
        if (panel.map) {
            const Map& map = *panel.map;
            const std::string prefix = names(map.key);
            const std::vector<double> xs = panel.x.range.grid(map.size);
            const std::vector<double> ys = panel.y.range.grid(map.size);
            for (std::size_t cell = 0; cell < map.values.size(); ++cell) {
                fmt::format_to(out, "{},{},{},{},{}\n", prefix, xs[cell / map.size], ys[cell % map.size],
                               map.values[cell], map.grey.empty() ? 0 : map.grey[cell]);
            }
        }
        for (const Trace& trace : panel.traces) {
            const std::string prefix = names(trace.key);
            for (std::size_t i = 0; i < trace.x.size(); ++i) {
                fmt::format_to(out, "{},{},{}{}\n", prefix, trace.x[i], trace.y[i], hasMap ? ",," : "");
            }
        }
    }
    return text;
}

}  // namespace driftlab
