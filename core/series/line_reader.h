#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "core/base/files.h"

namespace driftlab {

/// The lines of a text file, with any line end and without a byte-order mark, in constant memory.
class LineReader {
public:
    /// Throws an InputError for `field`, here and in `next`, if the file cannot be read or is not text.
    LineReader(const std::filesystem::path& path, std::string field);

    bool next(std::string& line);

    /// The share of the file that has been read.
    [[nodiscard]] double progress() const;

    /// Throws an InputError that names the file, and `line` unless it is 0.
    [[noreturn]] void fail(std::size_t line, const std::string& problem) const;

private:
    bool refill();

    std::filesystem::path path_;
    std::string field_;
    FileHandle file_;
    std::string buffer_;
    std::size_t position_ = 0;
    double bytesRead_ = 0;
    double bytesInAll_ = 0;
    bool afterReturn_ = false;
};

}  // namespace driftlab
