#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace driftlab {
namespace {

constexpr std::uint64_t goldenGamma = 0x9E3779B97F4A7C15;

std::uint64_t scramble(std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
    return z ^ (z >> 31U);
}

std::uint64_t absorb(std::uint64_t state, std::uint64_t word) {
    return scramble(state + goldenGamma) ^ word;
}

}  // namespace

Random::Random(std::uint64_t seed, Purpose purpose, std::uint64_t index)
    : state_(scramble(absorb(absorb(seed, static_cast<std::uint64_t>(purpose)), index))) {}

std::uint64_t Random::bits() {
    state_ += goldenGamma;
    return scramble(state_);
}

double Random::uniform() {
    return (static_cast<double>(bits() >> 12U) + 0.5) * 0x1p-52;
}

double Random::normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::uint64_t Random::geometric(double chance) {
    return static_cast<std::uint64_t>(std::min(std::log(uniform()) / std::log1p(-chance), 0x1p62));
}

void Random::shuffle(std::span<std::uint32_t> items) {
    Random local = *this;  // A copy stays in a register.
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[local.below(i)]);
    *this = local;
}

std::size_t Random::below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
}

}  // namespace driftlab
