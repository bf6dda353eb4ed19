#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/table.h"

namespace driftlab {

/// What a column seems to hold, by its name and its first rows.
struct ColumnSurvey {
    enum class Kind { Words, Numbers, Dates, TimesOfDay };

    std::string key;  ///< What `columnCalled` finds it by: its name if that is its own, or else its number.
    std::string label;
    Kind kind = Kind::Words;
    /// How likely it is to be the table's clock, and 0 if it is not one.
    double clockRank = 0;
    bool namesPaths = false;  ///< Whether it says which of several paths a row belongs to.
    bool plausible = false;   ///< Whether it looks like a measured series.
};

std::vector<ColumnSurvey> surveyColumns(const TableHead& head);

/// By its name in any letter case, with or without its unit, or by its number from 1.
std::optional<std::size_t> columnCalled(const TableHead& head, std::string_view wanted);
/// The same, but it throws an InputError for `field` that lists the columns.
std::size_t requireColumn(const TableHead& head, std::string_view wanted, const std::string& field);
/// The one column that looks like a series. Throws such an error if that is not clear.
std::size_t obviousColumn(const TableHead& head);

bool hasNameOfClock(std::string_view name);
/// Whether one of the words in a column's name, in lower case, is among `words`.
bool nameHasWord(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace driftlab
