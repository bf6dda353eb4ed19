#include "core/learn/network_learner.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/learn/features.h"
#include "core/learn/network.h"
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

class NetworkClassifier : public Classifier {
public:
    explicit NetworkClassifier(Network network) : network_(std::move(network)) {}

    [[nodiscard]] std::vector<double> logits(const Task& task, const PointPairs& pairs) const override {
        const std::vector<float> values = network_.logits(featuresOf(pairs, task.dataset->geometry));
        return {values.begin(), values.end()};
    }

private:
    Network network_;
};

class NetworkLearner : public Learner {
public:
    NetworkLearner(const Task& task, TrainingOptions options);

    [[nodiscard]] std::size_t epochs() const override { return epochs_; }
    [[nodiscard]] std::size_t stepsPerEpoch() const override { return stepsPerEpoch_; }
    bool advance(std::size_t step, const Job& job) override;
    [[nodiscard]] std::shared_ptr<const Classifier> classifier() const override {
        return std::make_shared<NetworkClassifier>(average_);
    }

private:
    void shuffle(std::size_t epoch);
    void gatherBatch(std::size_t index);
    void update(std::size_t step);
    [[nodiscard]] bool hasCollapsed() const;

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
    double recentLoss_ = 0.25;
};

NetworkLearner::NetworkLearner(const Task& task, TrainingOptions options)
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

bool NetworkLearner::advance(std::size_t step, const Job& job) {
    job.throwIfCancelled();
    if (step % stepsPerEpoch_ == 0) shuffle(step / stepsPerEpoch_);
    gatherBatch(step % stepsPerEpoch_);
    const double loss = pass_.differentiate(options_.loss, batchFeatures_, batchLabels_, gradient_);
    countPairs(batchLabels_.size());
    const auto pairs = static_cast<double>(batchLabels_.size());
    recentLoss_ = std::lerp(recentLoss_, loss, std::min(0.1, pairs / pairsInRecentLoss));
    if (!(recentLoss_ < divergedLoss)) return false;
    update(step);
    return step + 1 < totalSteps() || !hasCollapsed();
}

void NetworkLearner::shuffle(std::size_t epoch) {
    Random random(options_.seed, Purpose::Shuffle, epoch);
    for (std::size_t i = order_.size(); i > 1; --i) std::swap(order_[i - 1], order_[random.below(i)]);
}

void NetworkLearner::gatherBatch(std::size_t index) {
    // The batches of an epoch are of even size: a short last one would take a full step on little evidence.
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

void NetworkLearner::update(std::size_t step) {
    const double progress = static_cast<double>(step) / static_cast<double>(totalSteps());
    const auto count = static_cast<double>(step + 1);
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

/// A rate that is far too high can also end in a classifier that is worse than a coin, or that ignores its
/// input because every unit has died.
bool NetworkLearner::hasCollapsed() const {
    const LabelledPairs sample = task_.training.select(spreadIndices(task_.training.size(), 4000));
    std::vector<double> answers = classifier()->logits(task_, sample.pairs);
    double loss = 0;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        answers[i] = sigmoid(answers[i]);
        loss += std::pow(answers[i] - sample.labels[i], 2) / static_cast<double>(answers.size());
    }
    if (!(loss < 0.27)) return true;
    std::ranges::sort(answers);
    const double spread = answers[answers.size() * 9 / 10] - answers[answers.size() / 10];
    return options_.learningRate > TrainingOptions().learningRate && spread < 1e-4;
}

}  // namespace

std::unique_ptr<Learner> networkLearner(const Task& task, const TrainingOptions& options) {
    return std::make_unique<NetworkLearner>(task, options);
}

double networkOperations(const TrainingOptions& options, std::size_t pairs) {
    double weights = 0;
    std::size_t inputs = 2;
    for (const std::size_t units : options.hidden) {
        weights += static_cast<double>(inputs * simd::paddedLength(units));
        inputs = simd::paddedLength(units);
    }
    // Each weight takes six operations for each pair, and about forty for each step.
    const double perPair = weights * (6 + 40 / static_cast<double>(std::min(options.batch, pairs)));
    return perPair * static_cast<double>(pairs) * static_cast<double>(epochsFor(options, pairs));
}

}  // namespace driftlab
