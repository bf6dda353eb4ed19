#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/job.h"
#include "core/learn/classifier.h"
#include "core/learn/loss.h"

namespace driftlab {

enum class Model { Network, Gaussian };

struct TrainingOptions {
    Model model = Model::Network;
    Loss loss = Loss::Squared;
    std::uint64_t seed = 1;

    // For the network.
    std::vector<std::size_t> hidden{64, 64};
    std::optional<std::size_t> epochs{};  ///< By default, from the number of pairs.
    std::size_t batch = 256;
    double learningRate = 0.007;
};

/// Fits a classifier to a task's training pairs, a step at a time.
class Learner {
public:
    /// `task` must outlive the learner.
    static std::unique_ptr<Learner> make(const Task& task, const TrainingOptions& options);

    Learner() = default;
    Learner(const Learner&) = delete;
    Learner& operator=(const Learner&) = delete;
    virtual ~Learner() = default;

    [[nodiscard]] virtual std::size_t epochs() const = 0;
    [[nodiscard]] virtual std::size_t stepsPerEpoch() const = 0;
    [[nodiscard]] std::size_t totalSteps() const { return epochs() * stepsPerEpoch(); }

    /// Takes step number `step`, from 0. Returns false if training has diverged.
    virtual bool advance(std::size_t step, const Job& job) = 0;

    [[nodiscard]] virtual std::shared_ptr<const Classifier> classifier() const = 0;
    /// How many pairs a gradient has been taken at so far.
    [[nodiscard]] double pairsSeen() const { return pairsSeen_; }

protected:
    void countPairs(std::size_t count) { pairsSeen_ += static_cast<double>(count); }

private:
    double pairsSeen_ = 0;
};

/// Throws an InputError if training on so many pairs would exceed the limit on work.
void requireAffordable(const TrainingOptions& options, std::size_t pairs);

}  // namespace driftlab
