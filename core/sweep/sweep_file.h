#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/base/files.h"
#include "core/sweep/table.h"

/// A sweep as CSV. Every row carries the design in its last column, so any set of rows is a whole file.
namespace driftlab {

std::string toCsv(const SweepTable& table);

/// By its header.
bool looksLikeSweep(const std::filesystem::path& path);

/// The files' rows as one table. Throws an InputError if one is broken, or they are of different sweeps.
SweepTable readSweep(std::span<const std::filesystem::path> paths);

/// The file of a sweep that is running, which is whole after every row.
class SweepLog {
public:
    /// Takes up the rows that `path` already holds. Throws an InputError for `out`, and changes nothing, if
    /// it holds anything other than rows of `design`.
    SweepLog(const std::filesystem::path& path, const SweepDesign& design);

    [[nodiscard]] const SweepTable& earlier() const { return earlier_; }
    void append(const SweepRow& row);
    /// Replaces the rows, which are in the order that they finished in, by `table`'s.
    void finish(const SweepTable& table) const;

private:
    std::filesystem::path path_;
    GrowingFile file_;
    SweepTable earlier_;
};

}  // namespace driftlab
