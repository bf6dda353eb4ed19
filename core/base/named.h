#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/text.h"

namespace driftlab {

template <class Item>
std::vector<std::string> namesOf(std::span<const Item> items) {
    std::vector<std::string> names;
    for (const Item& item : items) names.emplace_back(item.name);
    return names;
}

/// The item with that `name`. Throws an InputError for `field` that lists the names.
template <class Item>
const Item& findNamed(std::span<const Item> items, std::string_view name, const std::string& field) {
    for (const Item& item : items) {
        if (item.name == name) return item;
    }
    throw InputError(field, "There is no " + field + " " + inQuotes(name) +
                                ". Choose from: " + joined(namesOf(items)) + ".");
}

}  // namespace driftlab
