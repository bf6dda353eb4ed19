#include "core/guarantees/statement.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/text.h"

namespace driftlab {

std::string labelOf(Standing standing) {
    constexpr std::array labels{"Holds", "Vacuous", "Infinite", "Does not apply", "Broken", "Contradicted"};
    return labels.at(static_cast<std::size_t>(standing));
}

std::string keyOf(Standing standing) {
    std::string key = lowercase(labelOf(standing));
    std::ranges::replace(key, ' ', '_');
    return key;
}

double Statement::constant(const std::string& name) const {
    return std::map<std::string, double>(constants.begin(), constants.end()).at(name);
}

bool Statement::assumptionsHold() const {
    return bound.value < infinity && std::ranges::all_of(conditions, &Condition::holds);
}

Standing Statement::standing() const {
    if (!(bound.value < infinity)) return Standing::Infinite;
    const bool satisfied = measured.value <= bound.value;
    if (!assumptionsHold()) return satisfied ? Standing::DoesNotApply : Standing::Broken;
    if (!satisfied) return Standing::Contradicted;
    return bound.value < trivial.value ? Standing::Holds : Standing::Vacuous;
}

std::string Statement::verdict() const {
    const auto failed = std::ranges::find(conditions, false, &Condition::holds);
    const std::string reason = failed != conditions.end() ? failed->text + "." : "";
    switch (standing()) {
        case Standing::Holds: return "It holds.";
        case Standing::Vacuous:
            return fmt::format("It is true but vacuous: the bound is above {}, {}.",
                               typesetText(trivial.value), trivial.name);
        case Standing::Infinite: return "The bound is infinite, and says nothing. " + reason;
        case Standing::DoesNotApply:
            return "It does not apply, though the inequality happens to be true. " + reason;
        case Standing::Broken: return "It does not apply, and the inequality is false. " + reason;
        default: return "Its assumptions hold, and yet the inequality is false here.";
    }
}

}  // namespace driftlab
