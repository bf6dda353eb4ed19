#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace driftlab {

/// Text as one of the numbers that a value is remembered by.
inline double fingerprint(const std::string& text) {
    return static_cast<double>(std::hash<std::string>()(text) >> 11U);
}

/// Remembers one value for as long as it is asked for from the same immutable sources and the same numbers.
template <class T>
class Memo {
public:
    /// The sources are held weakly: they are not kept alive, and a new one is never taken for an old one.
    using Source = std::weak_ptr<const void>;

    template <class Make>
    T& get(std::initializer_list<Source> sources, std::initializer_list<double> numbers, Make make) {
        const auto same = [](const Source& a, const Source& b) {
            return !a.owner_before(b) && !b.owner_before(a);
        };
        if (!value_ || !std::ranges::equal(sources, sources_, same) ||
            !std::ranges::equal(numbers, numbers_)) {
            value_ = make();
            sources_ = sources;
            numbers_ = numbers;
        }
        return *value_;
    }

private:
    std::vector<Source> sources_;
    std::vector<double> numbers_;
    std::optional<T> value_;
};

}  // namespace driftlab
