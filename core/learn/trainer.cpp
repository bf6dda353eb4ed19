#include "core/learn/trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/learn/features.h"
#include "core/simd/dense.h"

namespace driftlab {
namespace {

constexpr double meanDecay = 0.9;
constexpr double squareDecay = 0.999;
constexpr double adamEpsilon = 1e-8;
/// The average reaches back over about 1/`averagingPower` of the steps so far.
constexpr double averagingPower = 8;
/// A saturated classifier is wrong on half of the pairs, with a loss of ½.
constexpr double divergedLoss = 0.4;
constexpr double pairsInRecentLoss = 4000;

/// How much less data there is than in 100,000 observations, where the defaults are tuned.
double scarcity(std::size_t pairs) {
    return 45'000 / static_cast<double>(pairs);
}

/// A short series needs more passes to get enough steps, and a long one fewer.
std::size_t epochsFor(const TrainingOptions& options, std::size_t pairs) {
    return options.epochs.value_or(std::lround(std::min(140.0, 40 * std::cbrt(scarcity(pairs)))));
}

void shrink(std::span<float> weights, double share) {
    const auto factor = static_cast<float>(std::max(0.0, 1 - share));
    for (float& weight : weights) weight *= factor;
}

}  // namespace

void requireAffordable(const TrainingOptions& options, std::size_t pairs) {
    double weights = 0;
    std::size_t inputs = 2;
    for (const std::size_t units : options.hidden) {
        weights += static_cast<double>(inputs * simd::paddedLength(units));
        inputs = simd::paddedLength(units);
    }
    // Each weight takes six operations for each pair, and about forty for each step.
    const double perPair = weights * (6 + 40 / static_cast<double>(std::min(options.batch, pairs)));
    const double operations =
        perPair * static_cast<double>(pairs) * static_cast<double>(epochsFor(options, pairs));
    if (operations > limits::trainingOperations) {
        throw InputError("epochs",
                         fmt::format("Training would take {} operations, and the limit is {}. Use fewer "
                                     "epochs, fewer samples or a smaller network.",
                                     roundedText(operations, 2), roundedText(limits::trainingOperations)));
    }
}

Trainer::Trainer(const Task& task, TrainingOptions options)
    : task_(task),
      options_(std::move(options)),
      epochs_(epochsFor(options_, task.training.size())),
      firstLayerDecay_(std::min(0.08, 0.03 * std::sqrt(scarcity(task.training.size())))),
      laterDecay_(std::pow(scarcity(task.training.size()) / 70, 1.5)),
      stepsPerEpoch_((task.training.size() + options_.batch - 1) / options_.batch),
      features_(featuresOf(task.training.pairs, task.dataset->geometry)),
      order_(task.training.size()),
      network_(2 * task.training.pairs.dimension(), options_.hidden, Random(options_.seed, Purpose::Weights)),
      average_(network_),
      pass_(network_),
      gradient_(network_.parameters().size()),
      meanGradient_(gradient_.size()),
      meanSquare_(gradient_.size()) {
    std::iota(order_.begin(), order_.end(), 0);
}

void Trainer::advanceTo(std::size_t step, const Job& job) {
    const Stopwatch stopwatch;
    while (step_ < step && !diverged_) {
        job.throwIfCancelled();
        if (step_ % stepsPerEpoch_ == 0) shuffle();
        gatherBatch();
        const double loss = pass_.squaredLoss(batchFeatures_, batchLabels_, gradient_);
        const auto pairs = static_cast<double>(batchLabels_.size());
        pairsSeen_ += pairs;
        recentLoss_ = std::lerp(recentLoss_, loss, std::min(0.1, pairs / pairsInRecentLoss));
        diverged_ = !(recentLoss_ < divergedLoss);
        if (!diverged_) update();
    }
    seconds_ += stopwatch.seconds();
}

void Trainer::shuffle() {
    Random random(options_.seed, Purpose::Shuffle, step_ / stepsPerEpoch_);
    for (std::size_t i = order_.size(); i > 1; --i) std::swap(order_[i - 1], order_[random.below(i)]);
}

void Trainer::gatherBatch() {
    // The batches of an epoch are of even size: a short last one would take a full step on little evidence.
    const std::size_t index = step_ % stepsPerEpoch_;
    const std::size_t first = index * order_.size() / stepsPerEpoch_;
    const std::size_t count = (index + 1) * order_.size() / stepsPerEpoch_ - first;
    const std::size_t width = features_.size() / order_.size();
    batchFeatures_.resize(count * width);
    batchLabels_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t pair = order_[first + i];
        for (std::size_t k = 0; k < width; ++k) batchFeatures_[i * width + k] = features_[pair * width + k];
        batchLabels_[i] = task_.training.labels[pair];
    }
}

void Trainer::update() {
    const double progress = static_cast<double>(step_) / static_cast<double>(totalSteps());
    const auto count = static_cast<double>(++step_);
    const double rate = options_.learningRate * (1 + std::cos(std::numbers::pi * progress)) / 2;
    const double rootCorrection = std::sqrt(1 - std::pow(squareDecay, count));
    const simd::AdamStep adamStep{
        .rate = static_cast<float>(rate * rootCorrection / (1 - std::pow(meanDecay, count))),
        .meanDecay = static_cast<float>(meanDecay),
        .squareDecay = static_cast<float>(squareDecay),
        .epsilon = static_cast<float>(adamEpsilon * rootCorrection),
    };
    const std::span<float> current = network_.parameters();
    simd::adam(adamStep, gradient_.data(), meanGradient_.data(), meanSquare_.data(), current);
    shrink(current.first(network_.firstLayerSize()), rate * firstLayerDecay_);
    shrink(current.subspan(network_.firstLayerSize()), rate * laterDecay_);

    const auto share = static_cast<float>(averagingPower / (averagingPower + count - 1));
    const std::span<float> average = average_.parameters();
    for (std::size_t i = 0; i < average.size(); ++i) average[i] += share * (current[i] - average[i]);
}

}  // namespace driftlab
