#include <algorithm>
#include <cmath>

#include "core/figure/builders.h"

namespace driftlab::figures {
namespace {

using Measure = double (*)(const Scores&);

bool isReady(const Scene& scene) {
    return !scene.run().training.scores.empty();
}

Axis stepAxis(const Scene& scene) {
    return {"training step",
            {1, std::max(10.0, 1.2 * static_cast<double>(scene.run().training.totalSteps))},
            true};
}

/// The measure up to the checkpoint in view. Step 0 has no place on a logarithmic axis.
Trace history(const Scene& scene, Trace trace, Measure measure) {
    const Training& training = scene.run().training;
    for (std::size_t i = 0; i < std::min(scene.checkpointIndex() + 1, training.scores.size()); ++i) {
        const std::size_t step = training.checkpoints[i].step;
        if (step > 0) trace.add(static_cast<double>(step), measure(training.scores[i]));
    }
    return trace;
}

/// Over all of training, not only what is in view, so that the axes hold still during playback.
Interval extent(const Scene& scene, Measure measure) {
    const auto [low, high] = std::ranges::minmax(scene.run().training.scores, {}, measure);
    return {measure(low), measure(high)};
}

Trace level(const Scene& scene, Trace trace, double value) {
    const Interval steps = stepAxis(scene).range;
    trace.mark = Mark::Guide;
    trace.add(steps.low, value);
    trace.add(steps.high, value);
    return trace;
}

Panel likelihoodPanel(const Scene& scene) {
    const Measure likelihood = [](const Scores& scores) { return scores.heldOutLogLikelihood; };
    const double untrained = likelihood(scene.run().training.scores.front());
    const Interval seen = extent(scene, likelihood);
    const double margin = std::max(0.05, 0.15 * seen.width());
    return {"likelihood",
            "Held-out log-likelihood",
            stepAxis(scene),
            {"mean log p", {seen.low - margin, seen.high + margin}},
            {level(scene, {"contrast", "q alone", Role::Contrast}, untrained),
             history(scene, {"learned", "learned", Role::Learned}, likelihood)}};
}

}  // namespace

std::optional<Figure> loss(Scene& scene) {
    if (!isReady(scene)) return std::nullopt;
    const Measure training = [](const Scores& scores) { return scores.trainingLoss; };
    const Measure heldOut = [](const Scores& scores) { return scores.heldOutLoss; };
    Panel panel{"loss", "The classifier's loss", stepAxis(scene), {"mean (h − label)²"}};
    double floor = std::min(extent(scene, training).low, extent(scene, heldOut).low);
    if (const std::optional<References>& references = scene.run().scorer->references()) {
        panel.traces.push_back(level(scene, {"floor", "floor ε*", Role::Truth}, references->epsilonStar));
        floor = std::min(floor, references->epsilonStar - 0.005);
    }
    const double ceiling = std::max({0.255, extent(scene, training).high, extent(scene, heldOut).high});
    panel.y.range = Interval{std::floor(100 * floor) / 100, ceiling}.padded(0.04);
    panel.traces.push_back(history(scene, {"held-out", "held out", Role::HeldOut}, heldOut));
    panel.traces.push_back(history(scene, {"training", "training", Role::Learned}, training));
    return Figure{panel};
}

std::optional<Figure> accuracy(Scene& scene) {
    if (!isReady(scene)) return std::nullopt;
    const std::optional<References>& references = scene.run().scorer->references();
    if (!references) return Figure{likelihoodPanel(scene)};
    // The floor keeps an exact fit on the logarithmic axis.
    static constexpr double smallest = 1e-9;
    const Measure kl = [](const Scores& scores) { return std::max(scores.truth->kl, smallest); };
    const double euler = std::max(references->eulerKl, smallest);
    const Interval seen = extent(scene, kl);
    const Interval range{std::min({4e-4, seen.low, euler}) / 2, 2 * std::max(seen.high, euler)};
    return Figure{{"kl",
                   "Distance from the true kernel",
                   stepAxis(scene),
                   {"KL(p* ‖ p)", range, true},
                   {level(scene, {"euler", "Euler", Role::Euler}, euler),
                    history(scene, {"learned", "learned", Role::Learned}, kl)}}};
}

}  // namespace driftlab::figures
