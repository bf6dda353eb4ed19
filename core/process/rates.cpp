#include "core/process/rates.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace driftlab {
namespace {

constexpr std::size_t rateCount = 6;
using RateArray = std::array<double, rateCount>;

/// A weakly bound mode reaches much further than π does.
constexpr double modeDepth = 160;
constexpr double smallestRate = 1e-290;

/// The rates of jumping from each grid point to its neighbours.
struct Chain {
    std::vector<double> up;
    std::vector<double> down;
};

Chain discretise(const Landscape& landscape, const Mesh& mesh, std::size_t cellsPerElement) {
    // Grid points at even indices, and the faces between them at odd ones.
    std::vector<double> xs{mesh.range().low};
    std::vector<double> widths;
    for (std::size_t e = 0; e < mesh.elementCount(); ++e) {
        const std::vector<double> local = mesh.element(e).grid(2 * cellsPerElement + 1);
        xs.insert(xs.end(), local.begin() + 1, local.end());
        widths.insert(widths.end(), cellsPerElement,
                      mesh.element(e).width() / static_cast<double>(cellsPerElement));
    }
    const std::vector<double> heights = landscape.heights(xs);
    const std::size_t cells = widths.size();
    Chain chain{std::vector<double>(cells + 1), std::vector<double>(cells + 1)};
    for (std::size_t i = 0; i <= cells; ++i) {
        const double volume = ((i > 0 ? widths[i - 1] : 0) + (i < cells ? widths[i] : 0)) / 2;
        const auto rate = [&](std::size_t cell) {
            const double rise = std::clamp(heights[2 * cell + 1] - heights[2 * i], -200.0, 200.0);
            return std::exp(-rise) / (widths[cell] * volume);
        };
        if (i < cells) chain.up[i] = rate(i);
        if (i > 0) chain.down[i] = rate(i - 1);
    }
    return chain;
}

/// How many eigenvalues lie below each shift, by the stationary qd transform. The shifts run side by side
/// because each recurrence waits on its own division.
RateArray countBelow(const Chain& chain, const RateArray& shifts) {
    RateArray counts{};
    RateArray ratios{};
    for (std::size_t i = 0; i < chain.up.size(); ++i) {
        for (std::size_t k = 0; k < rateCount; ++k) {
            const double excess = chain.down[i] * ratios[k] - shifts[k];
            const double pivot = chain.up[i] + excess;
            counts[k] += pivot < 0 ? 1 : 0;
            ratios[k] = excess / (pivot == 0 ? 1e-16 * chain.up[i] : pivot);
        }
    }
    return counts;
}

RateArray eigenvalues(const Chain& chain) {
    RateArray low;
    RateArray high;
    low.fill(smallestRate);
    high.fill(1e100);
    for (int step = 0; step < 52; ++step) {
        RateArray middle;
        for (std::size_t k = 0; k < rateCount; ++k) middle[k] = std::sqrt(low[k]) * std::sqrt(high[k]);
        const RateArray counts = countBelow(chain, middle);
        // The count includes the eigenvalue 0.
        for (std::size_t k = 0; k < rateCount; ++k)
            (counts[k] > static_cast<double>(k + 1) ? high : low)[k] = middle[k];
    }
    return high;
}

/// lim f′²/4 on the way out from `centre` through `edge`, if there is one.
std::optional<double> limitOfSchrodingerPotential(const Program& slope, double centre, double edge) {
    std::vector<double> values;
    for (const double factor : {1.0, 1.7, 3.1, 1e2, 1e4, 1e6, 1e8, 1e10}) {
        const double value = std::pow(slope(centre + factor * (edge - centre)), 2) / 4;
        if (!std::isfinite(value)) break;
        values.push_back(value);
    }
    if (values.size() < 3) return std::nullopt;
    const double last = values.back();
    const double previous = values[values.size() - 2];
    if (std::abs(last - previous) <= 1e-6 * last) return last;
    if (std::is_sorted(values.rbegin(), values.rend()) && last < 0.9 * previous) return 0;
    return std::nullopt;
}

}  // namespace

double Rates::settlingTime(double eta) const {
    for (const double rate : values) {
        if (rate * eta > 1e-7) return std::min(eta, 20 / rate);
    }
    return eta;
}

Rates slowestRates(const Landscape& landscape, const Program& slope) {
    Rates rates;
    const Interval range = landscape.reach(modeDepth);
    for (const double edge : {range.low, range.high}) {
        const std::optional<double> limit = limitOfSchrodingerPotential(slope, landscape.minimiser(), edge);
        if (limit) rates.continuumEdge = std::min(*limit, rates.continuumEdge.value_or(*limit));
    }
    if (rates.continuumEdge == 0.0) {
        rates.values.assign(rateCount, 0);
        return rates;
    }
    const Mesh mesh = landscape.heightMesh(modeDepth);
    const RateArray coarse = eigenvalues(discretise(landscape, mesh, 16));
    const RateArray medium = eigenvalues(discretise(landscape, mesh, 32));
    const RateArray fine = eigenvalues(discretise(landscape, mesh, 64));
    for (std::size_t k = 0; k < rateCount; ++k) {
        // The error is a series in the square of the spacing. Two Richardson steps remove two terms.
        const double once = (4 * fine[k] - medium[k]) / 3;
        const double twice = (16 * once - (4 * medium[k] - coarse[k]) / 3) / 15;
        const double rate = std::max(twice, smallestRate);
        rates.values.push_back(std::min(rate, rates.continuumEdge.value_or(rate)));
        // The third term is guessed from the ratio of the first two, with a factor of 30 to spare.
        const double second = std::abs(twice - once);
        const double third = second * std::min(1.0, 30 * second / std::abs(once - fine[k]));
        rates.error = std::max(rates.error, third / rate);
    }
    std::ranges::sort(rates.values);
    rates.error += landscape.roundingError(landscape.reach(1), 1);
    return rates;
}

}  // namespace driftlab
