#include "core/numeric/rows.h"

#include <map>

namespace driftlab {

std::vector<PairsOfRow> groupByStart(const PointPairs& pairs) {
    std::vector<PairsOfRow> groups;
    std::map<State, std::size_t> groupOf;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto [entry, isNew] = groupOf.try_emplace(pairs.from.state(i), groups.size());
        if (isNew) groups.push_back({entry->first, {}});
        groups[entry->second].indices.push_back(i);
    }
    return groups;
}

}  // namespace driftlab
