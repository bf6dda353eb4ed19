#include "core/series/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/text.h"

namespace driftlab {
namespace {

constexpr std::size_t previewRows = 200;

bool isComment(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('#') || line.starts_with('@') || line.starts_with('%');
}

bool isMissing(std::string_view field) {
    constexpr std::array<std::string_view, 9> markers{"",     ".",   "?",    "na",  "n/a",
                                                      "#n/a", "nan", "-nan", "null"};
    return field.size() <= 4 && std::ranges::count(markers, lowercase(field)) > 0;
}

std::string_view unquoted(std::string_view field) {
    field = trimmed(field);
    const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
    return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

void splitFields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
    fields.clear();
    bool insideQuotes = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
        if (i < line.size()) {
            if (line[i] == '"') insideQuotes = !insideQuotes;
            if (insideQuotes || !(line[i] == separator || (separator == ' ' && line[i] == '\t'))) continue;
        }
        if (separator != ' ' || i > start) fields.push_back(unquoted(line.substr(start, i - start)));
        start = i + 1;
    }
}

}  // namespace

TableReader::TableReader(const std::filesystem::path& path, std::string field)
    : lines_(path, std::move(field)) {
    std::vector<std::size_t> content;
    while (content.size() < previewRows && head_.size() < 100 * previewRows && lines_.next(line_)) {
        if (!trimmed(line_).empty() && !isComment(line_)) content.push_back(head_.size());
        head_.push_back(line_);
    }
    if (content.empty()) fail("it holds no rows of numbers");
    findSeparator(content);
    findHeader(content);
    lineNumber_ = firstRow_;
}

void TableReader::findSeparator(const std::vector<std::size_t>& content) {
    // The separator is the one that yields the most numbers. In a tie, a comma is a decimal mark.
    std::size_t most = 0;
    char best = ' ';
    for (const char candidate : {';', '\t', ' ', ','}) {
        separator_ = candidate;
        std::size_t numbers = 0;
        for (const std::size_t index : content) {
            const std::vector<std::string_view> fields = fieldsOf(head_[index]);
            if (fields.size() < 2 && candidate != ' ') continue;
            const auto isNumber = [&](std::string_view field) { return parse(field).has_value(); };
            numbers += static_cast<std::size_t>(std::ranges::count_if(fields, isNumber));
        }
        // Commas cut every decimal number in two, which must not count for them beside a surer separator.
        if (numbers > most && !(candidate == ',' && best != ' ')) {
            most = numbers;
            best = candidate;
        }
    }
    separator_ = best;
    // Under a one-word header, 1,5 is one number and not two.
    const std::string_view top = trimmed(head_[content.front()]);
    const auto isOneNumber = [&](std::size_t index) {
        std::string line = head_[index];
        std::ranges::replace(line, ',', '.');
        return parseNumber(line).has_value();
    };
    if (best == ',' && top.find_first_of(", ") == std::string_view::npos && !parseNumber(top) &&
        std::all_of(content.begin() + 1, content.end(), isOneNumber)) {
        separator_ = ' ';
    }
}

void TableReader::findHeader(const std::vector<std::size_t>& content) {
    std::map<std::size_t, std::size_t> linesOfWidth;
    for (const std::size_t index : content) ++linesOfWidth[fieldsOf(head_[index]).size()];
    const auto commonest = std::max_element(linesOfWidth.rbegin(), linesOfWidth.rend(),
                                            [](const auto& a, const auto& b) { return a.second < b.second; });
    const std::size_t width = commonest->first;

    const auto isValue = [&](std::string_view field) {
        return parse(field) || (!field.empty() && isMissing(field));
    };
    const auto firstData = std::ranges::find_if(content, [&](std::size_t index) {
        const std::vector<std::string_view> fields = fieldsOf(head_[index]);
        // Na is more likely sodium than a missing value, unless it stands alone.
        const auto isNumber = [&](std::string_view field) { return parse(field).has_value(); };
        return std::ranges::all_of(fields, isValue) ||
               (fields.size() == width && std::ranges::any_of(fields, isNumber));
    });
    if (firstData == content.end()) fail("it holds no rows of numbers");
    firstRow_ = *firstData;

    names_.resize(width);
    // The header is the line above the data, or failing that a comment there.
    std::string_view header;
    if (firstData != content.begin()) {
        header = head_[*(firstData - 1)];
    } else if (firstRow_ > 0 && trimmed(head_[firstRow_ - 1]).starts_with('#')) {
        constexpr std::string_view plumedMark = "#! FIELDS";
        header = trimmed(head_[firstRow_ - 1]);
        header.remove_prefix(header.starts_with(plumedMark) ? plumedMark.size() : 1);
    }
    const std::vector<std::string_view> names = fieldsOf(header);
    if (names.size() == width) names_.assign(names.begin(), names.end());
}

std::vector<double> TableReader::preview(std::size_t column) const {
    std::vector<double> numbers;
    for (std::size_t index = firstRow_; index < head_.size(); ++index) {
        const std::vector<std::string_view> fields = fieldsOf(head_[index]);
        if (isComment(head_[index]) || column >= fields.size()) continue;
        if (const std::optional<double> value = parse(fields[column])) numbers.push_back(*value);
    }
    return numbers;
}

bool TableReader::nextRow() {
    while (true) {
        if (lineNumber_ < head_.size()) {
            line_ = head_[lineNumber_];
        } else if (!lines_.next(line_)) {
            return false;
        }
        ++lineNumber_;
        const std::string_view content = trimmed(line_);
        // In a table of one column, an empty line is how a missing value looks.
        if (names_.size() == 1 && isMissing(content)) {
            fields_.assign(1, content);
            return true;
        }
        if (content.empty() || isComment(content)) continue;
        splitFields(line_, separator_, fields_);
        if (fields_.size() == names_.size()) return true;
        failOnRow(
            fmt::format("it has {} fields, where the other rows have {}", fields_.size(), names_.size()));
    }
}

std::optional<double> TableReader::number(std::size_t column) const {
    if (isMissing(fields_[column])) return std::nullopt;
    const std::optional<double> value = parse(fields_[column]);
    if (!value)
        failOnRow(
            fmt::format("{} in column {} is not a finite number", inQuotes(fields_[column]), column + 1));
    return value;
}

std::vector<std::string_view> TableReader::fieldsOf(std::string_view line) const {
    std::vector<std::string_view> fields;
    splitFields(line, separator_, fields);
    return fields;
}

std::optional<double> TableReader::parse(std::string_view field) const {
    std::optional<double> value = parseNumber(field);
    if (!value && separator_ != ',' && field.find(',') != std::string_view::npos) {
        std::string pointed(field);
        std::ranges::replace(pointed, ',', '.');
        value = parseNumber(pointed);
    }
    return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace driftlab
