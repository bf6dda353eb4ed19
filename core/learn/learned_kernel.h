#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/base/job.h"
#include "core/contrast/task.h"
#include "core/learn/classifier.h"
#include "core/learn/loss.h"
#include "core/numeric/quadrature.h"

namespace driftlab {

/// A rule for ∫ dx′ at `from` that resolves q, the data and any kernel learned from them, tails included.
/// `extraEdges` adds places at which some other integrand changes.
Quadrature rowQuadrature(const Task& task, double from, std::size_t pointsPerPanel,
                         std::span<const double> extraEdges = {});

/// The kernel that a classifier implies (Eq. 12): p = q·h/(1 − h), that is log p = log q + logit h.
/// In general it does not integrate to 1. What it does integrate to is its row mass.
class LearnedKernel {
public:
    LearnedKernel(std::shared_ptr<const Task> task, std::shared_ptr<const Classifier> classifier)
        : task_(std::move(task)), classifier_(std::move(classifier)) {}

    [[nodiscard]] const Task& task() const { return *task_; }
    [[nodiscard]] bool isNormalised() const { return classifier_->isNormalised(); }

    [[nodiscard]] std::vector<double> logits(const PointPairs& pairs) const {
        return classifier_->logits(*task_, pairs);
    }
    /// log p, before normalising.
    [[nodiscard]] std::vector<double> logRaw(const PointPairs& pairs) const;

    /// How closely a row mass is computed: to about 1e-3, which no plot can show, or to 1e-6.
    enum class Precision { Plot, Report };
    [[nodiscard]] double logRowMass(double from, Precision precision) const;

    /// p/(row mass), in the data's own units.
    [[nodiscard]] std::vector<double> density(const PointPairs& pairs, Precision precision,
                                              const Job& job = {}) const;

    /// The kernel as the q of a further round, with a tenth of this round's q kept to cover what it misses.
    [[nodiscard]] ContrastPointer asContrast(const Job& job = {}) const;

private:
    std::shared_ptr<const Task> task_;
    std::shared_ptr<const Classifier> classifier_;
};

}  // namespace driftlab
