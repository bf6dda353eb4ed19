#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The names of a table's columns. Each function gives `width` names, or none.
namespace driftlab {

/// From a line above the data. `endsEmpty` says that the rows end in a separator.
std::vector<std::string> namesInLine(std::string_view line, char separator, std::size_t width,
                                     bool endsEmpty = false);

/// From the comments above the data: PLUMED's FIELDS, Grace's labels and legends, or the last of them.
std::vector<std::string> namesInComments(std::span<const std::string> lines, char separator,
                                         std::size_t width);

/// How many different ones there are, not counting units such as (s) and mm.
std::size_t tellingNames(const std::vector<std::string>& names);

}  // namespace driftlab
