#include "core/numeric/rows.h"

#include <map>

namespace driftlab {

std::vector<PairsOfRow> groupByStart(const PointPairs& pairs) {
    std::vector<PairsOfRow> groups;
    std::map<double, std::size_t> groupOf;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto [entry, isNew] = groupOf.try_emplace(pairs.from(i, 0), groups.size());
        if (isNew) groups.push_back({entry->first, {}});
        groups[entry->second].indices.push_back(i);
    }
    return groups;
}

}  // namespace driftlab
