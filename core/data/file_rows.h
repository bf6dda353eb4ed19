#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/job.h"
#include "core/data/time_reader.h"
#include "core/series/series.h"

namespace driftlab {

/// What to take from a table, and what to make of it.
struct ReadOptions {
    /// A name, or a number from 1. If empty, the one column that is not a clock or a constant.
    std::string column{};
    bool logarithm = false;
    bool reverse = false;
    std::string secondColumn{};  ///< For a series on the plane.
    bool difference = false;
    std::string timeColumn = "auto";
    std::string pathColumn = "auto";
    Segment rows{0, SIZE_MAX};  ///< Of data, counted from 0.
    Spelling spelling{};
    DateOrder dateOrder = DateOrder::Either;
    bool cutOutliers = true;
    bool spreadRounding = true;
};

/// The chosen columns of one file, with NaN for each missing value.
struct FileRows {
    std::vector<std::vector<double>> axes{};
    std::vector<bool> cuts{};  ///< Whether each row starts afresh, and does not follow the one before.
    std::vector<std::uint32_t> lines{};  ///< Where each stands in the file.
    std::vector<std::string> names{};
    std::string pathColumn{};
    std::string format{};
    std::string lineWord{};
    Timing timing{};
    std::vector<Warning> warnings{};

    /// Throws an InputError that names the cause, and the line if there is one. `room` is how many rows the
    /// limit leaves.
    static FileRows read(const std::filesystem::path& path, const ReadOptions& options, std::size_t room,
                         const Job& job);

    [[nodiscard]] std::size_t size() const { return cuts.size(); }
};

}  // namespace driftlab
