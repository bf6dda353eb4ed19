#include "core/experiment/pipeline.h"

#include <fmt/core.h>

#include <new>

#include "core/base/text.h"
#include "core/experiment/constants.h"
#include "core/experiment/training_run.h"
#include "core/series/series_file.h"
#include "core/series/simulate.h"

namespace driftlab {
namespace {

std::filesystem::file_time_type timeOfWriting(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::last_write_time(path, ignored);
}

InputError divergence(const Settings& settings) {
    const double usual = Settings().learningRate;
    const double cure = settings.learningRate > usual ? usual : settings.learningRate / 10;
    return {"learning_rate", fmt::format("Training diverged: the classifier is no better than a coin. Lower "
                                         "the learning rate from {} to about {}, or use a larger batch.",
                                         roundedText(settings.learningRate), roundedText(cure))};
}

std::shared_ptr<const Dataset> datasetOf(const Snapshot& run) {
    const std::size_t lag = run.settings.isMeasured() ? run.settings.lag : 1;
    return std::make_shared<const Dataset>(Dataset::of(run.series, lag, run.settings.heldOut));
}

}  // namespace

std::string_view nameOf(Phase phase) {
    switch (phase) {
        case Phase::Reading: return "Reading";
        case Phase::Simulating: return "Simulating";
        case Phase::FirstRound: return "Fitting q";
        default: return "Training";
    }
}

Snapshot Pipeline::run(const Settings& settings, const std::stop_token& stop, const Observer& observer) {
    stop_ = stop;
    observer_ = observer;
    const auto failed = [&](const InputError& problem) {
        return Snapshot{.settings = settings, .outcome = Outcome::Failed, .problem = problem};
    };
    try {
        validate(settings);
        Snapshot next = reusable(resolved(settings));
        const ContrastChoice choice = prepare(next);
        state_ = std::move(next);
        makeTruthAndSeries();
        const bool converged = makeTask(choice) && train();
        state_.outcome = converged ? Outcome::Completed : Outcome::Diverged;
        if (!converged) state_.problem = divergence(settings);
        return state_;
    } catch (const Cancelled&) {
        return {.settings = settings, .outcome = Outcome::Cancelled};
    } catch (const InputError& error) {
        return failed(error);
    } catch (const std::bad_alloc&) {
        return failed({"", "There is not enough memory. Use fewer samples."});
    } catch (const std::exception& error) {
        return failed({"", error.what()});
    }
}

std::optional<InputError> Pipeline::check(const Settings& settings) {
    try {
        validate(settings);
        Snapshot next{.settings = resolved(settings)};
        Pipeline().prepare(next);
        return std::nullopt;
    } catch (const InputError& error) {
        return error;
    }
}

Snapshot Pipeline::reusable(const Settings& settings) const {
    const auto changed = [&](Stage stage) { return changes(stage, state_.settings, settings); };
    Snapshot next{.settings = settings};

    // The potentials are compared, and not their settings, because a constant may belong to q alone.
    if (const std::optional<std::string> f = settings.potential(); f && state_.process) {
        const Potential wanted = Potential::read(*f, settings.constants);
        const Potential& known = state_.process->potential();
        if (wanted.text == known.text && wanted.constants == known.constants) {
            next.process = state_.process;
            next.modes = state_.modes;
            if (!changed(Stage::Lag)) next.truth = state_.truth;
        }
    }
    const bool sameSource = settings.isMeasured()
                                ? timeOfWriting(settings.data) == dataTime_
                                : next.process && !changed(Stage::Lag) && !changed(Stage::Series);
    if (!sameSource || changed(Stage::Data)) return next;
    next.series = state_.series;
    next.integrator = state_.integrator;
    if (settings.lag == state_.settings.lag && settings.heldOut == state_.settings.heldOut)
        next.dataset = state_.dataset;

    if (changed(Stage::Process) || changed(Stage::Lag) || changed(Stage::Series) || changed(Stage::Pairs))
        return next;
    const bool taskIsLearned = contrastNamed(settings.q) == contrastNamed("adaptive");
    if (taskIsLearned && changed(Stage::Classifier)) return next;
    next.task = state_.task;
    next.scorer = state_.scorer;
    if (!changed(Stage::Classifier) && state_.training.summary) next.training = state_.training;
    return next;
}

/// Makes every check that can refuse the settings, before the last good state is given up.
ContrastChoice Pipeline::prepare(Snapshot& next) {
    const Settings& settings = next.settings;
    const std::optional<std::string> f = settings.potential();
    if (f && !next.process) next.process = std::make_shared<const Process>(*f, settings.constants);
    ContrastChoice choice(settings.q, settings.constants, f.has_value());
    if (!settings.isMeasured()) {
        requireEnoughTransitions(settings.samples - 1, "samples");
        requireAffordable(trainingOptions(settings), settings.samples / 2);
        planSteps(*next.process, settings.eta, settings.samples);
        return choice;
    }
    const auto writtenAt = timeOfWriting(settings.data);
    if (!next.series) {
        const Job job{
            stop_, [&](double fraction) {
                if (observer_)
                    observer_({.settings = settings, .phase = Phase::Reading, .progress = fraction});
            }};
        const ReadOptions options{settings.column, settings.transform == "log", settings.reverse};
        next.series = std::make_shared<const Series>(readSeries(settings.data, options, job));
    }
    if (!next.dataset) next.dataset = datasetOf(next);
    requireAffordable(trainingOptions(settings), next.series->size() / 2);
    dataTime_ = writtenAt;
    return choice;
}

void Pipeline::makeTruthAndSeries() {
    const Settings& settings = state_.settings;
    if (state_.process && !state_.truth) {
        Job{stop_}.throwIfCancelled();
        if (!state_.modes) state_.modes = std::make_shared<const Modes>(state_.process);
        state_.truth = std::make_shared<const TrueKernel>(state_.modes, settings.eta);
    }
    if (!state_.series) {
        const SimulationOptions options{
            .eta = settings.eta, .samples = settings.samples, .seed = settings.seed};
        Simulation simulation = simulate(*state_.process, options, begin(Phase::Simulating));
        state_.series = std::make_shared<const Series>(std::move(simulation.series));
        state_.integrator =
            std::make_shared<const Integrator>(*state_.process, simulation.plan, settings.seed);
    }
    if (!state_.dataset) state_.dataset = datasetOf(state_);
}

bool Pipeline::makeTask(const ContrastChoice& choice) {
    if (state_.task) return true;
    const Settings& settings = state_.settings;
    const auto cut = [&](const ContrastPointer& contrast, std::uint64_t round) {
        Job{stop_}.throwIfCancelled();
        return std::make_shared<const Task>(Task::of(state_.dataset, contrast, settings.seed, round));
    };
    ContrastPointer contrast =
        choice.make({state_.dataset->geometry, state_.process, settings.eta, settings.localSigma});
    if (choice.isAdaptive()) {
        // The first round tosses its own coins, so that q does not know which pairs the second keeps.
        const Job job = begin(Phase::FirstRound);
        Training first;
        if (!runTraining(cut(contrast, 1), nullptr, trainingOptions(settings), 1, first, job)) return false;
        contrast = first.checkpoints.back().kernel->asContrast(job);
    }
    state_.task = cut(contrast, 0);
    return true;
}

bool Pipeline::train() {
    if (state_.training.summary) return true;
    const Job job = begin(Phase::Training);
    if (!state_.scorer) state_.scorer = std::make_shared<const Scorer>(state_.task, state_.truth.get(), job);
    return runTraining(state_.task, state_.scorer.get(), trainingOptions(state_.settings), checkpoints_,
                       state_.training, job);
}

Job Pipeline::begin(Phase phase) {
    state_.phase = phase;
    state_.progress = 0;
    if (observer_) observer_(state_);
    return {stop_, [this](double fraction) {
                // A simulation reports far more often than anyone can watch.
                if (state_.phase == Phase::Simulating && fraction < state_.progress + 0.01) return;
                state_.progress = fraction;
                if (observer_) observer_(state_);
            }};
}

}  // namespace driftlab
