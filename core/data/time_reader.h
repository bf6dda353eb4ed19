#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "core/data/columns.h"
#include "core/data/sampling.h"

namespace driftlab {

enum class DateOrder { Either, DayFirst, MonthFirst, YearFirst };

/// How a series' rows lie in time.
struct Timing {
    std::string column{};  ///< Empty if there is none, and then a step is one row.
    std::string unit{};    ///< "days", or empty for the column's own.
    Sampling sampling{.step = 1};
    std::string reading{};    ///< What was allowed for or assumed, as in "weekdays only".
    bool countsBack = false;  ///< Whether it is an age, which falls as time passes.
    std::size_t unreadable = 0;
    std::size_t firstUnreadableLine = 0;

    /// For an axis: "rows", "days", or "time".
    [[nodiscard]] std::string label() const;
    /// "0.5", or "2 days", for so many rows.
    [[nodiscard]] std::string spanText(double rows) const;
};

/// Puts a column's values in the order of `rows`. An empty column stays empty.
template <class T>
void reorder(std::vector<T>& values, const std::vector<std::size_t>& rows) {
    const std::vector<T> before = values;
    for (std::size_t i = 0; i < before.size(); ++i) values[i] = before[rows[i]];
}

/// Collects the times of a table's rows, from numbers or dates in one column or several.
class TimeReader {
public:
    /// `wanted` is auto, none, or a column. The columns that are `taken` hold the series.
    TimeReader(const TableHead& head, const std::vector<ColumnSurvey>& surveys, std::string_view wanted,
               const std::vector<std::size_t>& taken, DateOrder order);

    [[nodiscard]] bool hasColumn() const { return !columns_.empty(); }
    void read(Table& table);
    /// Forgets the last rows if no more than `most` of them hold words for a time, and says how many.
    std::size_t dropUnreadableEnd(std::size_t most);
    void reorder(const std::vector<std::size_t>& rows);

    /// `cuts` is as `Sampling::of` takes it.
    Timing finish(const std::vector<bool>& cuts) &&;

private:
    void addCompanions(const TableHead& head, const std::vector<ColumnSurvey>& surveys);
    void add(const std::array<double, 3>& times);
    bool readNumber(Table& table);
    bool readStamp(Table& table);
    void recogniseCountedDates();
    [[nodiscard]] Timing timingOf(std::vector<double> times, const std::vector<bool>& cuts) const;

    std::vector<std::size_t> columns_;
    std::vector<std::string_view> joints_{""};  ///< What follows each of those columns to spell one moment.
    bool areDates_ = false;
    DateOrder order_;
    Timing timing_;
    /// Each of a `Stamp`'s readings. The later two stay empty until they differ from the first.
    std::array<std::vector<double>, 3> readings_;
    std::size_t unreadableAtEnd_ = 0;  ///< The rows from the first such one since the last time.
    std::size_t unreadableBefore_ = 0;
    double midnights_ = 0;
    std::string text_;
};

}  // namespace driftlab
