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

/// A date may have its time of day in another column, and a year its month and day.
void TimeReader::addCompanions(const TableHead& head, const std::vector<ColumnSurvey>& surveys) {
    if (areDates_) {
        using enum ColumnSurvey::Kind;
        const std::size_t own = columns_.front();
        const auto other =
            std::ranges::find(surveys, surveys[own].kind == Dates ? TimesOfDay : Dates, &ColumnSurvey::kind);
        if (other == surveys.end() || head.rows.empty()) return;
        std::vector<std::size_t> both{own, static_cast<std::size_t>(other - surveys.begin())};
        if (other->kind == Dates) std::swap(both[0], both[1]);
        if (stampIn(head.rows[0][both[0]] + ' ' + head.rows[0][both[1]])) columns_ = both;
        return;
    }
    std::vector<std::size_t> parts;
    for (const char* name : {"year", "month", "day"}) {
        const std::optional<std::size_t> part = columnCalled(head, name);
        if (!part) break;
        parts.push_back(*part);
    }
    if (parts.size() < 2 || std::ranges::count(parts, columns_.front()) == 0) return;
    columns_ = parts;
    joint_ = '-';
    areDates_ = true;
    timing_.column = parts.size() == 2 ? "year, month" : "year, month, day";
}

void TimeReader::read(Table& table) {
    if (columns_.empty()) return;
    if (areDates_ ? readStamp(table) : readNumber(table)) {
        unreadableAtEnd_ = 0;
        unreadableBefore_ = timing_.unreadable;
        return;
    }
    times_.push_back(NAN);
    if (!monthFirst_.empty()) monthFirst_.push_back(NAN);
    const std::string_view cell = table.text(columns_.front());
    const bool isMissing = MissingMarks().matches(cell) || (!areDates_ && table.tryNumber(columns_.front()));
    if (!isMissing || unreadableAtEnd_ > 0) ++unreadableAtEnd_;
    if (!isMissing && timing_.unreadable++ == 0) timing_.firstUnreadableLine = table.line();
}

std::size_t TimeReader::dropUnreadableEnd(std::size_t most) {
    if (unreadableAtEnd_ > most || 2 * unreadableAtEnd_ > times_.size()) return 0;
    times_.resize(times_.size() - unreadableAtEnd_);
    monthFirst_.resize(std::min(monthFirst_.size(), times_.size()));
    timing_.unreadable = unreadableBefore_;
    return unreadableAtEnd_;
}

bool TimeReader::readNumber(Table& table) {
    const std::optional<double> time = table.tryNumber(columns_.front());
    if (!time || !(std::abs(*time) <= 1e100)) return false;
    times_.push_back(*time);
    return true;
}

bool TimeReader::readStamp(Table& table) {
    text_ = table.text(columns_.front());
    for (std::size_t i = 1; i < columns_.size(); ++i) (text_ += joint_) += table.text(columns_[i]);
    const std::optional<Stamp> stamp = stampIn(text_);
    if (!stamp) return false;
    double time = order_ == DateOrder::MonthFirst ? stamp->monthFirst : stamp->dayFirst;
    if (order_ != DateOrder::Either && std::isnan(time)) return false;
    if (!stamp->hasDate) {
        if (!times_.empty() && time + midnights_ < times_.back() - secondsInDay / 2)
            midnights_ += secondsInDay;
        time += midnights_;
    }
    if (!monthFirst_.empty() || (order_ == DateOrder::Either && stamp->dayFirst != stamp->monthFirst)) {
        if (monthFirst_.empty()) monthFirst_ = times_;
        monthFirst_.push_back(stamp->monthFirst);
    }
    times_.push_back(time);
    return true;
}

void TimeReader::reorder(const std::vector<std::size_t>& rows) {
    for (std::vector<double>* times : {&times_, &monthFirst_}) {
        const std::vector<double> before = *times;
        for (std::size_t i = 0; i < before.size(); ++i) (*times)[i] = before[rows[i]];
    }
}

/// A spreadsheet's days, or Unix's seconds or thousandths of one.
void TimeReader::recogniseCountedDates() {
    const auto allWithin = [&](Interval range) {
        return std::ranges::all_of(times_,
                                   [&](double time) { return std::isnan(time) || range.contains(time); });
    };
    const bool isDate = nameHasWord(timing_.column, {"date", "datum", "fecha", "datetime"});
    const bool isStamp = isDate || nameHasWord(timing_.column, {"timestamp", "epoch", "unix"});
    const bool areDays = isDate && allWithin({1e4, 8e4});
    const bool areSeconds = isStamp && allWithin({1e8, 4e9});
    areDates_ = areDays || areSeconds || (isStamp && allWithin({1e11, 4e12}));
    if (!areDates_ || areSeconds) return;
    for (double& time : times_) time = areDays ? (time - spreadsheetDaysTo1970) * secondsInDay : time / 1000;
}

Timing TimeReader::timingOf(std::vector<double> times, const std::vector<bool>& cuts) const {
    Timing timing = timing_;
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
    if (monthFirst_.empty()) return timingOf(std::move(times_), cuts);

    const auto impossible = [](const std::vector<double>& times) {
        return static_cast<std::size_t>(
            std::ranges::count_if(times, [](double time) { return std::isnan(time); }));
    };
    const std::array misread{impossible(times_), impossible(monthFirst_)};
    const std::array readings{timingOf(std::move(times_), cuts), timingOf(std::move(monthFirst_), cuts)};
    const bool monthFirst = std::pair(misread[1], readings[1].sampling.faults()) <
                            std::pair(misread[0], readings[0].sampling.faults());
    Timing timing = readings.at(monthFirst ? 1 : 0);
    timing.reading +=
        fmt::format("{}{} first", timing.reading.empty() ? "" : ", ", monthFirst ? "month" : "day");
    return timing;
}

}  // namespace driftlab
