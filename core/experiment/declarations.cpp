#include "core/base/limits.h"
#include "core/contrast/catalogue.h"
#include "core/experiment/settings.h"

namespace driftlab {
namespace {

bool simulated(const Settings& settings) {
    return !settings.isMeasured();
}

bool measured(const Settings& settings) {
    return settings.isMeasured();
}

bool hasPotential(const Settings& settings) {
    return settings.potential().has_value();
}

bool hasLocalContrast(const Settings& settings) {
    return contrastNamed(settings.q) == contrastNamed("local");
}

bool hasNetwork(const Settings& settings) {
    return settings.model == "mlp";
}

/// The largest whole number that every reader of JSON keeps exactly.
constexpr double largestSeed = 0x1p53 - 1;

std::vector<Setting> declare() {
    return {
        {.key = "f",
         .label = "Potential f",
         .help = "A formula in x, or a preset: ou, convex, quartic, double-well, tilted-double-well, prinz",
         .stage = Stage::Process,
         .member = &Settings::f},
        {.key = "constants",
         .label = "Constants",
         .help = "The value of a named constant in f or q, as in a=2",
         .stage = Stage::Process,
         .member = &Settings::constants,
         .range = {-1e300, 1e300}},
        {.key = "eta",
         .label = "Lag η",
         .help = "The time η between one observation and the next",
         .stage = Stage::Lag,
         .member = &Settings::eta,
         .range = {1e-30, 1e30},
         .slider = Interval{0.01, 5},
         .applies = hasPotential},
        {.key = "samples",
         .label = "Samples",
         .help = "The number N of observations, so that the path lasts T = Nη",
         .stage = Stage::Series,
         .member = &Settings::samples,
         .range = {1, limits::observations},
         .slider = Interval{1e3, 1e6},
         .applies = simulated},
        {.key = "seed",
         .label = "Seed",
         .help = "Decides every random number: one seed gives one result",
         .stage = Stage::Series,
         .member = &Settings::seed,
         .range = {0, largestSeed}},
        {.key = "data",
         .label = "Data file",
         .help = "A measured series in delimited text, to learn from in place of a simulated one",
         .stage = Stage::Data,
         .member = &Settings::data},
        {.key = "column",
         .label = "Column",
         .help = "The column that holds the series: its name, or its number from 1",
         .stage = Stage::Data,
         .member = &Settings::column,
         .applies = measured},
        {.key = "transform",
         .label = "Transform",
         .help = "Learn from the values as they are, or from their logarithms",
         .stage = Stage::Data,
         .member = &Settings::transform,
         .choices = {"none", "log"},
         .applies = measured},
        {.key = "reverse",
         .label = "Reverse time",
         .help = "Read the rows from last to first",
         .stage = Stage::Data,
         .member = &Settings::reverse,
         .applies = measured},
        {.key = "lag",
         .label = "Lag in rows",
         .help = "How many rows of the file lie between x and x′",
         .stage = Stage::Pairs,
         .member = &Settings::lag,
         .range = {1, limits::observations},
         .slider = Interval{1, 100},
         .applies = measured},
        {.key = "q",
         .label = "Contrast q",
         .help = "gaussian, stationary, uniform, student, local, euler, adaptive, or an unnormalised density "
                 "as a formula in which x stands for x′",
         .stage = Stage::Pairs,
         .member = &Settings::q},
        {.key = "local_sigma",
         .label = "Width σ",
         .help = "The deviation of the local contrast; auto is 1.5 times the root mean square of x′ − x",
         .stage = Stage::Pairs,
         .member = &Settings::localSigma,
         .range = {1e-100, 1e100},
         .applies = hasLocalContrast},
        {.key = "recipe",
         .label = "Recipe",
         .help = "How pairs are cut and scored; paper is disjoint pairs, a fair coin and the squared loss",
         .stage = Stage::Pairs,
         .member = &Settings::recipe,
         .choices = {"paper"}},
        {.key = "held_out",
         .label = "Held out",
         .help = "The share of the series, at its end, that training never sees",
         .stage = Stage::Pairs,
         .member = &Settings::heldOut,
         .range = {0.01, 0.5},
         .slider = Interval{0.01, 0.5}},
        {.key = "model",
         .label = "Model",
         .help = "The classifier: mlp is a small dense network, and gaussian is the kernel N(ax + b, σ²)",
         .stage = Stage::Classifier,
         .member = &Settings::model,
         .choices = {"mlp", "gaussian"}},
        {.key = "loss",
         .label = "Loss",
         .help = "What training minimises; the paper's is the squared loss, and reported losses always are",
         .stage = Stage::Classifier,
         .member = &Settings::loss,
         .choices = {"squared", "logistic"}},
        {.key = "hidden",
         .label = "Layers",
         .help = "The width of each hidden layer, as in 64,64",
         .stage = Stage::Classifier,
         .member = &Settings::hidden,
         .range = {1, limits::hiddenUnits},
         .applies = hasNetwork},
        {.key = "epochs",
         .label = "Epochs",
         .help = "How many times training passes over the pairs; auto is 40 for 100,000 samples, and more "
                 "for fewer",
         .stage = Stage::Classifier,
         .member = &Settings::epochs,
         .range = {1, 1e6},
         .slider = Interval{4, 400},
         .applies = hasNetwork},
        {.key = "batch",
         .label = "Batch",
         .help = "The number of pairs in one step of training",
         .stage = Stage::Classifier,
         .member = &Settings::batch,
         .range = {1, limits::observations},
         .slider = Interval{16, 4096},
         .applies = hasNetwork},
        {.key = "learning_rate",
         .label = "Rate",
         .help = "Adam's learning rate at the start, from which it decays as a cosine",
         .stage = Stage::Classifier,
         .member = &Settings::learningRate,
         .range = {1e-9, 1e9},
         .slider = Interval{1e-4, 1},
         .applies = hasNetwork},
        {.key = "x0",
         .label = "Start x₀",
         .help = "Where the kernel's slice and the released particles start; auto is one deviation above the "
                 "middle",
         .stage = Stage::View,
         .member = &Settings::x0,
         .range = {-1e100, 1e100}},
        {.key = "delta",
         .label = "Chance δ",
         .help = "The probability δ with which Lemma 2's bound may fail",
         .stage = Stage::View,
         .member = &Settings::delta,
         .range = {1e-12, 0.999},
         .slider = Interval{1e-4, 0.5}},
        {.key = "wanted_gap",
         .label = "Gap Δ",
         .help = "The generalisation gap for which Lemma 2 is asked how long T must be",
         .stage = Stage::View,
         .member = &Settings::wantedGap,
         .range = {1e-6, 1},
         .slider = Interval{1e-3, 0.5}},
        {.key = "complexity",
         .label = "Class K",
         .help = "K in the Rademacher complexity K√(log μ/μ); auto estimates it by fitting random signs",
         .stage = Stage::View,
         .member = &Settings::complexity,
         .range = {1e-9, 1e6},
         .slider = Interval{0.1, 10}},
    };
}

}  // namespace

std::span<const Setting> declaredSettings() {
    static const std::vector<Setting> all = declare();
    return all;
}

}  // namespace driftlab
