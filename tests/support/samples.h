#pragma once

#include <QByteArray>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/base/random.h"

namespace driftlab::testing {

inline double normalDensity(double x, double mean, double variance) {
    return std::exp(-(x - mean) * (x - mean) / (2 * variance)) / std::sqrt(2 * std::numbers::pi * variance);
}

/// The Kolmogorov–Smirnov statistic √n·sup|Fₙ − F| of values that should be uniform on (0, 1).
inline double distanceFromUniform(std::vector<double> values) {
    std::ranges::sort(values);
    const auto n = static_cast<double>(values.size());
    double largest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        largest = std::max(largest, std::abs(values[i] - (static_cast<double>(i) + 0.5) / n));
    }
    return std::sqrt(n) * largest;
}

/// That statistic exceeds this once in a thousand times.
inline constexpr double rareDistance = 1.95;

/// A stationary x′ = `slope`·x + noise, with variance 1.
inline std::vector<double> autoregression(std::size_t count, double slope, std::uint64_t seed = 5) {
    Random random(seed, Purpose::Noise);
    std::vector<double> values{random.normal()};
    while (values.size() < count)
        values.push_back(slope * values.back() + std::sqrt(1 - slope * slope) * random.normal());
    return values;
}

inline QByteArray columnOf(const std::vector<double>& values) {
    QByteArray text;
    for (const double value : values) text += QByteArray::number(value, 'g', 17) + '\n';
    return text;
}

/// Rows `value time` of a stationary x′ = 0.8x + 0.6ξ, multiplied by `scale`.
inline QByteArray autoregressiveTable(int rows, double scale) {
    Random random(5, Purpose::Noise);
    QByteArray text;
    double x = random.normal();
    for (int i = 0; i < rows; ++i) {
        text += QByteArray::number(scale * x, 'g', 8) + ' ' + QByteArray::number(0.01 * i) + '\n';
        x = 0.8 * x + 0.6 * random.normal();
    }
    return text;
}

}  // namespace driftlab::testing
