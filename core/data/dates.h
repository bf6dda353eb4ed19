#pragma once

#include <optional>
#include <string_view>

namespace driftlab {

inline constexpr double secondsInDay = 86400;

/// A moment as it was written, in seconds from the start of 1970, or from midnight if it has no date.
struct Stamp {
    /// The two readings of 01/02/2024. One that is no date is NaN, and other spellings have only one reading.
    double dayFirst;
    double monthFirst;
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
