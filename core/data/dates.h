#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace driftlab {

inline constexpr double secondsInDay = 86400;

/// A moment as it was written, in seconds from the start of 1970, or from midnight if it has no date.
struct Stamp {
    /// Read with the day, the month or the year first. 01/02/03 has three, of which one that is no date is
    /// NaN, and most spellings give the same thrice.
    std::array<double, 3> readings;
    bool hasDate;
    bool hasTime;
};

/// Reads 2024-01-31, 31.01.2024, 1/31/24, 31 Jan 2024, 20240131, 2024-01, 2024Q1 and their like, with or
/// without a time of day and a zone, or a time alone.
std::optional<Stamp> stampIn(std::string_view text);

bool isWeekend(double seconds);
/// The same moment on a clock that stands still through Saturdays and Sundays.
double withoutWeekends(double seconds);

}  // namespace driftlab
