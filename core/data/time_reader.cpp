#include "core/data/time_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/interval.h"
#include "core/base/text.h"
#include "core/data/dates.h"

namespace driftlab {
namespace {

struct TimeUnit {
    std::string_view name;
    double seconds;
};
constexpr auto timeUnits = std::to_array<TimeUnit>({{"years", 365.2425 * secondsInDay},
                                                    {"months", 365.2425 / 12 * secondsInDay},
                                                    {"days", secondsInDay},
                                                    {"hours", 3600},
                                                    {"minutes", 60},
                                                    {"seconds", 1}});

/// A spreadsheet counts days from 30 December 1899.
constexpr double spreadsheetDaysTo1970 = 25569;

bool areWeekdaysOnly(const std::vector<double>& times, double step) {
    if (step < 0.9 * secondsInDay || step > 1.5 * secondsInDay || times.size() < 10) return false;
    // Midnight in another zone may fall on the day before.
    return 50 * std::ranges::count_if(times, isWeekend) < std::ssize(times);
}

/// A year of two digits is read as one from 1969 to 2068, so a series that runs through 1968 leaps a century.
void mendCentury(std::vector<double>& times) {
    constexpr double century = 36525 * secondsInDay;
    const auto leap = std::ranges::adjacent_find(
        times, [](double a, double b) { return std::abs(std::abs(b - a) / century - 1) < 0.02; });
    if (leap == times.end()) return;
    for (double& time :
         *leap > leap[1] ? std::span(times.begin(), leap + 1) : std::span(leap + 1, times.end()))
        time -= century;
}

void expressInUnits(Timing& timing) {
    Sampling& sampling = timing.sampling;
    const TimeUnit& unit = *std::find_if(timeUnits.begin(), timeUnits.end() - 1, [&](const TimeUnit& each) {
        return sampling.step > 0.97 * each.seconds;
    });
    for (double* span : {&sampling.step, &sampling.shortStep, &sampling.longStep}) *span /= unit.seconds;
    // Months and years are not all of one length.
    if (unit.seconds > secondsInDay && std::abs(sampling.step / std::round(sampling.step) - 1) < 0.03)
        sampling.step = std::round(sampling.step);
    timing.unit = unit.name;
}

}  // namespace

std::string Timing::label() const {
    if (column.empty()) return "rows";
    if (!unit.empty()) return unit;
    const std::size_t bracket = column.find_first_of("([");
    return bracket == std::string::npos ? "time" : "time " + column.substr(bracket);
}

std::string Timing::spanText(double rows) const {
    const std::string number = roundedText(rows * sampling.step, 4);
    const std::string word = column.empty() ? "rows" : unit;
    return word.empty() ? number : number + ' ' + word.substr(0, word.size() - (number == "1" ? 1 : 0));
}

TimeReader::TimeReader(const TableHead& head, const std::vector<ColumnSurvey>& surveys,
                       std::string_view wanted, const std::vector<std::size_t>& taken, DateOrder order)
    : order_(order) {
    const std::string word = lowercase(trimmed(wanted));
    if (word == "none") return;
    const bool isChosen = word != "auto" && !word.empty();
    if (isChosen) columns_ = {requireColumn(head, wanted, "time_column")};
    double best = 0;
    for (std::size_t c = 0; c < surveys.size() && !isChosen; ++c) {
        if (surveys[c].clockRank <= best || std::ranges::count(taken, c) > 0) continue;
        best = surveys[c].clockRank;
        columns_ = {c};
    }
    if (columns_.empty()) return;
    const ColumnSurvey& survey = surveys[columns_.front()];
    if (survey.kind == ColumnSurvey::Kind::Words)
        throw InputError("time_column", inQuotes(survey.label) +
                                            " holds neither numbers nor dates that can be read. Write dates "
                                            "as in 2024-01-31, or choose no time column.");
    timing_.column = survey.label;
    timing_.countsBack =
        nameHasWord(survey.label, {"bp", "b2k", "ago"}) ||
        (nameHasWord(survey.label, {"age"}) && nameHasWord(survey.label, {"ka", "kyr", "ma", "b", "k"}));
    areDates_ = survey.kind != ColumnSurvey::Kind::Numbers;
    addCompanions(head, surveys);
}

/// A date may have its time of day in other columns, and a year its month and day.
void TimeReader::addCompanions(const TableHead& head, const std::vector<ColumnSurvey>& surveys) {
    using enum ColumnSurvey::Kind;
    const std::size_t own = columns_.front();
    const auto ofKind = [&](ColumnSurvey::Kind kind) {
        const auto found = surveys[own].kind == kind ? surveys.begin() + static_cast<std::ptrdiff_t>(own)
                                                     : std::ranges::find(surveys, kind, &ColumnSurvey::kind);
        return found == surveys.end() ? std::nullopt : std::optional<std::size_t>(found - surveys.begin());
    };
    std::vector<std::size_t> parts;
    std::vector<std::string_view> joints;
    const auto take = [&](std::optional<std::size_t> part, std::string_view before) {
        if (!part) return false;
        if (!joints.empty()) joints.back() = before;
        parts.push_back(*part);
        joints.emplace_back("");
        return true;
    };
    const auto called = [&](const char* name) { return columnCalled(head, name); };
    const bool hasDay =
        areDates_ ? take(ofKind(Dates), "")
                  : take(called("year"), "") && take(called("month"), "-") && take(called("day"), "-");
    if (hasDay && !take(ofKind(TimesOfDay), " ") && take(called("hour"), " ") && !take(called("minute"), ":"))
        joints.back() = ":00";
    if (parts.size() < 2 || std::ranges::count(parts, own) == 0 || head.rows.empty()) return;

    std::string first;
    for (std::size_t i = 0; i < parts.size(); ++i) (first += head.rows[0][parts[i]]) += joints[i];
    if (!stampIn(first)) return;
    if (!areDates_) timing_.column = surveys[parts.front()].label + " to " + surveys[parts.back()].label;
    columns_ = parts;
    joints_ = joints;
    areDates_ = true;
}

void TimeReader::add(const std::array<double, 3>& times) {
    for (std::size_t r = 1; r < readings_.size(); ++r) {
        const bool agrees = times.at(r) == times[0] || (std::isnan(times.at(r)) && std::isnan(times[0]));
        if (agrees && readings_.at(r).empty()) continue;
        if (readings_.at(r).empty()) readings_.at(r) = readings_[0];
        readings_.at(r).push_back(times.at(r));
    }
    readings_[0].push_back(times[0]);
}

void TimeReader::read(Table& table) {
    if (columns_.empty()) return;
    if (areDates_ ? readStamp(table) : readNumber(table)) {
        unreadableAtEnd_ = 0;
        unreadableBefore_ = timing_.unreadable;
        return;
    }
    add({NAN, NAN, NAN});
    const std::string_view cell = table.text(columns_.front());
    const bool isMissing = MissingMarks().matches(cell) || (!areDates_ && table.tryNumber(columns_.front()));
    if (!isMissing || unreadableAtEnd_ > 0) ++unreadableAtEnd_;
    if (!isMissing && timing_.unreadable++ == 0) timing_.firstUnreadableLine = table.line();
}

std::size_t TimeReader::dropUnreadableEnd(std::size_t most) {
    if (unreadableAtEnd_ > most || 2 * unreadableAtEnd_ > readings_[0].size()) return 0;
    const std::size_t kept = readings_[0].size() - unreadableAtEnd_;
    for (std::vector<double>& times : readings_) times.resize(std::min(times.size(), kept));
    timing_.unreadable = unreadableBefore_;
    return unreadableAtEnd_;
}

bool TimeReader::readNumber(Table& table) {
    const std::optional<double> time = table.tryNumber(columns_.front());
    if (!time || !(std::abs(*time) <= 1e100)) return false;
    readings_[0].push_back(*time);
    return true;
}

bool TimeReader::readStamp(Table& table) {
    text_.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) (text_ += table.text(columns_[i])) += joints_[i];
    std::optional<Stamp> stamp = stampIn(text_);
    if (!stamp) return false;
    std::array<double, 3>& times = stamp->readings;
    if (order_ != DateOrder::Either) times.fill(double{times.at(static_cast<std::size_t>(order_) - 1)});
    if (order_ != DateOrder::Either && std::isnan(times[0])) return false;
    if (!stamp->hasDate) {
        if (!readings_[0].empty() && times[0] + midnights_ < readings_[0].back() - secondsInDay / 2)
            midnights_ += secondsInDay;
        times.fill(times[0] + midnights_);
    }
    add(times);
    return true;
}

void TimeReader::reorder(const std::vector<std::size_t>& rows) {
    for (std::vector<double>& times : readings_) driftlab::reorder(times, rows);
}

/// A spreadsheet's days, or Unix's seconds or thousandths of one.
void TimeReader::recogniseCountedDates() {
    const auto allWithin = [&](Interval range) {
        return std::ranges::all_of(readings_[0],
                                   [&](double time) { return std::isnan(time) || range.contains(time); });
    };
    const bool isDate = nameHasWord(timing_.column, {"date", "datum", "fecha", "datetime"});
    const bool isStamp = isDate || nameHasWord(timing_.column, {"timestamp", "epoch", "unix"});
    const bool areDays = isDate && allWithin({1e4, 8e4});
    const bool areSeconds = isStamp && allWithin({1e8, 4e9});
    areDates_ = areDays || areSeconds || (isStamp && allWithin({1e11, 4e12}));
    if (!areDates_ || areSeconds) return;
    for (double& time : readings_[0])
        time = areDays ? (time - spreadsheetDaysTo1970) * secondsInDay : time / 1000;
}

Timing TimeReader::timingOf(std::vector<double> times, const std::vector<bool>& cuts) const {
    Timing timing = timing_;
    if (areDates_) mendCentury(times);
    timing.sampling = Sampling::of(times, cuts);
    if (!areDates_ || timing.sampling.step == 0) return timing;
    if (areWeekdaysOnly(times, timing.sampling.step)) {
        for (double& time : times) time = withoutWeekends(time);
        timing.sampling = Sampling::of(times, cuts);
        timing.reading = "weekdays only";
    }
    expressInUnits(timing);
    return timing;
}

Timing TimeReader::finish(const std::vector<bool>& cuts) && {
    if (columns_.empty()) return {};
    if (!areDates_) recogniseCountedDates();
    if (readings_[1].empty() && readings_[2].empty()) return timingOf(std::move(readings_[0]), cuts);

    Timing best;
    std::pair<std::ptrdiff_t, std::size_t> fewest{PTRDIFF_MAX, 0};
    for (std::size_t r = 0; r < readings_.size(); ++r) {
        if (readings_.at(r).empty()) continue;
        const auto impossible =
            std::ranges::count_if(readings_.at(r), [](double time) { return std::isnan(time); });
        Timing timing = timingOf(std::move(readings_.at(r)), cuts);
        if (std::pair(impossible, timing.sampling.faults()) >= fewest) continue;
        fewest = {impossible, timing.sampling.faults()};
        best = std::move(timing);
        best.reading += fmt::format("{}{} first", best.reading.empty() ? "" : ", ",
                                    std::array{"day", "month", "year"}.at(r));
    }
    return best;
}

}  // namespace driftlab
