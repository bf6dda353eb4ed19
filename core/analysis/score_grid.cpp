#include "core/analysis/score_grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.h"
#include "core/learn/learned_kernel.h"

namespace driftlab {
namespace {

constexpr std::size_t pointsPerPanel = 4;
constexpr std::size_t mostRows = 160;

/// A rule for the mean over x ∼ π.
Quadrature overStationaryLaw(const Law& law) {
    Quadrature rule = law.expectation(7, 1e-7);
    if (rule.nodes.size() <= mostRows) return rule;
    // π has too much detail to resolve row by row, so each row stands for a share of its mass.
    const std::vector<double> edges{0,   1e-4, 1e-3, 0.01, 0.05,  0.15,   0.3, 0.5,
                                    0.7, 0.85, 0.95, 0.99, 0.999, 0.9999, 1};
    rule = compositeRule(gaussRule(7), edges);
    for (double& node : rule.nodes) node = law.quantile(node);
    return rule;
}

/// A rule for the mean over the observations: each is shared between the two places beside it.
Quadrature overObservations(const Geometry& geometry) {
    Quadrature rule{geometry.cover(40), {}};
    rule.weights.resize(rule.nodes.size());
    const double share = 1 / static_cast<double>(geometry.sorted.size());
    for (const double x : geometry.sorted) {
        const std::size_t i = intervalHolding(rule.nodes, x);
        const double fraction = Interval{rule.nodes[i], rule.nodes[i + 1]}.fractionOf(x);
        rule.weights[i] += share * (1 - fraction);
        rule.weights[i + 1] += share * fraction;
    }
    return rule;
}

/// The edges of the elements in which a true row has mass.
std::vector<double> edgesOfMass(const KernelRow& row) {
    std::vector<double> edges;
    const double negligible = 1e-7 * row.peak();
    for (std::size_t e = 0; e < row.mesh->elementCount(); ++e) {
        if (std::ranges::max(std::span(row.values).subspan(e * element::degree, element::size)) < negligible)
            continue;
        edges.insert(edges.end(), {row.mesh->element(e).low, row.mesh->element(e).high});
    }
    return edges;
}

/// Bisects for the level of π(x)·p*(x, x′) above which the region's share of the pairs lies.
void markRegion(std::vector<ScoreRow>& rows, const Law& law) {
    std::vector<double> densities;
    double highest = 0;
    for (const ScoreRow& row : rows) {
        densities.push_back(law.density(std::vector{row.from}).front());
        highest = std::max(highest, densities.back() * std::ranges::max(row.truth));
    }
    const auto markAbove = [&](double depth) {
        double share = 0;
        for (std::size_t r = 0; r < rows.size(); ++r) {
            ScoreRow& row = rows[r];
            row.regionLevel = highest * std::exp(-depth) / densities[r];
            for (std::size_t i = 0; i < row.truth.size(); ++i)
                share += row.isInRegion(i) ? row.weight * row.rule.weights[i] * row.truth[i] : 0;
        }
        return share;
    };
    Interval depth{0, 64};
    while (depth.width() > 0.01)
        (markAbove(depth.middle()) < regionShare ? depth.low : depth.high) = depth.middle();
    markAbove(depth.high);
}

}  // namespace

ScoreRow scoreRow(const Task& task, const TrueKernel* truth, double from, const Job& job) {
    ScoreRow row{from};
    if (truth != nullptr) {
        const KernelRow exact = truth->row(from, tolerance::score, job);
        row.rule = rowQuadrature(task, from, pointsPerPanel, edgesOfMass(exact));
        // Below its own error the true density is noise, which a very small p would magnify in the KL.
        const double noise = std::clamp(exact.error, 1e-12, 1e-7) * exact.peak();
        for (const double to : row.rule.nodes) {
            const double value = exact(to);
            row.truth.push_back(value > noise ? value : 0);
        }
        const double mass =
            std::inner_product(row.truth.begin(), row.truth.end(), row.rule.weights.begin(), 0.0);
        for (double& value : row.truth) value /= mass;
    } else {
        row.rule = rowQuadrature(task, from, pointsPerPanel);
    }
    row.logContrast = finiteLogContrast(*task.contrast, row.pairs());
    return row;
}

std::vector<ScoreRow> scoreGrid(const Task& task, const TrueKernel* truth, const Job& job) {
    const Quadrature starts = truth != nullptr ? overStationaryLaw(truth->process()->stationary())
                                               : overObservations(task.dataset->geometry);
    std::vector<ScoreRow> rows(starts.nodes.size());
    parallelFor(rows.size(), [&](std::size_t r) {
        rows[r] = scoreRow(task, truth, starts.nodes[r], job);
        rows[r].weight = starts.weights[r];
    });
    if (truth != nullptr) markRegion(rows, truth->process()->stationary());
    return rows;
}

}  // namespace driftlab
