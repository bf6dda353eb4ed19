#include "core/base/limits.h"
#include "core/base/named.h"
#include "core/contrast/catalogue.h"
#include "core/experiment/settings.h"
#include "core/process/presets.h"

namespace driftlab {
namespace {

bool simulated(const Settings& settings) {
    return !settings.isMeasured();
}

bool measured(const Settings& settings) {
    return settings.isMeasured();
}

bool hasProcess(const Settings& settings) {
    return settings.hasProcess();
}

bool hasOwnDrift(const Settings& settings) {
    return settings.hasOwnDrift();
}

bool isIto(const Settings& settings) {
    const Preset* preset = presetNamed(settings.f);
    return settings.hasOwnDrift() || (preset != nullptr && !preset->noise.empty());
}

bool isRepeatable(const Settings& settings) {
    return !settings.isMeasured() &&
           (settings.dimension > 1 || (!isIto(settings) && settings.stateDimension() == 1));
}

bool hasSecondAxis(const Settings& settings) {
    return settings.stateDimension() > 1;
}

bool hasHiddenAxes(const Settings& settings) {
    return settings.stateDimension() > 2;
}

bool hasLocalContrast(const Settings& settings) {
    return contrastNamed(settings.q) == contrastNamed("local");
}

bool hasNetwork(const Settings& settings) {
    return settings.model == "mlp";
}

bool isFlexible(const Settings& settings) {
    return settings.model != "gaussian";
}

bool hasBand(const Settings& settings) {
    return settings.uncertainty;
}

bool hasMatrix(const Settings& settings) {
    return settings.chain == "matrix";
}

/// The largest whole number that every reader of JSON keeps exactly.
constexpr double largestSeed = 0x1p53 - 1;

std::vector<Setting> declare() {
    return {
        {.key = "f",
         .label = "Potential f",
         .help = "A formula in x, or in x and y, or a preset: " + joined(namesOf(presets())),
         .stage = Stage::Process,
         .member = &Settings::f},
        {.key = "drift",
         .label = "Drift",
         .help = "In place of f, the drift of dx = drift(x) dt + σ(x) dW",
         .stage = Stage::Process,
         .member = &Settings::drift,
         .applies = hasOwnDrift},
        {.key = "sigma",
         .label = "Noise σ",
         .help = "The σ that goes with the drift",
         .stage = Stage::Process,
         .member = &Settings::sigma,
         .applies = hasOwnDrift},
        {.key = "domain",
         .label = "Domain",
         .help = "The ends of an Itô diffusion's state space, as in 0,1 or 0,inf; auto is where σ is real "
                 "and positive",
         .stage = Stage::Process,
         .member = &Settings::domain,
         .applies = isIto},
        {.key = "dimension",
         .label = "Dimension",
         .help = "Repeat a one-dimensional f over this many axes",
         .stage = Stage::Process,
         .member = &Settings::dimension,
         .range = {1, limits::dimension},
         .slider = Interval{1, limits::dimension},
         .applies = isRepeatable},
        {.key = "constants",
         .label = "Constants",
         .help = "The value of a named constant in a formula, as in a=2",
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
         .applies = hasProcess},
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
        {.key = "column_y",
         .label = "Column y",
         .help = "A second column, for a series on the plane; the same as a second --column",
         .stage = Stage::Data,
         .member = &Settings::columnY,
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
         .topic = "Measured series",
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
         .help = "paper is disjoint pairs, a fair coin and the squared loss; efficient is every pair, fresh "
                 "negatives, the logistic loss and a Gaussian offset",
         .stage = Stage::Pairs,
         .member = &Settings::recipe,
         .choices = {"paper", "efficient"}},
        {.key = "real_pairs",
         .label = "Real pairs",
         .help = "Disjoint pairs that a coin keeps, or all consecutive pairs; auto follows the recipe",
         .stage = Stage::Pairs,
         .member = &Settings::realPairs,
         .choices = {"auto", "disjoint", "all"}},
        {.key = "negatives",
         .label = "Negatives",
         .help = "The number of false pairs for each real one; auto follows the recipe",
         .stage = Stage::Pairs,
         .member = &Settings::negatives,
         .range = {1, 64},
         .slider = Interval{1, 16}},
        {.key = "negative_draws",
         .label = "Draws",
         .help = "Draw the false pairs once, or afresh in each epoch; auto follows the recipe",
         .stage = Stage::Pairs,
         .member = &Settings::negativeDraws,
         .choices = {"auto", "once", "fresh"},
         .applies = isFlexible},
        {.key = "wide_share",
         .label = "Wide share",
         .help =
             "The share of false pairs drawn evenly from a wide range in place of q; auto follows the recipe",
         .stage = Stage::Pairs,
         .member = &Settings::wideShare,
         .range = {0, 0.9},
         .slider = Interval{0.01, 0.5}},
        {.key = "mirror_pairs",
         .label = "Mirror",
         .help = "Count (x′, x) as a real pair too: never, if a test finds the series reversible, or always; "
                 "auto follows the recipe",
         .stage = Stage::Pairs,
         .member = &Settings::mirrorPairs,
         .choices = {"auto", "never", "tested", "always"}},
        {.key = "held_out",
         .label = "Held out",
         .help = "The share of the series, at its end, that training never sees",
         .stage = Stage::Pairs,
         .member = &Settings::heldOut,
         .range = {0.01, 0.5},
         .slider = Interval{0.01, 0.5}},
        {.key = "model",
         .label = "Model",
         .help = "The classifier: mlp is a small dense network, spline a smooth surface that is fitted at "
                 "once, and gaussian is the kernel N(ax + b, σ²)",
         .stage = Stage::Classifier,
         .member = &Settings::model,
         .choices = {"mlp", "spline", "gaussian"}},
        {.key = "loss",
         .label = "Loss",
         .help = "What training minimises; auto follows the recipe. Reported losses are always squared ones",
         .stage = Stage::Classifier,
         .member = &Settings::loss,
         .choices = {"auto", "squared", "logistic"}},
        {.key = "logit_offset",
         .label = "Offset",
         .help = "Start the logit from q itself, or from the linear Gaussian fit; auto is the fit for the "
                 "efficient recipe and for the spline",
         .stage = Stage::Classifier,
         .member = &Settings::logitOffset,
         .choices = {"auto", "none", "gaussian"},
         .applies = isFlexible},
        {.key = "wave_inputs",
         .label = "Waves",
         .help = "How many octaves of sines and cosines of x and x′ the network also sees; auto follows the "
                 "recipe",
         .stage = Stage::Classifier,
         .member = &Settings::waveInputs,
         .range = {0, 6},
         .applies = hasNetwork},
        {.key = "weight_averaging",
         .label = "Averaging",
         .help = "Whether the classifier is a running average of the network's weights, or the newest ones",
         .stage = Stage::Classifier,
         .member = &Settings::weightAveraging,
         .choices = {"on", "off"},
         .applies = hasNetwork},
        {.key = "hidden",
         .label = "Layers",
         .help = "The width of each hidden layer, as in 64,64",
         .stage = Stage::Classifier,
         .member = &Settings::hidden,
         .range = {1, limits::hiddenUnits},
         .applies = hasNetwork},
        {.key = "epochs",
         .label = "Epochs",
         .help = "How many times training passes over the pairs; auto is 40 for the paper's pairs from "
                 "100,000 samples, and more for fewer",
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
        {.key = "uncertainty",
         .label = "Uncertainty band",
         .help = "Give the learned density a 95% band, by learning again from blocks of the series drawn at "
                 "random",
         .stage = Stage::Band,
         .member = &Settings::uncertainty},
        {.key = "replicates",
         .label = "Replicates",
         .help = "How many times the uncertainty band learns again",
         .stage = Stage::Band,
         .member = &Settings::replicates,
         .range = {5, 1000},
         .slider = Interval{5, 200},
         .applies = hasBand},
        {.key = "x0",
         .label = "Start x₀",
         .help = "Where the kernel's slice and the released particles start; auto is one deviation above the "
                 "middle",
         .stage = Stage::View,
         .member = &Settings::x0,
         .range = {-1e100, 1e100},
         .topic = "Start"},
        {.key = "y0",
         .label = "Start y₀",
         .help = "The same on the second axis that is shown",
         .stage = Stage::View,
         .member = &Settings::y0,
         .range = {-1e100, 1e100},
         .topic = "Start",
         .applies = hasSecondAxis},
        {.key = "x_axis",
         .label = "Axis across",
         .help = "Beyond two dimensions, the coordinate that plots show across",
         .stage = Stage::View,
         .member = &Settings::xAxis,
         .range = {1, limits::dimension},
         .topic = "Start",
         .applies = hasHiddenAxes},
        {.key = "y_axis",
         .label = "Axis up",
         .help = "And the one that they show upwards",
         .stage = Stage::View,
         .member = &Settings::yAxis,
         .range = {1, limits::dimension},
         .topic = "Start",
         .applies = hasHiddenAxes},
        {.key = "delta",
         .label = "Chance δ",
         .help = "The probability δ with which Lemma 2's bound may fail",
         .stage = Stage::View,
         .member = &Settings::delta,
         .range = {1e-12, 0.999},
         .slider = Interval{1e-4, 0.5},
         .topic = "Guarantees"},
        {.key = "wanted_gap",
         .label = "Gap Δ",
         .help = "The generalisation gap for which Lemma 2 is asked how long T must be",
         .stage = Stage::View,
         .member = &Settings::wantedGap,
         .range = {1e-6, 1},
         .slider = Interval{1e-3, 0.5},
         .topic = "Guarantees"},
        {.key = "complexity",
         .label = "Class K",
         .help = "K in the Rademacher complexity K√(log μ/μ); auto estimates it by fitting random signs",
         .stage = Stage::View,
         .member = &Settings::complexity,
         .range = {1e-9, 1e6},
         .slider = Interval{0.1, 10},
         .topic = "Guarantees"},
        {.key = "chain",
         .label = "Chain A",
         .help = "The chain to restart: the diffusion's η-kernel, the learned kernel, a finite preset, or "
                 "your own matrix",
         .stage = Stage::View,
         .member = &Settings::chain,
         .choices = {"diffusion", "learned", "three-state", "ring", "barbell", "ising", "matrix"},
         .topic = "Restarts"},
        {.key = "matrix",
         .label = "Matrix file",
         .help = "A file with the chain's matrix, whose rows sum to 1",
         .stage = Stage::View,
         .member = &Settings::matrix,
         .topic = "Restarts",
         .applies = hasMatrix},
        {.key = "entries",
         .label = "Matrix",
         .help = "The matrix itself, where there is no file, with | between its rows",
         .stage = Stage::View,
         .member = &Settings::entries,
         .topic = "Restarts",
         .applies = hasMatrix},
        {.key = "transpose",
         .label = "Transpose",
         .help = "Read the matrix by columns",
         .stage = Stage::View,
         .member = &Settings::transpose,
         .topic = "Restarts",
         .applies = hasMatrix},
        {.key = "u",
         .label = "Restart u",
         .help = "Where a restart lands: uniform, stationary, start, a probability for each state, or on the "
                 "line a density in x",
         .stage = Stage::View,
         .member = &Settings::u,
         .topic = "Restarts"},
        {.key = "epsilon",
         .label = "Chance ε",
         .help = "The probability ε of a restart at each step",
         .stage = Stage::View,
         .member = &Settings::epsilon,
         .range = {1e-15, 1},
         .slider = Interval{1e-5, 1},
         .topic = "Restarts"},
        {.key = "stages",
         .label = "Stages",
         .help = "The number of stages in the staged chain's cycle, whose last is left with probability ε",
         .stage = Stage::View,
         .member = &Settings::stages,
         .range = {2, 50},
         .slider = Interval{2, 12},
         .topic = "Restarts"},
        {.key = "advance",
         .label = "Advance δ",
         .help = "The probability of leaving each stage between the first and the last",
         .stage = Stage::View,
         .member = &Settings::advance,
         .range = {1e-6, 1},
         .slider = Interval{0.01, 1},
         .topic = "Restarts"},
        {.key = "budget",
         .label = "Budget",
         .help = "The mean number of Gibbs steps in a chain that decodes a gesture",
         .stage = Stage::View,
         .member = &Settings::budget,
         .range = {2, 1000},
         .slider = Interval{5, 100},
         .topic = "Swipe typing"},
        {.key = "words",
         .label = "Word list",
         .help = "A file with one word on each line and an optional count, in place of the built-in list",
         .stage = Stage::View,
         .member = &Settings::words,
         .topic = "Swipe typing"},
    };
}

}  // namespace

std::span<const Setting> declaredSettings() {
    static const std::vector<Setting> all = declare();
    return all;
}

}  // namespace driftlab
