#include "core/learn/features.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace driftlab {
namespace {

constexpr std::size_t chunk = 4096;

/// Nearly z up to five deviations, and logarithmic beyond, so that an outlier cannot dominate a batch.
float softened(double z) {
    constexpr float knee = 5;
    // asinh, without the library's care for tiny arguments, which takes most of its time.
    const float size = static_cast<float>(std::abs(z)) / knee;
    return std::copysign(knee * std::log(size + std::sqrt(size * size + 1)), static_cast<float>(z));
}

/// Writes the d features of each point to every 2d-th place of `features`.
void encode(const Points& points, const Geometry& geometry, std::span<float> features) {
    const std::size_t d = points.dimension();
    for (std::size_t first = 0; first < points.size(); first += chunk) {
        Points held(std::min(chunk, points.size() - first), d);
        for (std::size_t k = 0; k < d; ++k) {
            const Interval box = featureBox(geometry, k);
            for (std::size_t i = 0; i < held.size(); ++i) held(i, k) = box.clamp(points(first + i, k));
        }
        held = geometry.states.whiten(std::move(held));
        for (std::size_t k = 0; k < d; ++k) {
            for (std::size_t i = 0; i < held.size(); ++i)
                features[(first + i) * 2 * d + k] = softened(held(i, k));
        }
    }
}

}  // namespace

Interval featureBox(const Geometry& geometry, std::size_t axis) {
    return geometry.range[axis].padded(0.25);
}

std::vector<float> featuresOf(const PointPairs& pairs, const Geometry& geometry) {
    std::vector<float> features(pairs.size() * 2 * pairs.dimension());
    if (features.empty()) return features;
    encode(pairs.from, geometry, features);
    encode(pairs.to, geometry, std::span(features).subspan(pairs.dimension()));
    return features;
}

}  // namespace driftlab
