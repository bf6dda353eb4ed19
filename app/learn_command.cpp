#include <fmt/core.h>

#include "app/commands.h"
#include "app/progress_bar.h"
#include "core/base/text.h"
#include "core/experiment/pipeline.h"
#include "core/experiment/warnings.h"
#include "core/series/series_file.h"

namespace driftlab::app {
namespace {

void describeData(const Snapshot& run, Report& report) {
    const Series& series = *run.series;
    const std::size_t transitions = series.transitionCount(run.dataset->lag, series.whole());
    report["observations"] = series.size();
    report["transitions"] = transitions;
    report["segments"] = series.segments.size();
    report["mean"] = meanOf(series.values);
    report["training_pairs"] = run.task->training.size();
    report["held_out_pairs"] = run.task->heldOut.size();
    report.say("Observations", fmt::format("{} of {}, with mean {}", countText(series.size()), series.name,
                                           roundedText(meanOf(series.values).front(), 5)));
    report.say("Transitions", countText(transitions));
    report.say("Pairs", fmt::format("{} to train on, {} held out", countText(run.task->training.size()),
                                    countText(run.task->heldOut.size())));
}

void describeScores(const Snapshot& run, Report& report) {
    const auto add = [&](const std::string& key, const std::string& label, double value, int digits) {
        report[key] = value;
        report.say(label, roundedText(value, digits));
    };
    const Scores& scores = *run.training.summary;
    add("training_loss", "Training loss", scores.trainingLoss, 5);
    add("held_out_loss", "Held-out loss", scores.heldOutLoss, 5);
    if (const std::optional<References>& references = run.scorer->references()) {
        add("epsilon_star", "Least possible loss ε*", references->epsilonStar, 5);
        add("excess_risk", "Excess risk", scores.truth->excessRisk, 3);
        add("kl", "KL from the truth", scores.truth->kl, 3);
        add("euler_kl", "KL of one Euler step", references->eulerKl, 3);
        add("total_variation", "Total variation", scores.truth->totalVariation, 3);
    }
    add("held_out_log_likelihood", "Held-out log-likelihood", scores.heldOutLogLikelihood, 6);
    const RowMass& mass = scores.rowMass;
    report["row_mass"] = {{"mean", mass.mean}, {"min", mass.lowest}, {"max", mass.highest}};
    report.say("Row mass",
               fmt::format("{:.4g} on average, from {:.3g} to {:.3g}", mass.mean, mass.lowest, mass.highest));
    report["epochs"] = run.training.epochs;
    report["pairs_per_second"] = run.training.pairsPerSecond;
    report.say("Training speed", roundedText(run.training.pairsPerSecond / 1e6) + " million pairs a second");
}

}  // namespace

Snapshot runToEnd(const Settings& settings, std::size_t checkpoints, Report& report) {
    Snapshot run = [&] {
        ProgressBar bar;
        return Pipeline(checkpoints).run(settings, {}, [&](const Snapshot& now) {
            bar.show(nameOf(now.phase), now.progress);
        });
    }();
    if (run.problem) {
        const bool badInput = run.outcome == Outcome::Failed && !run.problem->field().empty();
        if (badInput) throw InputError(*run.problem);
        throw std::runtime_error(run.problem->what());
    }
    for (const Warning& warning : warningsAbout(run)) report.warn(warning.message);
    return run;
}

Report learn(const Invocation& invocation) {
    const PointPairs at = invocation.at ? readPairs(*invocation.at) : PointPairs();
    Report report;
    const Snapshot run = runToEnd(invocation.settings, 1, report);
    if (run.process) describePotential(run.process->potential(), run.settings.eta, report);
    describeData(run, report);
    describeScores(run, report);
    const LearnedKernel& kernel = *run.training.checkpoints.back().kernel;
    report.sayDensities(at, kernel.density(at, LearnedKernel::Precision::Report));
    return report;
}

}  // namespace driftlab::app
