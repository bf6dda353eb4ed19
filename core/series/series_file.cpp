#include "core/series/series_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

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

void reverse(Series& series) {
    std::ranges::reverse(series.values.axis(0));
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
    const std::size_t column = chooseColumn(table, trimmed(options.column));
    const std::optional<std::size_t> pathColumn = columnNamed(table, "path");
    std::vector<double> values;
    std::vector<Segment> segments;
    std::string currentPath;
    bool cut = true;
    for (std::size_t row = 0; table.nextRow(); ++row) {
        if (row % rowsPerReport == 0) job.report(table.progress());
        if (pathColumn && pathColumn != column && table.text(*pathColumn) != currentPath) {
            currentPath = table.text(*pathColumn);
            cut = true;
        }
        const std::optional<double> value = table.number(column);
        if (value) {
            if (values.size() == limits::observations) {
                table.fail(
                    fmt::format("it has more than the limit of {} rows", countText(limits::observations)));
            }
            if (cut) segments.push_back({values.size(), values.size()});
            values.push_back(transformed(table, *value, options));
            ++segments.back().end;
        }
        cut = !value;
    }
    const std::string label = columnsOf(table)[column].label;
    if (values.empty())
        throw InputError("column", fmt::format("There are no numbers in {}.", inQuotes(label)));
    values.shrink_to_fit();
    Series series{Points(std::move(values)), std::move(segments), options.logarithm ? "log " + label : label};
    if (options.reverse) reverse(series);
    return series;
}

PointPairs readPairs(const std::filesystem::path& path) {
    TableReader table(path, "at");
    if (table.names().size() != 2) {
        table.fail(fmt::format("each row must be x,x′, but its rows have {} fields", table.names().size()));
    }
    std::vector<double> from;
    std::vector<double> to;
    while (table.nextRow()) {
        const std::optional<double> start = table.number(0);
        const std::optional<double> end = table.number(1);
        if (!start || !end) table.failOnRow("a value is missing");
        if (from.size() == limits::queryPoints) {
            table.fail(fmt::format("it has more than the limit of {} rows", countText(limits::queryPoints)));
        }
        from.push_back(transformed(table, *start, {}));
        to.push_back(transformed(table, *end, {}));
    }
    return {Points(std::move(from)), Points(std::move(to))};
}

void writeSeries(const std::filesystem::path& path, const Series& series, double step, bool pathColumn,
                 const Job& job) {
    std::vector<std::string> columns{"path", "t"};
    for (std::size_t k = 0; k < series.values.dimension(); ++k) columns.emplace_back(k == 0 ? "x" : "y");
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
