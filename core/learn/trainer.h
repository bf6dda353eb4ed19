#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/job.h"
#include "core/contrast/task.h"
#include "core/learn/network.h"

namespace driftlab {

struct TrainingOptions {
    std::vector<std::size_t> hidden{64, 64};
    std::optional<std::size_t> epochs{};  ///< By default, from the number of pairs.
    std::size_t batch = 256;
    double learningRate = 0.007;
    std::uint64_t seed = 1;
};

/// Throws an InputError if training on so many pairs would exceed the limit on work.
void requireAffordable(const TrainingOptions& options, std::size_t pairs);

/// Minimises the squared loss with Adam, at a rate that decays as a cosine. Weight decay grows as
/// the pairs get fewer. The classifier is a running average of the iterates, which takes the noise of single
/// steps out of what is watched.
class Trainer {
public:
    /// `task` must outlive the trainer.
    Trainer(const Task& task, TrainingOptions options);
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;

    /// Stops early if training diverges.
    void advanceTo(std::size_t step, const Job& job);

    [[nodiscard]] const Network& classifier() const { return average_; }
    [[nodiscard]] std::size_t step() const { return step_; }
    [[nodiscard]] std::size_t totalSteps() const { return epochs_ * stepsPerEpoch_; }
    [[nodiscard]] std::size_t epochs() const { return epochs_; }
    [[nodiscard]] double epoch() const {
        return static_cast<double>(step_) / static_cast<double>(stepsPerEpoch_);
    }
    /// Whether the loss has stopped being a number, or stayed well above a coin's ¼.
    [[nodiscard]] bool hasDiverged() const { return diverged_; }
    [[nodiscard]] double pairsPerSecond() const { return seconds_ > 0 ? pairsSeen_ / seconds_ : 0; }

private:
    void shuffle();
    void gatherBatch();
    void update();

    const Task& task_;
    TrainingOptions options_;
    std::size_t epochs_;
    double firstLayerDecay_;  ///< Keeps the classifier smooth where pairs are few.
    double laterDecay_;  ///< Only matters for a series so short that the network could learn it by heart.
    std::size_t stepsPerEpoch_;
    std::vector<float> features_;
    std::vector<std::uint32_t> order_;

    Network network_;
    Network average_;
    Network::Pass pass_;
    std::vector<float> batchFeatures_;
    std::vector<std::uint8_t> batchLabels_;
    simd::AlignedFloats gradient_;
    simd::AlignedFloats meanGradient_;
    simd::AlignedFloats meanSquare_;

    std::size_t step_ = 0;
    double recentLoss_ = 0.25;
    bool diverged_ = false;
    double pairsSeen_ = 0;
    double seconds_ = 0;
};

}  // namespace driftlab
