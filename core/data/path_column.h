#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/data/columns.h"

namespace driftlab {

/// The column that says which of several paths each row belongs to, if there is one. It is known by its name,
/// or by telling apart rows that share a time.
std::optional<std::size_t> likelyPathColumn(const TableHead& head, const std::vector<ColumnSurvey>& surveys);

}  // namespace driftlab
