#include "core/series/line_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace driftlab {

LineReader::LineReader(const std::filesystem::path& path, std::string field)
    : path_(path), field_(std::move(field)), file_(openForReading(path, field_)) {
    std::error_code unknown;
    bytesInAll_ = static_cast<double>(std::filesystem::file_size(path, unknown));
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (refill() && buffer_.starts_with(byteOrderMark)) position_ = byteOrderMark.size();
}

bool LineReader::next(std::string& line) {
    line.clear();
    while (position_ < buffer_.size() || refill()) {
        const char c = buffer_[position_++];
        const bool secondHalf = std::exchange(afterReturn_, c == '\r') && c == '\n';
        if (secondHalf) continue;
        if (c == '\n' || c == '\r') return true;
        line += c;
        if (line.size() > limits::lineBytes)
            fail(0, "it has a line of over a megabyte. Put one observation on each line");
    }
    return !line.empty();
}

double LineReader::progress() const {
    return std::min(1.0, bytesRead_ / std::max(1.0, bytesInAll_));
}

void LineReader::fail(std::size_t line, const std::string& problem) const {
    const std::string place = line > 0 ? fmt::format(", line {}", line) : "";
    throw InputError(field_, fmt::format("{}{}: {}.", inQuotes(path_.filename().string()), place, problem));
}

bool LineReader::refill() {
    buffer_.resize(std::size_t{1} << 16U);
    buffer_.resize(std::fread(buffer_.data(), 1, buffer_.size(), file_.get()));
    position_ = 0;
    bytesRead_ += static_cast<double>(buffer_.size());
    if (std::ferror(file_.get()) != 0) fail(0, "reading it failed");
    if (buffer_.find('\0') != std::string::npos) fail(0, "it is not plain text. Save it as CSV in UTF-8");
    return !buffer_.empty();
}

}  // namespace driftlab
