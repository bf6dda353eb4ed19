#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/data/table.h"

namespace driftlab {
namespace {

constexpr std::size_t blockBytes = 1U << 15U;
constexpr std::size_t mostArrayColumns = 1000;

/// One of NumPy's types, such as <f8.
struct Element {
    char kind;
    std::size_t size;
    bool bigEndian;

    static std::optional<Element> of(std::string_view code) {
        if (code.size() < 3) return std::nullopt;
        // A date or a duration is a count of its unit.
        const Element element{code[1] == 'M' || code[1] == 'm' ? 'i' : code[1],
                              static_cast<std::size_t>(code[2] - '0'), code[0] == '>'};
        const bool known =
            element.size <= 8 && std::has_single_bit(element.size) && (code.size() == 3 || code[3] == '[') &&
            (element.kind == 'f' ? element.size > 1
                                 : std::string_view("iub").find(element.kind) != std::string_view::npos);
        return known ? std::optional(element) : std::nullopt;
    }

    [[nodiscard]] double read(const char* bytes) const {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < size; ++i)
            bits = bits << 8U | static_cast<unsigned char>(bytes[bigEndian ? i : size - 1 - i]);
        const std::size_t spare = 64 - 8 * size;
        if (kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
        if (kind != 'f') return static_cast<double>(bits);
        if (size == 8) return std::bit_cast<double>(bits);
        if (size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        const auto exponent = static_cast<int>(bits >> 10U & 31U);
        const auto fraction = static_cast<double>(bits & 1023U);
        if (exponent == 31) return fraction == 0 ? INFINITY : NAN;
        return (bits >> 15U != 0 ? -1 : 1) *
               std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    }
};

/// What follows `key` in the array's description, which is a Python dictionary.
std::string_view entryOf(std::string_view description, std::string_view key) {
    const std::size_t colon = description.find(':', description.find(fmt::format("'{}'", key)));
    return colon == std::string_view::npos ? "" : trimmed(description.substr(colon + 1));
}

class ArrayTable : public Table {
public:
    ArrayTable(const std::filesystem::path& path, const std::string& field, const Spelling& spelling)
        : Table(path, field), file_(openForReading(path, field)), missing_(spelling.missing) {
        const std::string start = firstBytes(path, 1U << 16U, field);
        const std::size_t lengthBytes = start.size() > 6 && start[6] == 1 ? 2 : 4;
        if (start.size() < 8 + lengthBytes) fail("it is cut short");
        const auto length = static_cast<std::size_t>(Element{'u', lengthBytes, false}.read(&start[8]));
        const std::string_view description = std::string_view(start).substr(8 + lengthBytes, length);

        TableHead head;
        layOut(description, 8 + lengthBytes + length, spelling.isPairs, head);
        for (const Strand& strand : strands_) {
            std::error_code unknown;
            if (strand.offset + (rows_ - 1) * strand.stride + strand.element.size > file_size(path, unknown))
                fail("it is cut short");
        }
        head.rowsInAll = static_cast<double>(rows_);
        for (; row_ < std::min(rows_, headRows);) {
            ++row_;
            std::vector<std::string>& cells = head.rows.emplace_back();
            for (std::size_t c = 0; c < strands_.size(); ++c) cells.push_back(exactText(value(c)));
        }
        row_ = 0;
        setHead(std::move(head));
    }

    Row next() override { return row_ < rows_ ? (++row_, Row::Values) : Row::End; }

    std::string_view text(std::size_t column) override { return text_ = exactText(value(column)); }

    std::optional<double> tryNumber(std::size_t column) override {
        const double found = value(column);
        if (missing_.matches(found) || (std::isinf(found) && missing_.matches(text(column)))) return NAN;
        return std::isinf(found) ? std::nullopt : std::optional(found);
    }

    [[nodiscard]] std::size_t line() const override { return row_; }
    [[nodiscard]] std::string_view lineWord() const override { return "row"; }
    [[nodiscard]] double progress() const override {
        return static_cast<double>(row_) / static_cast<double>(rows_);
    }

private:
    /// Where a column lies in the file, and the part of it that was read last.
    struct Strand {
        Element element;
        std::size_t offset;
        std::size_t stride = 0;
        std::string block{};
        std::size_t blockStart = 0;
    };

    [[nodiscard]] Element elementOf(std::string_view code) const {
        if (const std::optional<Element> element = Element::of(code)) return *element;
        fail(fmt::format("its type, {}, is not a real number. Save the array with astype(float)",
                         inQuotes(code)));
    }

    /// Without axes of length 1.
    [[nodiscard]] std::vector<std::size_t> shapeOf(std::string_view description) const {
        const std::string_view entry = entryOf(description, "shape");
        if (!entry.starts_with('(')) fail("its description is broken");
        std::vector<std::size_t> shape;
        for (const std::string_view part : split(entry.substr(1, entry.find(')') - 1), ',')) {
            const double length = trimmed(part).empty() ? 1 : parseNumber(part).value_or(-1);
            if (!(length >= 0 && length < 1e12)) fail("its description is broken");
            if (length < 1) fail("it holds no rows of numbers");
            if (length >= 2) shape.push_back(static_cast<std::size_t>(length));
        }
        if (shape.size() > 2)
            fail("it has more than two axes. Save a table, with a row for each observation");
        shape.resize(2, 1);
        return shape;
    }

    void layOut(std::string_view description, std::size_t start, bool isPairs, TableHead& head) {
        const std::vector<std::size_t> shape = shapeOf(description);
        const std::string_view type = entryOf(description, "descr");
        // Every second part stands between quotation marks.
        const std::vector<std::string_view> parts =
            split(type.substr(0, type.find(type.starts_with('[') ? ")]" : ",")), '\'');
        if (parts.size() < 3) fail("its description is broken");
        rows_ = shape[0];
        head.format = "a NumPy array";
        if (type.starts_with('[')) {
            std::size_t offset = start;
            for (std::size_t i = 1; i + 3 < parts.size(); i += 4) {
                if (shape[1] > 1 || trimmed(parts[i + 3]).starts_with(','))
                    fail("its fields are themselves arrays");
                head.columns.push_back({printable(parts[i], 100)});
                strands_.push_back({elementOf(parts[i + 2]), offset});
                offset += strands_.back().element.size;
            }
            for (Strand& strand : strands_) strand.stride = offset - start;
        } else {
            const Element element = elementOf(parts[1]);
            const bool transposed = !isPairs && shape[1] > shape[0] && shape[1] > limits::fewestTransitions;
            const std::size_t width = shape[transposed ? 0 : 1];
            const bool byColumns = entryOf(description, "fortran_order").starts_with("True") != transposed;
            rows_ = shape[transposed ? 1 : 0];
            for (std::size_t c = 0; c < std::min(width, mostArrayColumns + 1); ++c)
                strands_.push_back({element, start + c * element.size * (byColumns ? rows_ : 1),
                                    element.size * (byColumns ? 1 : width)});
            head.columns.resize(strands_.size());
            if (transposed) head.format += ", with time along its second axis";
        }
        if (strands_.empty()) fail("its description is broken");
        if (strands_.size() > mostArrayColumns)
            fail(fmt::format("it has more than {} columns", countText(mostArrayColumns)));
    }

    double value(std::size_t column) {
        Strand& strand = strands_[column];
        const std::size_t at = strand.offset + (row_ - 1) * strand.stride;
        if (at < strand.blockStart || at + strand.element.size > strand.blockStart + strand.block.size()) {
            strand.block.resize(blockBytes);
            const ssize_t got =
                pread(fileno(file_.get()), strand.block.data(), blockBytes, static_cast<off_t>(at));
            if (got < static_cast<ssize_t>(strand.element.size)) fail("it is cut short");
            strand.block.resize(static_cast<std::size_t>(got));
            strand.blockStart = at;
        }
        return strand.element.read(&strand.block[at - strand.blockStart]);
    }

    FileHandle file_;
    MissingMarks missing_;
    std::vector<Strand> strands_;
    std::size_t rows_ = 0;
    std::size_t row_ = 0;  ///< From 1.
    std::string text_;
};

}  // namespace

std::unique_ptr<Table> openArray(const std::filesystem::path& path, const std::string& field,
                                 const Spelling& spelling) {
    return std::make_unique<ArrayTable>(path, field, spelling);
}

}  // namespace driftlab
