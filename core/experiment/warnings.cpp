#include "core/experiment/warnings.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/text.h"

namespace driftlab {
namespace {

Warning mismatchWithModel(const Snapshot& run) {
    const Timing& timing = run.measurement->timing;
    const auto lag = static_cast<double>(run.settings.lag);
    const bool clockDiffers =
        !timing.column.empty() && std::abs(lag * timing.sampling.step / run.settings.eta - 1) > 0.02;
    return {"eta", fmt::format("The data's kernel is far from that of f at η = {}. Check f, and that η "
                               "is the time that one lag of the data takes{}.",
                               exactText(run.settings.eta),
                               clockDiffers ? ", which by its clock is " + timing.spanText(lag) : "")};
}

std::vector<Warning> warningsAboutResult(const Snapshot& run) {
    std::vector<Warning> warnings;
    const Scores& scores = *run.training.summary;

    if (run.process && !run.settings.isMeasured()) {
        double missed = 0;
        for (std::size_t k = 0; k < run.process->dimension(); ++k) {
            // The margin is for a pole of π, whose mass lies closer to its end than any path comes.
            const Interval visited = run.dataset->geometry.range[k].padded(1e-3);
            const Law& law = run.process->stationary(k);
            missed = std::max(missed, law.cdf(visited.low) + 1 - law.cdf(visited.high));
        }
        if (missed > 0.03) {
            warnings.push_back(
                {"samples", fmt::format("The path never reached {} of π's mass, so the kernel there is a "
                                        "guess. It needs more time to mix: more samples, or a longer lag.",
                                        percentText(missed))});
            return warnings;  // Any other fault would follow from this one.
        }
    }
    if (run.truth && run.measurement && scores.truth->kl > 0.1) return {mismatchWithModel(run)};
    const std::optional<References>& references = run.scorer->references();
    if (references && references->uncovered > 0.02) {
        warnings.push_back({"q", fmt::format("{} of the transitions end where q has almost no mass, so the "
                                             "kernel cannot be learned there. Choose a q that covers them.",
                                             percentText(references->uncovered))});
    } else if (!RowMass::trusted.contains(scores.rowMass.mean)) {
        warnings.push_back(
            {"q", fmt::format("The learned kernel's rows integrate to {} and not to 1. Either q is far from "
                              "the kernel, or there are too few samples or epochs.{}",
                              roundedText(scores.rowMass.mean),
                              run.task->recipe.wideShare == 0 ? " The efficient recipe may cure it." : "")});
    }
    // Three standard errors of the held-out loss, whose terms have a deviation of about 0.2.
    const double chance = 0.6 / std::sqrt(static_cast<double>(run.task->heldOut.size()));
    if (scores.heldOutLoss - scores.trainingLoss > 0.01 + chance) {
        warnings.push_back({"epochs",
                            "The classifier does much worse on held-out pairs than on its own. It has too "
                            "few samples for so many epochs, or the series is not stationary."});
    }
    return warnings;
}

}  // namespace

std::vector<Warning> warningsAbout(const Snapshot& run) {
    std::vector<Warning> warnings;
    const auto add = [&](const std::vector<Warning>& more) {
        warnings.insert(warnings.end(), more.begin(), more.end());
    };
    if (run.measurement) add(run.measurement->warnings);
    if (run.diagnosis) add(run.diagnosis->warnings());
    if (run.training.summary && !run.isPreview) add(warningsAboutResult(run));
    return warnings;
}

}  // namespace driftlab
