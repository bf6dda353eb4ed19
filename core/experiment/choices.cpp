#include "core/experiment/choices.h"

#include <algorithm>

#include "core/contrast/catalogue.h"

namespace driftlab {
namespace {

constexpr std::uint64_t previewSamples = 8000;

/// The recipe alone decides which pairs are real. A spline is fitted to them the efficient way under either.
bool fitsEfficiently(const Settings& settings) {
    return settings.recipe == "efficient" || settings.model == "spline";
}

/// Whether `choice` is `wanted`, or is auto and `usual` holds.
bool comesTo(const std::string& choice, std::string_view wanted, bool usual) {
    return choice == "auto" ? usual : choice == wanted;
}

Model modelOf(const Settings& settings) {
    if (settings.model == "spline") return Model::Spline;
    return settings.model == "gaussian" ? Model::Gaussian : Model::Network;
}

Recipe::Mirror mirrorOf(const Settings& settings) {
    if (comesTo(settings.mirrorPairs, "tested", settings.recipe == "efficient"))
        return Recipe::Mirror::IfReversible;
    return settings.mirrorPairs == "always" ? Recipe::Mirror::Always : Recipe::Mirror::Never;
}

}  // namespace

Recipe recipeOf(const Settings& settings) {
    const bool efficient = fitsEfficiently(settings);
    // The Gaussian model minimises one fixed loss, so it takes several draws at once in place of fresh ones.
    const bool fixedDraws = settings.model == "gaussian";
    return {.everyPair = comesTo(settings.realPairs, "all", settings.recipe == "efficient"),
            .negatives = settings.negatives.value_or(efficient && fixedDraws ? 3 : 1),
            .fresh = !fixedDraws && comesTo(settings.negativeDraws, "fresh", efficient),
            .wideShare = settings.wideShare.value_or(efficient && !fixedDraws ? 0.2 : 0),
            .mirror = mirrorOf(settings)};
}

TrainingOptions trainingOptions(const Settings& settings) {
    const bool efficient = fitsEfficiently(settings);
    return {.model = modelOf(settings),
            .loss = comesTo(settings.loss, "logistic", efficient) ? Loss::Logistic : Loss::Squared,
            .seed = settings.seed,
            .offset = comesTo(settings.logitOffset, "gaussian", efficient),
            .waves = efficient ? settings.waveInputs : settings.waveInputs.value_or(0),
            .hidden = settings.hidden,
            .epochs = settings.epochs,
            .batch = settings.batch,
            .learningRate = settings.learningRate,
            .averaging = settings.weightAveraging == "on"};
}

Settings withUsualLossAsAuto(Settings settings) {
    if (settings.loss == "squared" && !fitsEfficiently(settings)) settings.loss = "auto";
    return settings;
}

Settings previewOf(Settings settings) {
    settings.samples = std::min(settings.samples, previewSamples);
    // The Gaussian model is as quick, and a spline would hide what it cannot learn.
    if (settings.model == "mlp" && settings.stateDimension() == 1) settings.model = "spline";
    if (settings.model == "mlp") settings.epochs = 4;
    if (contrastNamed(settings.q) == contrastNamed("adaptive")) settings.q = Settings().q;
    settings.recipe = "efficient";
    settings.uncertainty = false;
    return settings;
}

}  // namespace driftlab
