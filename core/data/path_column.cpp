#include "core/data/path_column.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"

namespace driftlab {
namespace {

/// How many different rows the head has, as far as two columns show.
std::size_t distinctRows(const TableHead& head, std::size_t first, std::size_t second) {
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const std::vector<std::string>& row : head.rows) seen.emplace(row[first], row[second]);
    return seen.size();
}

std::size_t blocksIn(const TableHead& head, std::size_t column) {
    std::size_t blocks = 1;
    for (std::size_t i = 1; i < head.rows.size(); ++i)
        blocks += head.rows[i][column] != head.rows[i - 1][column] ? 1 : 0;
    return blocks;
}

bool holdsLabels(const TableHead& head, std::size_t column) {
    return std::ranges::all_of(head.rows, [&](const std::vector<std::string>& row) {
        const double number = numberIn(row[column]).value_or(0);
        return number == std::floor(number);
    });
}

}  // namespace

std::optional<std::size_t> likelyPathColumn(const TableHead& head, const std::vector<ColumnSurvey>& surveys) {
    for (std::size_t c = 0; c < surveys.size(); ++c) {
        if (lowercase(head.columns[c].name) == "path") return c;
    }
    const std::size_t rows = head.rows.size();
    const auto clock = static_cast<std::size_t>(
        std::ranges::max_element(surveys, {}, &ColumnSurvey::clockRank) - surveys.begin());
    const bool timesRepeat = surveys[clock].clockRank > 0 && 3 * distinctRows(head, clock, clock) <= 2 * rows;
    for (std::size_t c = 0; c < surveys.size(); ++c) {
        const std::string& name = head.columns[c].name;
        const bool surely = nameHasWord(name, {"trajectory", "traj", "track", "particle"});
        const bool possibly = surveys[c].kind == ColumnSurvey::Kind::Words ||
                              nameHasWord(name, {"id", "path", "run", "subject", "trial", "replica", "walker",
                                                 "chain", "station", "sensor", "group"});
        if (c == clock || !(surely || (possibly && timesRepeat)) || !holdsLabels(head, c)) continue;
        const std::size_t labels = distinctRows(head, c, c);
        const bool partsTimes = timesRepeat && distinctRows(head, clock, c) == rows;
        // A count of particles is a series, and comes back to its earlier values.
        if (2 * labels <= rows && (partsTimes || (surely && labels == blocksIn(head, c)))) return c;
    }
    return std::nullopt;
}

}  // namespace driftlab
