#include "core/data/line_reader.h"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace driftlab {
namespace {

constexpr std::size_t chunkBytes = 1U << 16U;
constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view saveAsCsv = "choose File ▸ Save As, and then CSV";

struct BinaryKind {
    std::string_view magic;
    std::string_view what;
};
constexpr auto binaryKinds = std::to_array<BinaryKind>({
    {"PK\3\4", "a workbook or a zip archive"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook"},
    {"\x89HDF", "an HDF5 file"},
    {"PAR1\x15", "a Parquet file"},
    {"MATLAB 5.0 MAT-file", "a MATLAB file"},
    {"\x1F\x8B", "compressed"},
    {"\xFD\x37zXZ", "compressed"},
});

std::string notText(std::string_view what) {
    return fmt::format("it is {}, not plain text. {}Save the table as CSV: in a spreadsheet, {}", what,
                       what == "compressed" ? "Unpack it first. " : "", saveAsCsv);
}

/// Without a mark, UTF-16 shows by a zero in every other byte.
const char* utf16Kind(std::string_view start) {
    if (start.starts_with("\xFF\xFE")) return "UTF-16LE";
    if (start.starts_with("\xFE\xFF")) return "UTF-16BE";
    std::array<std::size_t, 2> zeros{};
    for (std::size_t i = 0; i < start.size(); ++i) zeros.at(i % 2) += start[i] == '\0' ? 1 : 0;
    const auto [fewer, more] = std::ranges::minmax(zeros);
    if (fewer > 0 || 5 * more <= 2 * start.size()) return nullptr;
    return zeros[1] > 0 ? "UTF-16LE" : "UTF-16BE";
}

bool isLineEnd(char c) {
    return c == '\n' || c == '\r';
}

}  // namespace

std::string messageAbout(const std::filesystem::path& path, std::size_t line, std::string_view problem,
                         std::string_view lineWord) {
    const std::string place = line > 0 ? fmt::format(", {} {}", lineWord, line) : "";
    return fmt::format("{}{}: {}.", inQuotes(path.filename().string()), place, problem);
}

LineReader::LineReader(const std::filesystem::path& path, std::string field)
    : path_(path), field_(std::move(field)), file_(openForReading(path, field_)) {
    std::error_code unknown;
    if (const auto size = std::filesystem::file_size(path, unknown); !unknown) bytesInAll_ = size;
    refill();
}

bool LineReader::next(std::string& line) {
    line.clear();
    bool ended = false;
    while (!ended && (position_ < buffer_.size() || refill())) {
        if (std::exchange(afterReturn_, false) && buffer_[position_] == '\n') ++position_;
        const std::string_view rest = std::string_view(buffer_).substr(position_);
        const auto length = static_cast<std::size_t>(std::ranges::find_if(rest, isLineEnd) - rest.begin());
        line += rest.substr(0, length);
        ended = length < rest.size();
        afterReturn_ = ended && rest[length] == '\r';
        position_ += length + (ended ? 1 : 0);
        if (line.size() > limits::lineBytes)
            fail(0, "it has a line of over a megabyte. Put one observation on each line");
    }
    if (std::ranges::all_of(line, [](unsigned char c) { return c < 0x80; })) return ended || !line.empty();
    // Files that were joined end to end have a mark each.
    if (line.starts_with(utf8Mark)) line.erase(0, utf8Mark.size());
    if (encodeUtf8(decodeUtf8(line)) != line) {
        std::u32string latin;
        for (const unsigned char c : line) latin += c == 0x80 ? U'€' : c;
        line = encodeUtf8(latin);
        encoding_ = "Latin-1";
    }
    return true;
}

double LineReader::progress() const {
    return std::min(1.0, static_cast<double>(bytesRead_) / std::max(1.0, static_cast<double>(bytesInAll_)));
}

double LineReader::estimateLines() const {
    constexpr std::size_t places = 16;
    if (bytesInAll_ < 2 * places * chunkBytes) return 0;
    std::string chunk(chunkBytes, '\0');
    std::ptrdiff_t ends = 0;
    for (std::size_t i = 0; i < places; ++i) {
        const auto offset = static_cast<off_t>(bytesInAll_ / (2 * places) * (2 * i + 1));
        if (pread(fileno(file_.get()), chunk.data(), chunk.size(), offset) < 0) return 0;
        ends += std::max(std::ranges::count(chunk, '\n'), std::ranges::count(chunk, '\r'));
    }
    return static_cast<double>(ends) * static_cast<double>(bytesInAll_) / (places * chunkBytes);
}

void LineReader::fail(std::size_t line, const std::string& problem) const {
    throw InputError(field_, messageAbout(path_, line, problem));
}

bool LineReader::refill() {
    buffer_.resize(chunkBytes);
    buffer_.resize(std::fread(buffer_.data(), 1, buffer_.size(), file_.get()));
    position_ = 0;
    if (std::ferror(file_.get()) != 0) fail(0, "reading it failed");
    if (bytesRead_ == 0) recognise(buffer_);
    bytesRead_ += buffer_.size();
    if (converter_) decodeUtf16();
    if (buffer_.find('\0') != std::string::npos) fail(0, notText("binary"));
    return !buffer_.empty();
}

void LineReader::recognise(std::string_view start) {
    for (const auto& [magic, what] : binaryKinds) {
        if (start.starts_with(magic)) fail(0, notText(what));
    }
    const char* kind = utf16Kind(start.substr(0, 512));
    if (kind == nullptr) return;
    iconv_t converter = iconv_open("UTF-8", kind);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        fail(0, "this system cannot read UTF-16. Save it as CSV in UTF-8");
    converter_.reset(converter, iconv_close);
    encoding_ = "UTF-16";
}

/// A character that the end of a chunk has cut in two waits for the next chunk.
void LineReader::decodeUtf16() {
    undecoded_ += buffer_;
    buffer_.resize(2 * undecoded_.size());
    char* in = undecoded_.data();
    char* out = buffer_.data();
    std::size_t inLeft = undecoded_.size();
    std::size_t outLeft = buffer_.size();
    if (iconv(converter_.get(), &in, &inLeft, &out, &outLeft) == static_cast<std::size_t>(-1) &&
        errno != EINVAL)
        fail(0, notText("binary"));
    undecoded_.erase(0, undecoded_.size() - inLeft);
    buffer_.resize(buffer_.size() - outLeft);
}

}  // namespace driftlab
