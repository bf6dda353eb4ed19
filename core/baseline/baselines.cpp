#include "core/baseline/baselines.h"

#include <cmath>
#include <numeric>

#include "core/base/stopwatch.h"
#include "core/baseline/plane_counts.h"
#include "core/contrast/catalogue.h"

namespace driftlab {
namespace {

/// The likeliest N(ax + b, σ²). A training stretch with no spread borrows the whole series'.
LogKernel linearGaussian(const PointPairs& transitions, const Geometry& geometry) {
    return [joint = Gaussian::fit(sideBySide(transitions)).value_or(geometry.transitions)](
               const PointPairs& pairs) { return joint.logConditional(pairs); };
}

/// Mostly the linear fit, with heavy tails over the whole range for the jumps that it misses.
LogKernel priorOf(const LogKernel& linear, const Geometry& geometry) {
    return [linear, wide = studentContrast(geometry.states)](const PointPairs& pairs) {
        std::vector<double> values = linear(pairs);
        const std::vector<double> tails = finiteLogContrast(*wide, pairs);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = calculate(Op::LogAddExp, values[i] + std::log(0.9), tails[i] + std::log(0.1));
        return values;
    };
}

/// As ∫ p* log(p*/p) − p* + p. Its integrand is never negative, so a quadrature that steps over a histogram's
/// edges errs by a share of the KL, and not by a share of the mass.
double divergenceOf(const LogKernel& kernel, const std::vector<ScoreRow>& rows) {
    double sum = 0;
    for (const ScoreRow& row : rows) {
        const std::vector<double> logP = kernel(row.pairs());
        for (std::size_t i = 0; i < logP.size(); ++i) {
            const double exact = row.truth[i];
            const double term = std::exp(logP[i]) + (exact > 0 ? exact * (std::log(exact) - logP[i] - 1) : 0);
            sum += row.weight * row.rule.weights[i] * term;
        }
    }
    return sum;
}

}  // namespace

std::vector<Baseline> fitBaselines(const Snapshot& run, const Job& job) {
    const Dataset& dataset = *run.dataset;
    const PointPairs training = dataset.transitions(dataset.training);
    const PointPairs heldOut = dataset.transitions(dataset.heldOut);
    std::vector<Baseline> all;
    const auto add = [&](const char* key, const char* label, const std::function<TunedKernel()>& fit) {
        job.throwIfCancelled();
        const Stopwatch stopwatch;
        TunedKernel kernel = fit();
        Baseline baseline{key, label, std::move(kernel), stopwatch.seconds()};
        const std::vector<double> logP = baseline.kernel.logDensity(heldOut);
        baseline.heldOutLogLikelihood =
            std::reduce(logP.begin(), logP.end()) / static_cast<double>(logP.size());
        if (run.truth) baseline.kl = divergenceOf(baseline.kernel.logDensity, run.scorer->rows());
        all.push_back(std::move(baseline));
    };
    if (run.truth) {
        add("euler", "Euler", [&] {
            return TunedKernel{[step = eulerStep(run.process, run.truth->eta())](const PointPairs& pairs) {
                return step->logDensity(pairs);
            }};
        });
        // Its mass can land far outside the quadrature, so it needs the plain form.
        all.back().kl = run.scorer->references()->eulerKl;
    }
    add("linear_gaussian", "linear Gaussian",
        [&] { return TunedKernel{linearGaussian(training, dataset.geometry)}; });
    const Geometry& geometry = dataset.geometry;
    if (geometry.dimension() > 2) return all;
    const bool onLine = geometry.dimension() == 1;
    const LogKernel prior = priorOf(all.back().kernel.logDensity, geometry);
    add("histogram", "histogram", [&] {
        return onLine ? histogramKernel(training, prior, job) : planeHistogram(training, prior, job);
    });
    add("kde", "KDE", [&] {
        return onLine ? smoothedKernel(training, prior, PairPlane::shearsFor(geometry), job)
                      : planeKernelEstimate(training, prior, geometry.transitions, job);
    });
    return all;
}

}  // namespace driftlab
