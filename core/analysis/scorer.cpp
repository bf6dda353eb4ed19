#include "core/analysis/scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/parallel.h"
#include "core/contrast/catalogue.h"
#include "core/learn/features.h"

namespace driftlab {
namespace {

constexpr std::size_t pointsPerPanel = 4;
constexpr std::size_t mostRows = 160;
constexpr std::size_t sampledPairs = 5000;
constexpr std::size_t pairsPerChunk = 1U << 14U;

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

/// The mean of `chunkSum` over `count` items, summed in a fixed order whatever the number of threads.
double meanInChunks(std::size_t count, const Job& job,
                    const std::function<double(std::span<const std::size_t>)>& chunkSum) {
    std::vector<double> sums((count + pairsPerChunk - 1) / pairsPerChunk);
    parallelFor(sums.size(), [&](std::size_t chunk) {
        job.throwIfCancelled();
        std::vector<std::size_t> indices(std::min(pairsPerChunk, count - chunk * pairsPerChunk));
        std::iota(indices.begin(), indices.end(), chunk * pairsPerChunk);
        sums[chunk] = chunkSum(indices);
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(count);
}

double meanLoss(const LearnedKernel& kernel, const LabelledPairs& labelled, const Job& job) {
    return meanInChunks(labelled.size(), job, [&](std::span<const std::size_t> indices) {
        const std::vector<double> logits = kernel.logits(labelled.pairs.select(indices));
        double sum = 0;
        for (std::size_t j = 0; j < logits.size(); ++j)
            sum += std::pow(sigmoid(logits[j]) - labelled.labels[indices[j]], 2);
        return sum;
    });
}

/// The row mass is a smooth function of x, and is interpolated between `starts`.
double meanLogLikelihood(const LearnedKernel& kernel, const PointPairs& transitions,
                         std::span<const double> starts, std::span<const double> logMasses, const Job& job) {
    return meanInChunks(transitions.size(), job, [&](std::span<const std::size_t> indices) {
        const PointPairs pairs = transitions.select(indices);
        const std::vector<double> raw = kernel.logRaw(pairs);
        double sum = 0;
        for (std::size_t j = 0; j < raw.size(); ++j)
            sum += raw[j] - interpolate(starts, logMasses, pairs.from(j, 0));
        return sum;
    });
}

PointPairs heldOutTransitions(const Dataset& dataset, std::size_t most) {
    return dataset.series->pairsAt(dataset.series->transitionStarts(dataset.lag, dataset.heldOut, most),
                                   dataset.lag);
}

}  // namespace

Scorer::Scorer(std::shared_ptr<const Task> task, const TrueKernel* truth, const Job& job)
    : task_(std::move(task)),
      trainingSample_(task_->training.select(spreadIndices(task_->training.size(), sampledPairs))),
      heldOutSample_(task_->heldOut.select(spreadIndices(task_->heldOut.size(), sampledPairs))),
      transitionSample_(heldOutTransitions(*task_->dataset, sampledPairs)) {
    const Geometry& geometry = task_->dataset->geometry;
    const Quadrature starts =
        truth != nullptr ? overStationaryLaw(truth->process()->stationary()) : overObservations(geometry);
    rows_.resize(starts.nodes.size());
    parallelFor(rows_.size(), [&](std::size_t r) {
        Row& row = rows_[r];
        row.from = starts.nodes[r];
        row.weight = starts.weights[r];
        if (truth != nullptr) {
            const KernelRow exact = truth->row(row.from, tolerance::score, job);
            row.rule = rowQuadrature(*task_, row.from, pointsPerPanel, edgesOfMass(exact));
            // Below its own error the true density is noise, which a very small p would magnify in the KL.
            const double noise = std::clamp(exact.error, 1e-12, 1e-7) * exact.peak();
            for (const double to : row.rule.nodes) row.truth.push_back(exact(to) > noise ? exact(to) : 0);
            const double mass =
                std::inner_product(row.truth.begin(), row.truth.end(), row.rule.weights.begin(), 0.0);
            for (double& value : row.truth) value /= mass;
        } else {
            row.rule = rowQuadrature(*task_, row.from, pointsPerPanel);
        }
        const PointPairs pairs = pairsFrom(row.from, row.rule.nodes);
        row.features = featuresOf(pairs, geometry);
        row.logContrast = finiteLogContrast(*task_->contrast, pairs);
    });
    if (truth != nullptr) measureReferences(*truth);
}

void Scorer::measureReferences(const TrueKernel& truth) {
    const ContrastPointer euler = eulerStep(truth.process(), truth.eta());
    References sums;
    for (const Row& row : rows_) {
        const std::vector<double> logEuler = euler->logDensity(pairsFrom(row.from, row.rule.nodes));
        for (std::size_t i = 0; i < row.truth.size(); ++i) {
            const double p = row.truth[i];
            if (p == 0) continue;
            const double q = std::exp(row.logContrast[i]);
            const double mass = row.weight * row.rule.weights[i] * p;
            sums.epsilonStar += mass * q / (p + q) / 2;
            sums.eulerKl += mass * (std::log(p) - logEuler[i]);
            if (q < p / 100) sums.uncovered += mass;
        }
    }
    references_ = sums;
}

TruthScores Scorer::compare(const Row& row, std::span<const float> logits, double logMass) {
    TruthScores sums;
    for (std::size_t i = 0; i < logits.size(); ++i) {
        const double weight = row.rule.weights[i];
        const double p = row.truth[i];
        const double q = std::exp(row.logContrast[i]);
        const double logLearned = row.logContrast[i] + logits[i] - logMass;
        if (p > 0) sums.kl += weight * p * (std::log(p) - logLearned);
        sums.totalVariation += weight * std::abs(std::exp(logLearned) - p) / 2;
        if (p + q > 0)
            sums.excessRisk += weight * (p + q) / 2 * std::pow(sigmoid(logits[i]) - p / (p + q), 2);
    }
    return sums;
}

Scores Scorer::quick(const LearnedKernel& kernel) const {
    Scores scores{.trainingLoss = meanLoss(kernel, trainingSample_, {}),
                  .heldOutLoss = meanLoss(kernel, heldOutSample_, {}),
                  .rowMass = {0, infinity, 0}};
    TruthScores sums;
    std::vector<double> starts;
    std::vector<double> logMasses;
    double below = 0;
    for (const Row& row : rows_) {
        const std::vector<float> logits = kernel.network().logits(row.features);
        std::vector<double> logRaw = row.logContrast;
        for (std::size_t i = 0; i < logits.size(); ++i) logRaw[i] += logits[i];
        starts.push_back(row.from);
        logMasses.push_back(row.rule.logIntegral(logRaw));

        const double mass = std::exp(std::min(logMasses.back(), 700.0));
        scores.rowMass.mean += row.weight * mass;
        if (below < 0.995 && below + row.weight > 0.005) {
            scores.rowMass.lowest = std::min(scores.rowMass.lowest, mass);
            scores.rowMass.highest = std::max(scores.rowMass.highest, mass);
        }
        below += row.weight;
        if (!references_) continue;
        const TruthScores here = compare(row, logits, logMasses.back());
        sums.kl += row.weight * here.kl;
        sums.totalVariation += row.weight * here.totalVariation;
        sums.excessRisk += row.weight * here.excessRisk;
    }
    if (references_) scores.truth = sums;
    scores.heldOutLogLikelihood = meanLogLikelihood(kernel, transitionSample_, starts, logMasses, {});
    return scores;
}

Scores Scorer::full(const LearnedKernel& kernel, const Job& job) const {
    Scores scores = quick(kernel);
    scores.trainingLoss = meanLoss(kernel, task_->training, job);
    scores.heldOutLoss = meanLoss(kernel, task_->heldOut, job);
    const std::vector<double> starts = task_->dataset->geometry.cover(100);
    std::vector<double> logMasses(starts.size());
    parallelFor(starts.size(), [&](std::size_t i) {
        job.throwIfCancelled();
        logMasses[i] = kernel.logRowMass(starts[i], LearnedKernel::Precision::Report);
    });
    const PointPairs transitions = heldOutTransitions(*task_->dataset, task_->dataset->series->size());
    scores.heldOutLogLikelihood = meanLogLikelihood(kernel, transitions, starts, logMasses, job);
    return scores;
}

}  // namespace driftlab
