#include "core/chain/matrix_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/data/line_reader.h"

namespace driftlab {
namespace {

constexpr std::string_view transposeOffer =
    " Its columns do sum to 1, so it may need transposing: tick Transpose, or add --transpose.";

struct Entry {
    double value = 0;
    int digits = 0;    ///< The significant ones that were typed.
    int decimals = 0;  ///< The place of the last.
};
using EntryRow = std::vector<Entry>;

std::vector<std::string_view> entriesOf(std::string_view line) {
    // Beside semicolons or tabs, a comma is a decimal mark.
    const std::string_view separators =
        line.find_first_of(";\t") != std::string_view::npos ? "; \t\"[]" : ", \"[]";
    std::vector<std::string_view> fields;
    for (std::size_t start = line.find_first_not_of(separators); start != std::string_view::npos;
         start = line.find_first_not_of(separators, start)) {
        fields.push_back(line.substr(start, line.find_first_of(separators, start) - start));
        start += fields.back().size();
    }
    return fields;
}

std::optional<Entry> readEntry(std::string_view field) {
    std::string text(field);
    std::ranges::replace(text, ',', '.');
    if (const std::size_t bar = text.find('/'); bar != std::string::npos) {
        const double value =
            parseNumber(text.substr(0, bar)).value_or(NAN) / parseNumber(text.substr(bar + 1)).value_or(NAN);
        return std::isfinite(value) ? std::optional(Entry{value}) : std::nullopt;
    }
    const std::optional<double> value = parseNumber(text);
    if (!value || !std::isfinite(*value)) return std::nullopt;
    if (*value <= 0) return Entry{*value};
    const std::string_view mantissa = std::string_view(text).substr(0, text.find_first_of("eE"));
    const std::string_view significant = mantissa.substr(mantissa.find_first_of("123456789"));
    const auto digits = static_cast<int>(significant.size() - std::ranges::count(significant, '.'));
    return Entry{*value, digits, digits - 1 - static_cast<int>(std::floor(std::log10(*value)))};
}

EntryRow readRow(const std::vector<std::string_view>& fields, const std::string& subject,
                 const std::string& field) {
    EntryRow row;
    for (const std::string_view text : fields) {
        const std::optional<Entry> entry = readEntry(text);
        if (!entry || entry->value < 0) {
            throw InputError(field,
                             fmt::format("{} has {} in column {}, which is {}.", subject, inQuotes(text),
                                         row.size() + 1, entry ? "negative" : "not a finite number"));
        }
        row.push_back(*entry);
    }
    return row;
}

double sumOf(const EntryRow& row) {
    return std::accumulate(row.begin(), row.end(), 0.0,
                           [](double sum, const Entry& entry) { return sum + entry.value; });
}

/// Each entry counts as rounded to as many decimals, or as many digits, as the most exact one has. A single
/// decimal is taken at its word.
bool sumsToOne(const EntryRow& row) {
    const int digits = std::ranges::max(row, {}, &Entry::digits).digits;
    const int decimals = std::ranges::max(row, {}, &Entry::decimals).decimals;
    double rounding = 0;
    for (const Entry& entry : row) {
        if (entry.digits > 0 && decimals > 1)
            rounding +=
                std::pow(10.0, std::max(-decimals, entry.digits - entry.decimals - std::max(digits, 2))) / 2;
    }
    return std::abs(sumOf(row) - 1) < std::clamp(0.999 * rounding, 1e-6, 0.05);
}

class MatrixReader {
public:
    explicit MatrixReader(std::string field) : field_(std::move(field)) {}

    void read(std::string_view line) {
        if (trimmed(line).starts_with('[') && line.find(';') != std::string_view::npos) {
            for (const std::string_view row : split(line, ';')) read(row);  // As in MATLAB.
            return;
        }
        std::vector<std::string_view> fields = entriesOf(line);
        if (fields.empty() || fields.front().starts_with('#')) return;
        // An empty corner stands over the rows' names, which may be numbers too.
        if (rows_.empty() && !hasHeader_ && (line.starts_with(',') || line.starts_with(';'))) {
            hasHeader_ = hasRowNames_ = true;
            return;
        }
        const auto isWord = [](std::string_view text) { return !readEntry(text) && !parseNumber(text); };
        if (rows_.empty() && std::ranges::all_of(fields, isWord) && !std::exchange(hasHeader_, true)) return;
        if (hasRowNames_ || (hasHeader_ && isWord(fields.front()))) fields.erase(fields.begin());
        if (std::max(fields.size(), rows_.size() + 1) > limits::chainStates)
            fail("A chain can have at most " + countText(limits::chainStates) + " states.");
        rows_.push_back(readRow(fields, fmt::format("Row {}", rows_.size() + 1), field_));
    }

    [[nodiscard]] FiniteChain finish(bool transposed) const {
        const std::size_t n = rows_.size();
        if (n == 0) fail("The matrix holds no numbers.");
        for (std::size_t i = 0; i < n; ++i) {
            if (rows_[i].size() != n)
                fail(fmt::format("The matrix is not square: its height is {}, and row {} has length {}.", n,
                                 i + 1, rows_[i].size()));
        }
        std::vector<double> weights;
        for (std::size_t i = 0; i < n; ++i) {
            const EntryRow row = line(i, transposed);
            if (!sumsToOne(row)) {
                const bool offer = !transposed && std::ranges::all_of(rows_, [&](const EntryRow& r) {
                    return sumsToOne(line(&r - rows_.data(), true));
                });
                fail(fmt::format("{} {} sums to {}, and not to 1.{}", transposed ? "Column" : "Row", i + 1,
                                 roundedText(sumOf(row), 8), offer ? transposeOffer : ""));
            }
            for (const Entry& entry : row) weights.push_back(entry.value);
        }
        return {n, std::move(weights)};
    }

private:
    [[nodiscard]] EntryRow line(std::size_t index, bool column) const {
        EntryRow entries = rows_[index];
        for (std::size_t i = 0; column && i < rows_.size(); ++i) entries[i] = rows_[i][index];
        return entries;
    }

    [[noreturn]] void fail(const std::string& message) const { throw InputError(field_, message); }

    std::string field_;
    std::vector<EntryRow> rows_;
    bool hasHeader_ = false;
    bool hasRowNames_ = false;
};

}  // namespace

FiniteChain chainFromText(std::string_view text, bool transposed) {
    MatrixReader reader("entries");
    for (const std::string_view line : split(text, '|')) reader.read(line);
    return reader.finish(transposed);
}

FiniteChain chainFromFile(const std::filesystem::path& path, bool transposed) {
    MatrixReader reader("matrix");
    LineReader lines(path, "matrix");
    for (std::string line; lines.next(line);) reader.read(line);
    return reader.finish(transposed);
}

bool suggestsTransposing(std::string_view message) {
    return message.ends_with(transposeOffer);
}

Masses lawFromText(std::string_view text, std::size_t states) {
    const EntryRow row = readRow(entriesOf(text), "u", "u");
    if (row.size() != states)
        throw InputError("u",
                         fmt::format("u has {} entries, and the chain has {} states.", row.size(), states));
    if (!sumsToOne(row)) throw InputError("u", "u sums to " + roundedText(sumOf(row), 8) + ", and not to 1.");
    Masses law;
    for (const Entry& entry : row) law.push_back(entry.value);
    return normalised(law);
}

std::string lawTextOfFile(const std::filesystem::path& path) {
    LineReader lines(path, "u");
    std::vector<std::string> numbers;
    for (std::string line; numbers.size() <= limits::chainStates && lines.next(line);) {
        const std::vector<std::string_view> fields = entriesOf(line);
        if (fields.empty() || fields.front().starts_with('#') ||
            (numbers.empty() &&
             std::ranges::none_of(fields, [](std::string_view text) { return readEntry(text).has_value(); })))
            continue;
        numbers.insert(numbers.end(), fields.begin(), fields.end());
    }
    if (numbers.empty()) lines.fail(0, "it holds no numbers");
    return joined(numbers, "; ") + ";";
}

}  // namespace driftlab
