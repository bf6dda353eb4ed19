#include "core/experiment/training_run.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/stopwatch.h"

namespace driftlab {
namespace {

/// A round trains for about this long while earlier checkpoints are scored, and then reports.
constexpr double roundSeconds = 0.04;
constexpr std::size_t scoredPerRound = 5;

std::vector<std::size_t> checkpointSteps(std::size_t totalSteps, std::size_t count) {
    if (count < 2) return {totalSteps};
    std::vector<std::size_t> steps{0};
    for (const double share : Interval{0, 1}.grid(count)) {
        if (share == 0 || steps.back() == totalSteps) continue;
        const auto wanted =
            static_cast<std::size_t>(std::lround(std::pow(share, 3) * static_cast<double>(totalSteps)));
        steps.push_back(std::max(wanted, steps.back() + 1));
    }
    return steps;
}

/// A rate that is far too high can also end in a classifier that is worse than a coin, or that ignores its
/// input because every unit has died.
bool hasCollapsed(const LearnedKernel& kernel, const TrainingOptions& options) {
    const LabelledPairs sample =
        kernel.task().training.select(spreadIndices(kernel.task().training.size(), 4000));
    std::vector<double> answers = kernel.logits(sample.pairs);
    double loss = 0;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        answers[i] = sigmoid(answers[i]);
        loss += std::pow(answers[i] - sample.labels[i], 2) / static_cast<double>(answers.size());
    }
    if (!(loss < 0.27)) return true;
    std::ranges::sort(answers);
    const double spread = answers[answers.size() * 9 / 10] - answers[answers.size() / 10];
    return options.learningRate > TrainingOptions().learningRate && spread < 1e-4;
}

}  // namespace

TrainingOptions trainingOptions(const Settings& settings) {
    return {settings.hidden, settings.epochs, settings.batch, settings.learningRate, settings.seed};
}

bool runTraining(const std::shared_ptr<const Task>& task, const Scorer* scorer,
                 const TrainingOptions& options, std::size_t checkpoints, Training& training,
                 const Job& job) {
    Trainer trainer(*task, options);
    const std::vector<std::size_t> steps = checkpointSteps(trainer.totalSteps(), checkpoints);
    training = {
        .plannedCheckpoints = steps.size(), .totalSteps = trainer.totalSteps(), .epochs = trainer.epochs()};
    std::vector<Checkpoint> taken;
    const auto isTraining = [&] { return taken.size() < steps.size() && !trainer.hasDiverged(); };
    const auto trainOneRound = [&] {
        for (const Stopwatch round; isTraining() && round.seconds() < roundSeconds;) {
            trainer.advanceTo(std::min(steps[taken.size()], trainer.step() + 8), job);
            if (trainer.step() < steps[taken.size()] || trainer.hasDiverged()) continue;
            taken.push_back({trainer.step(), trainer.epoch(),
                             std::make_shared<LearnedKernel>(task, trainer.classifier())});
        }
    };
    const auto unscored = [&] {
        return scorer != nullptr ? training.checkpoints.size() - training.scores.size() : 0;
    };

    while (isTraining() || unscored() > 0) {
        std::vector<Scores> scores(std::min(unscored(), scoredPerRound));
        parallelFor(1 + scores.size(), [&](std::size_t part) {
            if (part == 0) return trainOneRound();
            job.throwIfCancelled();
            scores[part - 1] = scorer->quick(*training.checkpoints[training.scores.size() + part - 1].kernel);
        });
        training.checkpoints = taken;
        training.scores.insert(training.scores.end(), scores.begin(), scores.end());
        training.pairsPerSecond = trainer.pairsPerSecond();
        job.report(static_cast<double>(trainer.step()) / static_cast<double>(trainer.totalSteps()));
    }
    if (trainer.hasDiverged() || hasCollapsed(*taken.back().kernel, options)) return false;
    if (scorer != nullptr) training.summary = scorer->full(*taken.back().kernel, job);
    return true;
}

}  // namespace driftlab
