#include "core/series/series_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/table_writer.h"
#include "core/base/text.h"
#include "core/series/table_reader.h"

namespace driftlab {
namespace {

constexpr std::size_t rowsPerReport = 1U << 14U;
/// Squares and sums of values within this range neither overflow nor underflow.
constexpr double largestValue = 1e100;

std::vector<ColumnChoice> columnsOf(const TableReader& table) {
    std::vector<ColumnChoice> columns;
    for (std::size_t c = 0; c < table.names().size(); ++c) {
        const std::vector<double> values = table.preview(c);
        const bool monotonic =
            std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater<>());
        const std::string& name = table.names()[c];
        columns.push_back({std::to_string(c + 1),
                           name.empty() ? fmt::format("column {}", c + 1) : printable(name, 40),
                           !monotonic && lowercase(name) != "path" && lowercase(name) != "t"});
    }
    return columns;
}

std::optional<std::size_t> columnNamed(const TableReader& table, std::string_view wanted) {
    const std::vector<std::string>& names = table.names();
    auto found = std::ranges::find(names, wanted);
    if (found == names.end()) found = std::ranges::find(names, lowercase(wanted), lowercase);
    if (found == names.end()) return std::nullopt;
    return static_cast<std::size_t>(found - names.begin());
}

std::size_t chooseColumn(const TableReader& table, std::string_view wanted) {
    const std::vector<ColumnChoice> columns = columnsOf(table);
    if (wanted.empty()) {
        if (columns.size() == 1) return 0;
        if (std::ranges::count(columns, true, &ColumnChoice::plausible) == 1) {
            return static_cast<std::size_t>(std::ranges::find(columns, true, &ColumnChoice::plausible) -
                                            columns.begin());
        }
    } else if (const std::optional<std::size_t> named = columnNamed(table, wanted)) {
        return *named;
    }
    std::vector<std::string> offers;
    for (std::size_t c = 0; c < columns.size(); ++c) {
        if (columns[c].key == wanted) return c;
        if (c < 20)
            offers.push_back(columns[c].key +
                             (table.names()[c].empty() ? "" : " (" + columns[c].label + ")"));
    }
    const std::string problem = wanted.empty() ? "It is not clear which column holds the series"
                                               : "The file has no column " + inQuotes(wanted);
    throw InputError("column", fmt::format("{}. Choose a column from: {}.", problem, joined(offers)));
}

double transformed(const TableReader& table, double value, const ReadOptions& options) {
    if (options.logarithm && value <= 0)
        table.failOnRow(fmt::format("{} has no logarithm", roundedText(value, 6)));
    if (options.logarithm) return std::log(value);
    if (std::abs(value) > largestValue)
        table.failOnRow(fmt::format("{} is too large to work with", roundedText(value)));
    return value;
}

Points pointsOf(std::vector<std::vector<double>> axes) {
    if (axes.size() == 1) {
        axes.front().shrink_to_fit();
        return Points(std::move(axes.front()));
    }
    Points points(axes.front().size(), axes.size());
    for (std::size_t k = 0; k < axes.size(); ++k) std::ranges::copy(axes[k], points.axis(k).begin());
    return points;
}

void reverse(Series& series) {
    for (std::size_t k = 0; k < series.values.dimension(); ++k) std::ranges::reverse(series.values.axis(k));
    std::ranges::reverse(series.segments);
    for (Segment& segment : series.segments)
        segment = {series.size() - segment.end, series.size() - segment.begin};
}

}  // namespace

std::vector<ColumnChoice> listColumns(const std::filesystem::path& path) {
    return columnsOf(TableReader(path, "data"));
}

Series readSeries(const std::filesystem::path& path, const ReadOptions& options, const Job& job) {
    TableReader table(path, "data");
    std::vector<std::size_t> columns{chooseColumn(table, trimmed(options.column))};
    if (!trimmed(options.secondColumn).empty())
        columns.push_back(chooseColumn(table, trimmed(options.secondColumn)));
    const std::optional<std::size_t> pathColumn = columnNamed(table, "path");
    std::vector<std::vector<double>> values(columns.size());
    std::vector<Segment> segments;
    std::string currentPath;
    bool cut = true;
    for (std::size_t row = 0, count = 0; table.nextRow(); ++row) {
        if (row % rowsPerReport == 0) job.report(table.progress());
        if (pathColumn && pathColumn != columns[0] && table.text(*pathColumn) != currentPath) {
            currentPath = table.text(*pathColumn);
            cut = true;
        }
        const std::array numbers{table.number(columns.front()),
                                 columns.size() > 1 ? table.number(columns.back()) : 0.0};
        if (!numbers[0] || !numbers[1]) {
            cut = true;
            continue;
        }
        if (count == limits::observations)
            table.fail(fmt::format("it has more than the limit of {} rows", countText(limits::observations)));
        if (std::exchange(cut, false)) segments.push_back({count, count});
        for (std::size_t k = 0; k < columns.size(); ++k)
            values[k].push_back(transformed(table, *numbers.at(k), options));
        segments.back().end = ++count;
    }
    Series series{pointsOf(std::move(values)), std::move(segments)};
    for (const std::size_t column : columns) series.names.push_back(columnsOf(table)[column].label);
    if (series.size() == 0)
        throw InputError("column", fmt::format("There are no numbers in {}.", inQuotes(series.title())));
    for (std::string& name : series.names) name.insert(0, options.logarithm ? "log " : "");
    if (options.reverse) reverse(series);
    return series;
}

PointPairs readPairs(const std::filesystem::path& path, std::size_t dimension) {
    TableReader table(path, "at");
    if (table.names().size() != 2 * dimension) {
        const std::string form = dimension > 2
                                     ? fmt::format("the {0} numbers of x and then the {0} of x′", dimension)
                                     : (dimension == 1 ? "x,x′" : "x,y,x′,y′");
        table.fail(
            fmt::format("each row must be {}, but its rows have {} fields", form, table.names().size()));
    }
    std::vector<std::vector<double>> from(dimension);
    std::vector<std::vector<double>> to(dimension);
    while (table.nextRow()) {
        if (from[0].size() == limits::queryPoints)
            table.fail(fmt::format("it has more than the limit of {} rows", countText(limits::queryPoints)));
        for (std::size_t c = 0; c < 2 * dimension; ++c) {
            const std::optional<double> value = table.number(c);
            if (!value) table.failOnRow("a value is missing");
            (c < dimension ? from : to)[c % dimension].push_back(transformed(table, *value, {}));
        }
    }
    return {pointsOf(std::move(from)), pointsOf(std::move(to))};
}

void writeSeries(const std::filesystem::path& path, const Series& series, double step, bool pathColumn,
                 const Job& job) {
    std::vector<std::string> columns{"path", "t"};
    for (std::size_t k = 0; k < series.values.dimension(); ++k)
        columns.push_back(Series{Points(0, series.values.dimension()), {}}.nameOf(k));
    std::vector<double> row(columns.size());
    if (!pathColumn) columns.erase(columns.begin());
    TableWriter table(path, columns, series.size());
    for (std::size_t p = 0; p < series.segments.size(); ++p) {
        const Segment& segment = series.segments[p];
        row[0] = static_cast<double>(p);
        for (std::size_t i = segment.begin; i < segment.end; ++i) {
            // Three steps of 0.1 should read 0.3.
            row[1] = *parseNumber(fmt::format("{:.15g}", step * static_cast<double>(i - segment.begin)));
            for (std::size_t k = 0; k < series.values.dimension(); ++k) row[2 + k] = series.values(i, k);
            table.add(std::span(row).last(columns.size()));
            if (i % rowsPerReport == 0)
                job.report(static_cast<double>(i) / static_cast<double>(series.size()));
        }
    }
    table.commit();
}

}  // namespace driftlab
