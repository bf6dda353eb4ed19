#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/files.h"

namespace driftlab {

/// "'a.csv', line 3: problem.", without the line if that is 0.
std::string messageAbout(const std::filesystem::path& path, std::size_t line, std::string_view problem,
                         std::string_view lineWord = "line");

/// The lines of a file in UTF-8, UTF-16 or Latin-1, with any line end. They come out as UTF-8 without a
/// byte-order mark, in constant memory.
class LineReader {
public:
    /// Throws an InputError for `field`, here and in `next`, if the file cannot be read or is not text.
    LineReader(const std::filesystem::path& path, std::string field);

    bool next(std::string& line);

    /// The share of the file that has been read.
    [[nodiscard]] double progress() const;
    /// As far as the lines that have been read show it.
    [[nodiscard]] std::string_view encoding() const { return encoding_; }
    /// About how many lines a large file has, from a few places in it. 0 for a small one, or a pipe.
    [[nodiscard]] double estimateLines() const;

    /// Throws an InputError that names the file, and `line` unless it is 0.
    [[noreturn]] void fail(std::size_t line, const std::string& problem) const;

private:
    bool refill();
    void recognise(std::string_view start);
    void decodeUtf16();

    std::filesystem::path path_;
    std::string field_;
    FileHandle file_;
    std::string_view encoding_ = "UTF-8";
    std::shared_ptr<void> converter_;
    std::string undecoded_;
    std::string buffer_;
    std::size_t position_ = 0;
    std::size_t bytesRead_ = 0;
    std::size_t bytesInAll_ = 0;
    bool afterReturn_ = false;
};

}  // namespace driftlab
