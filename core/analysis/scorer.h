#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/job.h"
#include "core/learn/learned_kernel.h"
#include "core/truth/true_kernel.h"

namespace driftlab {

/// A learned kernel against the true one. Each is a mean over x ∼ π.
struct TruthScores {
    double kl = 0;              ///< KL(p* ‖ p), with p normalised.
    double totalVariation = 0;  ///< ½∫|p − p*|, with p normalised.
    double excessRisk = 0;      ///< E (h − h*)², with x′ ∼ (p* + q)/2.
};

/// ∫ p dx′ before normalising: its mean over x, and its extremes over the central 99% of x.
struct RowMass {
    double mean = 0;
    double lowest = 0;
    double highest = 0;
};

struct Scores {
    double trainingLoss = 0;
    double heldOutLoss = 0;
    double heldOutLogLikelihood = 0;  ///< The mean of log p over held-out transitions, with p normalised.
    RowMass rowMass{};
    std::optional<TruthScores> truth{};
};

/// What the task allows at best, and what is had without learning.
struct References {
    double epsilonStar = 0;  ///< The risk of h*: ½ E_π ∫ p*q/(p* + q).
    double eulerKl = 0;      ///< KL(p* ‖ one Euler step).
    double uncovered = 0;    ///< The share of true transitions that end where q is below a hundredth of p*.
};

/// Scores classifiers for one task. Everything that does not depend on the classifier is computed once.
class Scorer {
public:
    /// `truth` is null for a measured series.
    Scorer(std::shared_ptr<const Task> task, const TrueKernel* truth, const Job& job = {});

    [[nodiscard]] const std::optional<References>& references() const { return references_; }

    /// In a few milliseconds, for the curves drawn during training: the losses and the likelihood are taken
    /// on a fixed sample of the pairs.
    [[nodiscard]] Scores quick(const LearnedKernel& kernel) const;
    /// With the losses and the likelihood taken on every pair.
    [[nodiscard]] Scores full(const LearnedKernel& kernel, const Job& job = {}) const;

private:
    /// The quadrature over x′ at one x, with what is known at its nodes.
    struct Row {
        double from = 0;
        double weight = 0;
        Quadrature rule{};
        std::vector<float> features{};
        std::vector<double> logContrast{};
        std::vector<double> truth{};
    };

    void measureReferences(const TrueKernel& truth);
    static TruthScores compare(const Row& row, std::span<const float> logits, double logMass);

    std::shared_ptr<const Task> task_;
    std::vector<Row> rows_;
    std::optional<References> references_;
    LabelledPairs trainingSample_;
    LabelledPairs heldOutSample_;
    PointPairs transitionSample_;
};

}  // namespace driftlab
