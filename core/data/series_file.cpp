#include "core/data/series_file.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "core/base/limits.h"
#include "core/base/table_writer.h"
#include "core/base/text.h"
#include "core/data/table.h"

namespace driftlab {
namespace {

constexpr std::size_t rowsPerReport = 1U << 14U;

}  // namespace

PointPairs readPairs(const std::filesystem::path& path, std::size_t dimension) {
    const std::unique_ptr<Table> table = Table::open(path, "at", {.isPairs = true});
    if (const std::size_t width = table->head().columns.size(); width != 2 * dimension) {
        const std::string form = dimension > 2
                                     ? fmt::format("the {0} numbers of x and then the {0} of x′", dimension)
                                     : (dimension == 1 ? "x,x′" : "x,y,x′,y′");
        table->fail(fmt::format("each row must be {}, but its rows have {} fields", form, width));
    }
    std::vector<std::vector<double>> from(dimension);
    std::vector<std::vector<double>> to(dimension);
    for (Table::Row row{}; (row = table->next()) != Table::Row::End;) {
        if (row == Table::Row::Boundary) continue;
        if (row == Table::Row::Misfit) table->failOnRow(table->misfit());
        if (from[0].size() == limits::queryPoints)
            table->fail(fmt::format("it has more than the limit of {} rows", countText(limits::queryPoints)));
        for (std::size_t c = 0; c < 2 * dimension; ++c) {
            const double value = table->number(c);
            if (std::isnan(value)) table->failOnRow("a value is missing");
            (c < dimension ? from : to)[c % dimension].push_back(value);
        }
    }
    return {Points::ofAxes(std::move(from)), Points::ofAxes(std::move(to))};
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
