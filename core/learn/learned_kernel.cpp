#include "core/learn/learned_kernel.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/base/parallel.h"
#include "core/learn/features.h"
#include "core/numeric/rows.h"

namespace driftlab {

Quadrature rowQuadrature(const Task& task, double from, std::size_t pointsPerPanel,
                         std::span<const double> extraEdges) {
    const Geometry& geometry = task.dataset->geometry;
    const Interval box = featureBox(geometry, 0);
    std::vector<double> edges = geometry.cover(12);
    std::ranges::copy(box.grid(13), std::back_inserter(edges));
    std::ranges::copy(task.contrast->landmarks(from), std::back_inserter(edges));
    std::ranges::copy(extraEdges, std::back_inserter(edges));
    // At a short lag the kernel is much narrower than the data.
    const double centre = geometry.predict(box.clamp(from));
    edges.push_back(centre);
    for (double distance = geometry.residual(); distance < box.width() / 4;
         distance += std::max(geometry.residual(), distance / 3)) {
        edges.insert(edges.end(), {centre - distance, centre + distance});
    }
    edges = sortedDistinct(std::move(edges));

    // An edge that only shaves a sliver off a panel adds work and no accuracy.
    std::vector<double> kept{edges.front()};
    for (std::size_t i = 1; i + 1 < edges.size(); ++i) {
        if (edges[i] - kept.back() > 0.15 * std::min(edges[i + 1] - edges[i], geometry.residual()))
            kept.push_back(edges[i]);
    }
    kept.push_back(edges.back());
    return compositeRule(gaussRule(pointsPerPanel), kept);
}

std::vector<double> LearnedKernel::logRaw(const PointPairs& pairs) const {
    std::vector<double> values = finiteLogContrast(*task_->contrast, pairs);
    std::ranges::transform(values, logits(pairs), values.begin(), std::plus<>());
    return values;
}

double LearnedKernel::logRowMass(double from, Precision precision) const {
    if (isNormalised()) return 0;
    const Quadrature rule = rowQuadrature(*task_, from, precision == Precision::Plot ? 3 : 10);
    return rule.logIntegral(logRaw(pairsFrom(from, rule.nodes)));
}

std::vector<double> LearnedKernel::density(const PointPairs& pairs, Precision precision,
                                           const Job& job) const {
    const std::vector<PairsOfRow> rows = groupByStart(pairs);
    std::vector<double> values(pairs.size());
    parallelFor(rows.size(), [&](std::size_t r) {
        job.throwIfCancelled();
        const std::vector<double> raw = logRaw(pairs.select(rows[r].indices));
        const double logMass = logRowMass(rows[r].from, precision);
        for (std::size_t j = 0; j < raw.size(); ++j) values[rows[r].indices[j]] = std::exp(raw[j] - logMass);
    });
    return values;
}

ContrastPointer LearnedKernel::asContrast(const Job& job) const {
    const Geometry& geometry = task_->dataset->geometry;
    std::vector<double> starts = geometry.cover(80);
    std::vector<TabulatedDensity> rows;
    for (const double from : starts) {
        std::vector<double> nodes = sortedDistinct(rowQuadrature(*task_, from, 10).nodes);
        std::vector<double> values = density(pairsFrom(from, nodes), Precision::Plot, job);
        rows.emplace_back(std::move(nodes), std::move(values));
    }
    return mixedContrast(tabulatedContrast(std::move(starts), std::move(rows), geometry.slope()),
                         task_->contrast, 0.1);
}

}  // namespace driftlab
