#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/dialect.h"
#include "core/data/line_reader.h"
#include "core/data/separator.h"

namespace driftlab {
namespace {

constexpr std::size_t mostHeadBytes = 1U << 21U;
constexpr std::size_t mostHeadLines = 100 * Table::headRows;
constexpr std::size_t mostLinesInCell = 50;

/// Whether the line ends inside a field that began with a quotation mark.
bool endsInQuotation(std::string_view line) {
    if (line.find('"') == std::string_view::npos) return false;
    bool inside = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool mayOpen = i == 0 || std::string_view(",;\t\"").find(line[i - 1]) != std::string_view::npos;
        if (line[i] == '"' && (inside || mayOpen)) inside = !inside;
    }
    return inside && !isCommentLine(line);
}

class TextTable : public Table {
public:
    TextTable(const std::filesystem::path& path, const std::string& field, const Spelling& spelling)
        : Table(path, field), lines_(path, field), missing_(spelling.missing) {
        readAhead();
        std::optional<Dialect> found = Dialect::of(ahead_, spelling);
        if (!found)
            fail(ahead_.empty() ? "it is empty, and holds no rows of numbers"
                                : "it holds no rows of numbers");
        dialect_ = std::move(*found);
        TableHead head{fmt::format("{} text, {}", lines_.encoding(), dialect_.describe()), dialect_.columns};
        head.rowsInAll = lines_.estimateLines();
        if (dialect_.firstStray) head.strayLine = linesAhead_[*dialect_.firstStray];
        head.commasPartFields = dialect_.separator == ',';
        for (std::size_t i = dialect_.firstRow; i < ahead_.size() && head.rows.size() < headRows; ++i) {
            if (take(ahead_[i]) == Row::Values) head.rows.emplace_back(cells_.begin(), cells_.end());
        }
        setHead(std::move(head));
        nextAhead_ = dialect_.firstRow;
    }

    Row next() override {
        while (true) {
            if (nextAhead_ < ahead_.size()) {
                record_ = ahead_[nextAhead_];
                line_ = linesAhead_[nextAhead_++];
            } else if (!readRecord()) {
                return Row::End;
            }
            if (const std::optional<Row> row = take(record_)) return *row;
        }
    }

    [[nodiscard]] std::string misfit() const override {
        if (cells_.size() == dialect_.columns.size())
            return inQuotes(trimmed(record_)) +
                   " is not a finite number. If it stands for a missing value, name it under Missing, or "
                   "with --missing";
        return fmt::format("it has {} fields, where the other rows have {}", cells_.size(),
                           dialect_.columns.size());
    }

    std::string_view text(std::size_t column) override { return cells_[column]; }

    std::optional<double> tryNumber(std::size_t column) override {
        if (missing_.matches(cells_[column])) return NAN;
        const std::optional<double> value = numberIn(cells_[column], dialect_.columns[column].decimal);
        return value && missing_.matches(*value) ? NAN : value;
    }

    [[nodiscard]] std::size_t line() const override { return line_; }
    [[nodiscard]] double progress() const override { return lines_.progress(); }

private:
    void readAhead() {
        std::size_t bytes = 0;
        for (std::size_t rows = 0; rows < headRows && ahead_.size() < mostHeadLines && readRecord();) {
            ahead_.push_back(record_);
            linesAhead_.push_back(line_);
            if (!trimmed(record_).empty() && !isCommentLine(record_)) ++rows;
            bytes += record_.size();
            if (bytes > (rows < 10 ? 8 : 1) * mostHeadBytes) break;
        }
    }

    /// A line, or several if a quoted field runs on.
    bool readRecord() {
        if (!lines_.next(record_)) return false;
        line_ = ++linesRead_;
        for (std::string more; endsInQuotation(record_); ++linesRead_) {
            if (linesRead_ - line_ == mostLinesInCell || !lines_.next(more))
                lines_.fail(line_, "a quotation mark opens a field, and none closes it");
            record_ += ' ' + more;
        }
        return true;
    }

    /// Nothing for a line that is to be skipped.
    std::optional<Row> take(std::string_view record) {
        const std::string_view content = trimmed(record);
        // A spreadsheet shows a number that does not fit as ####.
        if (content.find_first_not_of('#') == std::string_view::npos && content.size() != 1 &&
            dialect_.emptyLineIsMissing) {
            cells_.assign(1, {});
            return Row::Values;
        }
        if (content.empty() || isCommentLine(content)) return std::nullopt;
        if (content == "&" || record == dialect_.header) return Row::Boundary;
        dialect_.split(record, cells_);
        const auto isFilled = [](std::string_view cell) { return !cell.empty(); };
        if (std::ranges::none_of(cells_, isFilled)) cells_.resize(dialect_.columns.size());
        if (cells_.size() != dialect_.columns.size()) return Row::Misfit;
        // The quick test settles nearly every row.
        const auto endsInDigit = [](std::string_view cell) {
            return !cell.empty() && cell.back() >= '0' && cell.back() <= '9';
        };
        const auto isMissing = [&](std::string_view cell) { return missing_.matches(cell); };
        return std::ranges::any_of(cells_, endsInDigit) || std::ranges::all_of(cells_, isMissing) ||
                       std::ranges::any_of(cells_, isValue)
                   ? Row::Values
                   : Row::Misfit;
    }

    LineReader lines_;
    MissingMarks missing_;
    Dialect dialect_;
    std::vector<std::string> ahead_;
    std::vector<std::size_t> linesAhead_;
    std::size_t nextAhead_ = 0;
    std::size_t linesRead_ = 0;
    std::size_t line_ = 0;
    std::string record_;
    std::vector<std::string_view> cells_;
};

}  // namespace

std::unique_ptr<Table> openText(const std::filesystem::path& path, const std::string& field,
                                const Spelling& spelling) {
    return std::make_unique<TextTable>(path, field, spelling);
}

}  // namespace driftlab
