#pragma once

#include <cstddef>
#include <cstdint>

namespace driftlab {

/// What a random stream is for. The values are part of every seeded result, so they never change.
enum class Purpose : std::uint64_t {
    Start = 1,
    Noise = 2,
    Labels = 3,
    Contrast = 4,
    Weights = 5,
    Shuffle = 6,
    Release = 7,
    RollOut = 8,
    Signs = 9
};

/// A SplitMix64 stream keyed by seed, purpose and index, so that no result depends on which thread drew it.
/// The distributions are our own, because those of <random> differ between standard libraries.
class Random {
public:
    Random(std::uint64_t seed, Purpose purpose, std::uint64_t index = 0);

    std::uint64_t bits();
    /// On the open interval (0, 1).
    double uniform();
    double normal();
    /// One of 0, …, count − 1.
    std::size_t below(std::size_t count);

private:
    std::uint64_t state_;
};

}  // namespace driftlab
