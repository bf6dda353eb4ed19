#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/job.h"
#include "core/series/series.h"

namespace driftlab {

struct ReadOptions {
    /// A header, or a number from 1. If empty, the one column that is not a clock or a constant.
    std::string column{};
    bool logarithm = false;
    bool reverse = false;
    std::string secondColumn{};  ///< For a series on the plane.
};

/// What a file offers, for a front end to let the user choose from.
struct ColumnChoice {
    std::string key;  ///< As `ReadOptions::column` takes it.
    std::string label;
    bool plausible;  ///< Whether it looks like a measured series.
};
std::vector<ColumnChoice> listColumns(const std::filesystem::path& path);

/// One or two columns of a delimited text file. A missing value, or a change in a column named `path`, ends a
/// segment.
Series readSeries(const std::filesystem::path& path, const ReadOptions& options, const Job& job = {});

/// Rows `x,x′` or `x,y,x′,y′`, for `--at`.
PointPairs readPairs(const std::filesystem::path& path, std::size_t dimension = 1);

/// A table with the columns `t,x`, or `path,t,x`, as CSV or .npy.
void writeSeries(const std::filesystem::path& path, const Series& series, double step, bool pathColumn,
                 const Job& job = {});

}  // namespace driftlab
