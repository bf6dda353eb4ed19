#include "core/data/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <cwctype>
#include <functional>

#include "core/base/error.h"
#include "core/base/points.h"
#include "core/base/text.h"
#include "core/data/dates.h"
#include "core/data/path_column.h"

namespace driftlab {
namespace {

using Kind = ColumnSurvey::Kind;

constexpr std::size_t mostOffered = 20;

std::string folded(std::string_view name) {
    static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    std::u32string letters = decodeUtf8(lowercase(trimmed(name)));
    for (char32_t& letter : letters) letter = unicode != nullptr ? towlower_l(letter, unicode) : letter;
    return encodeUtf8(letters);
}

std::string withoutUnit(std::string_view name) {
    return folded(name.substr(0, name.find_first_of("([")));
}

/// How a column's first numbers move from one row to the next.
struct Course {
    double rises = 0;
    double falls = 0;
    double stays = 0;
    double evenMoves = 0;  ///< Those within half of the median move.

    explicit Course(const std::vector<double>& values) {
        std::vector<double> moves;
        for (std::size_t i = 1; i < values.size(); ++i) {
            const double move = values[i] - values[i - 1];
            ++(move > 0 ? rises : (move < 0 ? falls : stays));
            if (move != 0) moves.push_back(move);
        }
        if (moves.empty()) return;
        std::ranges::sort(moves);
        const double usual = moves[moves.size() / 2];
        for (const double move : moves) evenMoves += std::abs(move / usual - 1) < 0.5 ? 1 : 0;
    }

    [[nodiscard]] double all() const { return rises + falls + stays; }
    [[nodiscard]] bool isMonotonic() const { return rises == 0 || falls == 0; }
    /// A clock may start again with each path.
    [[nodiscard]] bool isNearlyMonotonic() const {
        return std::min(rises, falls) <= 0.34 * (rises + falls) &&
               (isMonotonic() || evenMoves > 0.6 * (rises + falls) || std::min(rises, falls) < 0.1 * all());
    }
    [[nodiscard]] bool isRegular() const {
        return all() >= 2 && evenMoves >= 0.9 * (rises + falls) && std::min(rises, falls) <= 0.1 * all() &&
               stays < 0.95 * all();
    }
};

/// 20240131, and not a count that happens to have eight digits.
bool areCompactDates(const TableHead& head, std::size_t column) {
    return head.rows.size() > 12 && std::ranges::all_of(head.rows, [&](const auto& row) {
               const std::string& cell = row[column];
               return (cell.starts_with("18") || cell.starts_with("19") || cell.starts_with("20")) &&
                      cell.find_first_not_of("0123456789") == std::string::npos && stampIn(cell);
           });
}

ColumnSurvey surveyOf(const TableHead& head, std::size_t c) {
    const Column& column = head.columns[c];
    std::vector<double> numbers;
    std::size_t dates = 0;
    std::size_t times = 0;
    std::size_t words = 0;
    for (const MissingMarks missing; const std::vector<std::string>& row : head.rows) {
        if (missing.matches(row[c])) continue;
        if (const std::optional<double> number = numberIn(row[c], column.decimal)) {
            numbers.push_back(*number);
        } else {
            const std::optional<Stamp> stamp = stampIn(row[c]);
            ++(!stamp ? words : (stamp->hasDate ? dates : times));
        }
    }
    ColumnSurvey survey{std::to_string(c + 1),
                        column.name.empty() ? fmt::format("column {}", c + 1) : printable(column.name, 40)};
    const Course course(numbers);
    if (dates + times > numbers.size() + words || (course.isNearlyMonotonic() && areCompactDates(head, c))) {
        survey.kind = times > dates ? Kind::TimesOfDay : Kind::Dates;
        survey.clockRank = survey.kind == Kind::Dates ? 6 : 5;
        return survey;
    }
    // A mark of the user's own may stand for most of the values.
    if (4 * numbers.size() >= words) survey.kind = Kind::Numbers;
    const std::string name = folded(column.name);
    if (survey.kind == Kind::Words || name == "path") return survey;

    // Of several clocks, the one that moves one way most often is the finest.
    const double steadiness = std::abs(course.rises - course.falls) / (course.all() + 1);
    const bool isNamedClock = hasNameOfClock(name) && course.isNearlyMonotonic() && !numbers.empty();
    if (isNamedClock) {
        survey.clockRank = (nameHasWord(name, {"index", "frame", "step"}) ? 3 : 4) + steadiness -
                           (course.isMonotonic() ? 0 : 0.5);
    } else if (course.isRegular()) {
        survey.clockRank = 2 + steadiness;
    } else if (course.isMonotonic() && course.rises + course.falls >= 20 && (c == 0 || name.empty())) {
        survey.clockRank = 1;
    }
    // A column that starts late is empty in the first rows.
    survey.plausible = numbers.size() < 2 ? !name.empty() && head.rows.size() == Table::headRows
                                          : survey.clockRank == 0 && !course.isMonotonic();
    return survey;
}

[[noreturn]] void offerColumns(const TableHead& head, const std::string& field, const std::string& problem) {
    std::vector<std::string> offers;
    for (std::size_t c = 0; c < std::min(head.columns.size(), mostOffered); ++c) {
        const std::string& name = head.columns[c].name;
        offers.push_back(std::to_string(c + 1) + (name.empty() ? "" : " (" + printable(name, 40) + ")"));
    }
    if (head.columns.size() > mostOffered)
        offers.push_back(fmt::format("and so on to {}", head.columns.size()));
    throw InputError(field, fmt::format("{}. Choose a column from: {}.", problem, joined(offers)));
}

}  // namespace

bool nameHasWord(std::string_view name, std::initializer_list<std::string_view> words) {
    std::string letters = lowercase(name);
    std::ranges::replace_if(
        letters, [](char c) { return c >= 0 && (c < 'a' || c > 'z'); }, ' ');
    return std::ranges::any_of(split(letters, ' '),
                               [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
}

bool hasNameOfClock(std::string_view name) {
    return nameHasWord(
        name, {"t",       "time",  "times", "timestamp", "date", "datetime", "year",  "years", "month",
               "day",     "days",  "hour",  "minute",    "age",  "step",     "frame", "sec",   "secs",
               "seconds", "epoch", "index", "elapsed",   "zeit", "datum",    "temps", "fecha"});
}

std::vector<ColumnSurvey> surveyColumns(const TableHead& head) {
    std::vector<ColumnSurvey> surveys;
    if (head.columns.empty()) return surveys;
    for (std::size_t c = 0; c < head.columns.size(); ++c) {
        surveys.push_back(surveyOf(head, c));
        const std::string& name = head.columns[c].name;
        if (!name.empty() && !parseNumber(name) && std::ranges::count(head.columns, name, &Column::name) == 1)
            surveys.back().key = name;
    }
    if (const std::optional<std::size_t> paths = likelyPathColumn(head, surveys)) {
        surveys[*paths].namesPaths = true;
        surveys[*paths].plausible = false;
        surveys[*paths].clockRank = 0;
    }
    return surveys;
}

std::optional<std::size_t> columnCalled(const TableHead& head, std::string_view wanted) {
    wanted = trimmed(wanted);
    if (wanted.empty()) return std::nullopt;
    const std::string loose = folded(wanted);
    const std::array<std::function<bool(const Column&)>, 4> tests{
        [&](const Column& column) { return column.name == wanted; },
        [&](const Column& column) { return folded(column.name) == loose; },
        [&](const Column& column) { return folded(column.otherName) == loose; },
        [&](const Column& column) { return withoutUnit(column.name) == loose; },
    };
    const double number = parseNumber(wanted).value_or(0);
    // pandas heads its columns 0, 1, 2, and a small number still counts from 1.
    if (number >= 1 && number <= static_cast<double>(head.columns.size()) && number == std::floor(number))
        return static_cast<std::size_t>(number) - 1;
    for (const auto& test : tests) {
        if (const auto found = std::ranges::find_if(head.columns, test); found != head.columns.end())
            return static_cast<std::size_t>(found - head.columns.begin());
    }
    return std::nullopt;
}

std::size_t requireColumn(const TableHead& head, std::string_view wanted, const std::string& field) {
    const std::optional<std::size_t> found = columnCalled(head, wanted);
    if (!found) offerColumns(head, field, "The file has no column " + inQuotes(wanted));
    const std::string& name = head.columns[*found].name;
    if (!parseNumber(wanted) && std::ranges::count(head.columns, name, &Column::name) > 1 &&
        folded(name) == folded(wanted))
        offerColumns(head, field, "Several columns are named " + inQuotes(name) + ", so a number is needed");
    return *found;
}

std::size_t obviousColumn(const TableHead& head) {
    const std::vector<ColumnSurvey> surveys = surveyColumns(head);
    const auto where = [&](auto test) {
        return indicesWhere(surveys.size(), [&](std::size_t c) { return test(surveys[c]); });
    };
    std::vector<std::size_t> found = where([](const ColumnSurvey& survey) { return survey.plausible; });
    if (found.empty())
        found = where([](const ColumnSurvey& survey) {
            return survey.kind == Kind::Numbers && survey.clockRank < 2 && !survey.namesPaths;
        });
    // Numbers that cannot be read are a likelier series than a clock, and reading them says what is wrong.
    if (found.empty())
        found = where(
            [](const ColumnSurvey& survey) { return survey.kind == Kind::Words && !survey.namesPaths; });
    if (found.empty()) found = where([](const ColumnSurvey& survey) { return survey.kind == Kind::Numbers; });
    if (found.size() != 1) offerColumns(head, "column", "It is not clear which column holds the series");
    return found.front();
}

}  // namespace driftlab
