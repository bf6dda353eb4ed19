#include "core/mixing/distance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/base/parallel.h"

namespace driftlab {
namespace {

/// ∫ max(g, 0) over [−1, 1], for a polynomial g that changes sign there.
double positivePart(std::span<const double> values) {
    constexpr std::size_t cells = 96;
    static const std::vector<element::Values> bases = [] {
        std::vector<element::Values> all;
        for (const double t : Interval{-1, 1}.grid(2 * cells + 1)) all.push_back(element::basis(t));
        return all;
    }();
    const auto at = [&](std::size_t i) {
        return std::max(0.0, std::inner_product(values.begin(), values.end(), bases[i].begin(), 0.0));
    };
    double simpson = at(0) - at(2 * cells);
    for (std::size_t i = 1; i < 2 * cells; i += 2) simpson += 4 * at(i) + 2 * at(i + 1);
    return simpson / (3 * cells);
}

/// ∫ max(p − π, 0). Beyond a row's mesh p is 0, and on it π is resolved.
double totalVariation(const KernelRow& row, const Law& law) {
    static const Quadrature lobatto = lobattoRule(element::size);
    std::vector<double> excess = law.density(row.mesh->nodes());
    std::ranges::transform(row.values, excess, excess.begin(), std::minus<>());
    const double negligible = 1e-9 * std::ranges::max(excess);
    double sum = 0;
    for (std::size_t e = 0; e < row.mesh->elementCount(); ++e) {
        const auto values = std::span(excess).subspan(e * element::degree, element::size);
        const auto [least, most] = std::ranges::minmax(values);
        if (most <= negligible) continue;
        sum += row.mesh->element(e).width() / 2 *
               (least < 0 ? positivePart(values)
                          : std::inner_product(values.begin(), values.end(), lobatto.weights.begin(), 0.0));
    }
    return std::min(sum, 1.0);
}

/// Three values of an integrand, at the ends and the middle of a range.
struct SimpsonPanel {
    Interval range;
    std::array<double, 3> values;

    [[nodiscard]] double integral() const {
        return range.width() * (values[0] + 4 * values[1] + values[2]) / 6;
    }
};

/// Simpson's rule sees the ends of a panel, so it cannot miss the step that a high barrier puts in the
/// integrand.
double refine(const std::function<double(double)>& g, const SimpsonPanel& whole, double tolerance) {
    const auto [low, high] = whole.range;
    const double middle = whole.range.middle();
    const SimpsonPanel left{{low, middle}, {whole.values[0], g(whole.range.at(0.25)), whole.values[1]}};
    const SimpsonPanel right{{middle, high}, {whole.values[1], g(whole.range.at(0.75)), whole.values[2]}};
    const double halves = left.integral() + right.integral();
    if (!(std::abs(halves - whole.integral()) > tolerance) || whole.range.width() < 1e-4) return halves;
    return refine(g, left, tolerance) + refine(g, right, tolerance);
}

/// The time that free diffusion takes to cross the middle half of π's mass.
double crossingTime(const Law& law) {
    return std::pow(law.quantile(0.75) - law.quantile(0.25), 2) / 2;
}

}  // namespace

double distanceFromStationary(const std::shared_ptr<const Modes>& modes, double x, double t, const Job& job) {
    const Law& law = modes->process()->stationary();
    // The overlap with π is at most about the density there times 10√t.
    if (t == 0 ||
        10 * std::sqrt(t) * std::exp(law.logDensity(std::vector{law.landscape().minimiser()})[0]) < 1e-5)
        return 1;
    return totalVariation(TrueKernel(modes, t).row(x, 10 * tolerance::score, job), law);
}

double betaMixing(const std::shared_ptr<const Modes>& modes, double t, const Job& job) {
    const Law& law = modes->process()->stationary();
    const auto distance = [&](double share) {
        return distanceFromStationary(modes, law.quantile(share), t, job);
    };
    static constexpr std::array edges{1e-5, 0.003, 0.03, 0.14, 0.31, 0.52, 0.71, 0.87, 0.97, 0.997, 1 - 1e-5};
    std::array<double, 2 * edges.size() - 1> values{};
    parallelFor(values.size(),
                [&](std::size_t i) { values[i] = distance((edges[i / 2] + edges[(i + 1) / 2]) / 2); });

    std::vector<SimpsonPanel> panels;
    double rough = 0;
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
        panels.push_back({{edges[i], edges[i + 1]}, {values[2 * i], values[2 * i + 1], values[2 * i + 2]}});
        rough += panels.back().integral();
    }
    std::vector<double> parts(panels.size());
    parallelFor(panels.size(),
                [&](std::size_t i) { parts[i] = refine(distance, panels[i], 1e-4 * rough + 1e-9); });
    return std::min(
        1.0, std::accumulate(parts.begin(), parts.end(), edges.front() * (values.front() + values.back())));
}

BetaCurve::BetaCurve(const std::shared_ptr<const Modes>& modes, const Job& job)
    : gap_(modes->process()->rates().values[0]) {
    const std::vector<double>& rates = modes->process()->rates().values;
    const double crossing = crossingTime(modes->process()->stationary());
    const double first = gap_ > 0 ? std::min(0.2 / rates.back(), 0.02 * crossing) : 0.02 * crossing;
    const double last = gap_ > 0 ? std::min(11 / gap_, 9 / (rates[1] - gap_)) : 100 * crossing;
    logTimes_ = {std::log(first), std::log(last)};
    levels_ = logTimes_.grid(static_cast<std::size_t>(std::clamp(2.2 * logTimes_.width(), 8.0, 120.0)));
    parallelFor(levels_.size(), [&](std::size_t i) {
        const double t = std::exp(levels_[i]);
        levels_[i] = std::log(std::max(betaMixing(modes, t, job), 1e-300)) + gap_ * t;
    });
}

double BetaCurve::operator()(double t) const {
    if (t <= 0) return 1;
    if (const double first = std::exp(logTimes_.low); std::log(t) < logTimes_.low)
        return std::lerp(1.0, std::exp(levels_.front() - gap_ * first), std::sqrt(t / first));
    // The cubic through the four nearest entries.
    const auto last = static_cast<double>(levels_.size() - 1);
    const double place = std::min(logTimes_.fractionOf(std::log(t)), 1.0) * last;
    const double start = std::clamp(std::floor(place) - 1, 0.0, last - 3);
    double level = 0;
    for (int i = 0; i < 4; ++i) {
        double term = levels_[static_cast<std::size_t>(start) + i];
        for (int j = 0; j < 4; ++j) term *= j == i ? 1 : (place - start - j) / (i - j);
        level += term;
    }
    return std::min(1.0, std::exp(level - gap_ * t));
}

double BetaCurve::timeToReach(double level) const {
    Interval logTime{logTimes_.low - 30, 700};
    if (!((*this)(std::exp(logTime.high)) <= level)) return infinity;
    while (logTime.width() > 1e-9)
        ((*this)(std::exp(logTime.middle())) > level ? logTime.low : logTime.high) = logTime.middle();
    return std::exp(logTime.high);
}

double BetaCurve::asymptote(double t) const {
    return std::exp(levels_.back() - gap_ * t);
}

Interval BetaCurve::times() const {
    return {std::exp(logTimes_.low), gap_ > 0 ? 6 / gap_ : std::exp(logTimes_.high)};
}

}  // namespace driftlab
