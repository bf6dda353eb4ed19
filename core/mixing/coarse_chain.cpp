#include "core/mixing/coarse_chain.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace driftlab {
namespace {

constexpr Eigen::Index cellCount = 560;
constexpr double leastMass = 1e-14;

/// Edges at even indices and centres at odd ones. They follow π, and also cross its barriers and tails.
std::vector<double> placeCells(const Law& law) {
    const Interval range = law.landscape().reach(13);
    const double middle = law.quantile(0.5);
    const double width = law.quantile(0.9) - law.quantile(0.1);
    const auto stretched = [&](double x) { return std::asinh((x - middle) / width); };
    const Interval whole{stretched(range.low), stretched(range.high)};
    std::vector<double> places = Interval{0, 1}.grid(2 * cellCount + 1);
    for (double& place : places) {
        Interval bracket = range;
        for (int step = 0; step < 80; ++step) {
            const double x = bracket.middle();
            (0.4 * law.cdf(x) + 0.6 * whole.fractionOf(stretched(x)) < place ? bracket.low : bracket.high) =
                x;
        }
        place = bracket.middle();
    }
    return places;
}

/// log ∫ π^power.
double logIntegralOf(const Law& law, double low, double high, double power) {
    static const Quadrature gauss = gaussRule(8);
    const Quadrature rule = compositeRule(gauss, Interval{low, high}.grid(5));
    std::vector<double> values = law.logDensity(rule.nodes);
    for (double& value : values) value = power * std::max(value, -1e6);
    return rule.logIntegral(values);
}

/// The modes that have not died out by `t`, each with the factor that is left of it.
Eigen::VectorXd decayBy(const std::vector<double>& rates, double t) {
    const auto alive = std::ranges::upper_bound(rates, rates.front() + 25 / t) - rates.begin();
    return (-t * Eigen::ArrayXd::Map(rates.data(), alive)).exp();
}

}  // namespace

CoarseChain::CoarseChain(const Process& process) {
    const Law& law = process.stationary();
    const std::vector<double> places = placeCells(law);
    Eigen::VectorXd logMasses(cellCount);
    std::vector<std::pair<double, double>> widths;
    for (Eigen::Index i = 0; i < cellCount; ++i) {
        centres_.push_back(places[2 * i + 1]);
        logMasses[i] = logIntegralOf(law, places[2 * i], places[2 * i + 2], 1);
        masses_.push_back(std::exp(logMasses[i]));
        widths.emplace_back(places[2 * i + 2] - places[2 * i], masses_.back());
    }
    std::ranges::sort(widths);
    for (double below = 0; const auto& [width, mass] : widths) {
        if ((below += mass) < 0.8) earliest_ = std::pow(12 * width, 2) / 2;
    }

    Eigen::VectorXd diagonal = Eigen::VectorXd::Zero(cellCount);
    Eigen::VectorXd beside(cellCount - 1);
    for (Eigen::Index i = 0; i + 1 < cellCount; ++i) {
        const double logConductance = -logIntegralOf(law, centres_[i], centres_[i + 1], -1);
        // In units of the earliest time, since the solver's tolerance is absolute.
        const double up = earliest_ * std::exp(logConductance - logMasses[i]);
        const double down = earliest_ * std::exp(logConductance - logMasses[i + 1]);
        diagonal.segment<2>(i) += Eigen::Vector2d(up, down);
        beside[i] = -std::sqrt(up * down);
    }
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal, beside);

    // Behind a high barrier, rounding mixes the ground state with the slowest mode. With the ground state
    // projected out, both columns are that mode, and between them they have its weight.
    const Eigen::VectorXd ground = (logMasses / 2).array().exp();
    const Eigen::VectorXd unit = ground.normalized();
    const Eigen::MatrixXd shapes =
        ground.asDiagonal() * (solver.eigenvectors() - unit * (unit.transpose() * solver.eigenvectors()));
    shapes_.assign(shapes.data(), shapes.data() + shapes.size());
    for (const double rate : solver.eigenvalues())
        rates_.push_back(std::max(rate > 1e-11 ? rate / earliest_ : 0, process.rates().values.front()));
}

bool CoarseChain::canStartAt(double x) const {
    const std::size_t i = intervalHolding(centres_, x);
    return Interval{centres_[i], centres_[i + 1]}.contains(x) &&
           std::min(masses_[i], masses_[i + 1]) > leastMass;
}

std::vector<double> CoarseChain::excess(double x, double t) const {
    const Eigen::VectorXd decay = decayBy(rates_, t);
    const auto shapes = Eigen::MatrixXd::Map(shapes_.data(), cellCount, decay.size());
    const auto i = static_cast<Eigen::Index>(intervalHolding(centres_, x));
    const double share = Interval{centres_[i], centres_[i + 1]}.fractionOf(x);
    const Eigen::VectorXd start =
        shapes.row(i) * ((1 - share) / masses_[i]) + shapes.row(i + 1) * (share / masses_[i + 1]);
    const Eigen::VectorXd moved = shapes * decay.cwiseProduct(start);
    std::vector<double> values(cellCount);
    for (Eigen::Index j = 0; j < cellCount; ++j)
        values[j] = masses_[j] > leastMass ? moved[j] / masses_[j] : -1;
    return values;
}

double CoarseChain::beta(double t) const {
    const Eigen::VectorXd decay = decayBy(rates_, t);
    const auto shapes = Eigen::MatrixXd::Map(shapes_.data(), cellCount, decay.size());
    const Eigen::MatrixXd decayed = shapes * decay.asDiagonal();
    return (decayed * shapes.transpose()).cwiseAbs().sum() / 2;
}

}  // namespace driftlab
