#include "core/analysis/truth_scores.h"

#include <algorithm>
#include <cmath>

#include "core/contrast/catalogue.h"
#include "core/learn/loss.h"

namespace driftlab {

void TruthScores::add(const ScoreRow& row, std::span<const double> logits, double logMass) {
    for (std::size_t i = 0; i < logits.size(); ++i) {
        const double weight = row.weight * row.rule.weights[i];
        const double exact = row.truth[i];
        const double q = std::exp(row.logContrast[i]);
        if (exact + q == 0) continue;
        const double excess =
            weight * (exact + q) / 2 * std::pow(sigmoid(logits[i]) - exact / (exact + q), 2);
        excessRisk += excess;
        if (exact == 0) continue;

        const double logRaw = row.logContrast[i] + logits[i];
        const double logRatio = std::log(exact) - logRaw;
        const double raw = std::exp(std::min(logRaw, 700.0));
        kl += weight * exact * (logRatio + logMass);
        totalVariation += weight * std::max(0.0, exact - std::exp(logRaw - logMass));
        kernelError += weight * exact * std::abs(raw - exact);
        const double sum = std::max(raw, exact) + q;
        amplification += weight * exact * std::pow(sum * (sum / q), 2);
        if (!row.isInRegion(i)) continue;
        region.divergence += weight * (exact * logRatio - exact + raw);
        region.excessRisk += excess;
        region.ratio = region.ratio.including(raw / exact);
    }
}

References References::of(std::span<const ScoreRow> rows, const TrueKernel& truth) {
    const ContrastPointer euler = eulerStep(truth.process(), truth.eta());
    References sums;
    for (const ScoreRow& row : rows) {
        sums.untrained.add(row, std::vector<double>(row.truth.size()), 0);
        if (row.meetsRegion()) sums.regionStarts = sums.regionStarts.including(row.from);
        const std::vector<double> logEuler = euler->logDensity(row.pairs());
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
    return sums;
}

}  // namespace driftlab
