#include "core/data/dates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include "core/base/text.h"

namespace driftlab {
namespace {

constexpr auto monthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto dayNames = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
constexpr auto fillers = std::to_array<std::string_view>({"t", "m", "st", "nd", "rd", "th", "of", "at"});

/// From 1, or 0 if `word` is not the start of one of `names`.
int indexOfName(std::span<const std::string_view> names, std::string_view word) {
    const auto found =
        std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
    return word.size() >= 3 && found != names.end() ? static_cast<int>(found - names.begin()) + 1 : 0;
}

struct Numeral {
    std::int64_t value = 0;
    std::size_t digits = 0;
};

double startOfDay(Numeral year, std::int64_t month, std::int64_t day) {
    namespace chrono = std::chrono;
    if ((year.digits != 2 && year.digits != 4) || month > 12 || day > 31) return NAN;
    // POSIX's rule for a year of two digits.
    if (year.digits == 2) year.value += year.value < 69 ? 2000 : 1900;
    const chrono::year_month_day date{chrono::year(static_cast<int>(year.value)),
                                      chrono::month(static_cast<unsigned>(month)),
                                      chrono::day(static_cast<unsigned>(day))};
    return date.ok() ? secondsInDay * static_cast<double>(chrono::sys_days(date).time_since_epoch().count())
                     : NAN;
}

/// Takes a text apart into the numbers of a date, a named month, and a time of day.
class StampScanner {
public:
    explicit StampScanner(std::string_view text) : rest_(text) {}

    std::optional<Stamp> scan() {
        while (!rest_.empty()) {
            if (!(isAtDigit() ? takeNumber() : (isAtLetter() ? takeWord() : takeMark()))) return std::nullopt;
        }
        const bool hasDate = count_ > 0 || month_ > 0;
        if (!hasDate && !time_) return std::nullopt;
        Stamp stamp{hasDate ? days() : std::array<double, 3>{}, hasDate, time_.has_value()};
        for (double& reading : stamp.readings)
            reading += time_.value_or(0) - zone_ + wholeDays_ * secondsInDay;
        const bool isPossible =
            std::ranges::any_of(stamp.readings, [](double time) { return !std::isnan(time); });
        return isPossible ? std::optional(stamp) : std::nullopt;
    }

private:
    [[nodiscard]] bool isAtDigit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }
    [[nodiscard]] bool isAtLetter() const {
        return !rest_.empty() &&
               ((rest_[0] >= 'a' && rest_[0] <= 'z') || (rest_[0] >= 'A' && rest_[0] <= 'Z'));
    }
    bool skip(char c) {
        const bool there = rest_.starts_with(c);
        if (there) rest_.remove_prefix(1);
        return there;
    }

    Numeral numeral() {
        Numeral found;
        for (; isAtDigit() && found.digits < 15; rest_.remove_prefix(1), ++found.digits)
            found.value = 10 * found.value + (rest_[0] - '0');
        return found;
    }

    bool takeNumber() {
        Numeral number = numeral();
        if (skip(':')) return takeTime(number);
        if (std::exchange(beforeQuarter_, false)) {
            month_ = 3 * std::min<std::int64_t>(number.value, 5) - 2;
            return number.value > 0;
        }
        if (count_ == 0 && number.digits >= 10 && number.digits % 2 == 0) {
            std::int64_t full = number.value;
            for (std::size_t digits = number.digits; digits < 14; digits += 2) full *= 100;
            if (!setCompactTime(full % 1'000'000)) return false;
            number = {full / 1'000'000, 8};
        } else if (count_ == 1 && numbers_[0].digits == 8 && number.digits == 6) {
            return setCompactTime(number.value);
        }
        if (count_ == numbers_.size()) return false;
        numbers_.at(count_++) = number;
        return true;
    }

    bool setCompactTime(std::int64_t digits) {
        const std::int64_t hours = digits / 10'000;
        const std::int64_t minutes = digits / 100 % 100;
        time_ = static_cast<double>(3600 * hours + 60 * minutes + digits % 100);
        return hours < 24 && minutes < 60 && digits % 100 < 60;
    }

    bool takeTime(Numeral first) {
        const Numeral second = numeral();
        if (time_ || second.digits == 0 || second.value > 59) return false;
        double time = 60 * static_cast<double>(first.value) + static_cast<double>(second.value);
        const bool hasSeconds = skip(':');
        if (hasSeconds) time = 60 * time + static_cast<double>(numeral().value);
        const bool hasFraction = skip('.') || (hasSeconds && (skip(',') || skip(':')));
        if (hasFraction) {
            const Numeral fraction = numeral();
            time +=
                static_cast<double>(fraction.value) / std::pow(10.0, static_cast<double>(fraction.digits));
        }
        // 10:30 is hours and minutes, and 10:30.5 is minutes and seconds.
        time_ = hasSeconds || hasFraction ? time : 60 * time;
        return true;
    }

    bool takeWord() {
        const std::string_view start = rest_;
        while (isAtLetter()) rest_.remove_prefix(1);
        const std::string word = lowercase(start.substr(0, start.size() - rest_.size()));
        if (std::ranges::count(fillers, word) > 0 || indexOfName(dayNames, word) > 0) return true;
        if (const int month = indexOfName(monthNames, word); month > 0)
            return std::exchange(month_, month) == 0;
        // pandas writes a duration as 3 days 04:05:06.
        if ((word == "day" || word == "days") && count_ == 1) {
            wholeDays_ = static_cast<double>(numbers_.at(--count_).value);
            return true;
        }
        if (word == "q") return beforeQuarter_ = true;
        if (time_ && (word == "am" || word == "pm"))
            time_ = std::fmod(*time_, secondsInDay / 2) + (word == "pm" ? secondsInDay / 2 : 0);
        // Any other short word after a time names its zone.
        return time_ && word.size() <= 4;
    }

    bool takeMark() {
        for (const std::string_view sign : {"年", "月", "日"}) {
            if (!rest_.starts_with(sign)) continue;
            rest_.remove_prefix(sign.size());
            return count_ > 0;
        }
        const char mark = rest_[0];
        rest_.remove_prefix(1);
        if (time_ && (mark == '+' || mark == '-') && count_ > 0) {
            const Numeral hours = numeral();
            const std::int64_t minutes = hours.digits > 2
                                             ? hours.value / 100 * 60 + hours.value % 100
                                             : 60 * hours.value + (skip(':') ? numeral().value : 0);
            zone_ = (mark == '+' ? 60 : -60) * static_cast<double>(minutes);
            return hours.digits > 0;
        }
        if (count_ == 1 && firstMark_ == 0) firstMark_ = mark;
        return (count_ > 0 || month_ > 0 || mark == ' ' || mark == ',') &&
               std::string_view(" -/.,_").find(mark) != std::string_view::npos;
    }

    [[nodiscard]] std::array<double, 3> days() const {
        const auto& [a, b, c] = numbers_;
        const double day = onlyDay();
        if (month_ > 0 || count_ < 3 || a.digits > 2 || firstMark_ == ' ' || firstMark_ == ',')
            return {day, day, day};
        return {day, firstMark_ == '.' ? day : startOfDay(c, a.value, b.value),
                c.digits == 4 ? day : startOfDay(a, b.value, c.value)};
    }

    [[nodiscard]] double onlyDay() const {
        const auto& [a, b, c] = numbers_;
        if (month_ > 0 && count_ == 2)
            return a.digits == 4 ? startOfDay(a, month_, b.value) : startOfDay(b, month_, a.value);
        if (month_ > 0) return count_ == 1 ? startOfDay(a, month_, 1) : NAN;
        if (count_ == 1 && a.digits == 8)
            return startOfDay({a.value / 10'000, 4}, a.value / 100 % 100, a.value % 100);
        if (count_ == 1) return a.digits == 6 ? startOfDay({a.value / 100, 4}, a.value % 100, 1) : NAN;
        // Numbers between blanks or commas are not a date, and nor is a decimal number.
        if (firstMark_ == ' ' || firstMark_ == ',' || (count_ == 2 && firstMark_ == '.')) return NAN;
        if (count_ == 3)
            return a.digits == 4 ? startOfDay(a, b.value, c.value) : startOfDay(c, b.value, a.value);
        if (a.digits == 4 && b.digits == 3)
            return b.value > 366 ? NAN
                                 : startOfDay(a, 1, 1) + secondsInDay * static_cast<double>(b.value - 1);
        if (a.digits == 4) return startOfDay(a, b.value, 1);
        return b.digits == 4 ? startOfDay(b, a.value, 1) : NAN;
    }

    std::string_view rest_;
    std::array<Numeral, 3> numbers_{};
    std::size_t count_ = 0;
    std::int64_t month_ = 0;
    char firstMark_ = 0;
    bool beforeQuarter_ = false;
    std::optional<double> time_;
    double zone_ = 0;
    double wholeDays_ = 0;
};

/// The whole weeks since Monday 29 December 1969, and the days into the next.
std::pair<double, double> weeksAndDays(double seconds) {
    const double days = seconds / secondsInDay + 3;
    const double weeks = std::floor(days / 7);
    return {weeks, days - 7 * weeks};
}

}  // namespace

std::optional<Stamp> stampIn(std::string_view text) {
    return StampScanner(text).scan();
}

bool isWeekend(double seconds) {
    return weeksAndDays(seconds).second >= 5;
}

double withoutWeekends(double seconds) {
    const auto [weeks, days] = weeksAndDays(seconds);
    return secondsInDay * (5 * weeks + std::min(days, 5.0));
}

}  // namespace driftlab
