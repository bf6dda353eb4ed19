#include "core/truth/forward_row.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/truth/time_step.h"

namespace driftlab {
namespace {

/// A path whose action exceeds this has a probability below 1e-15.
constexpr double unlikelyAction = 36;
/// Elements times steps: about a second.
constexpr double workBudget = 4e5;

class ForwardProblem {
public:
    ForwardProblem(const Process& process, double x, double eta)
        : process_(process), landscape_(process.landscape()), x_(x), eta_(eta), spread_(std::sqrt(2 * eta)) {
        if (!std::isfinite(landscape_.height(x))) failAsTooFar();
        if (spread_ < 1e-10 * std::abs(x)) {
            throw InputError(
                "eta",
                fmt::format("η = {} is too short to resolve at x = {}: the path moves by less than rounding.",
                            roundedText(eta), roundedText(x)));
        }
        window_ = {furthestReach(-1), furthestReach(1)};
    }

    [[nodiscard]] KernelRow solve(double tolerance, const Job& job) const {
        std::optional<KernelRow> previous;
        for (int level = 0;; ++level) {
            std::optional<Mesh> mesh = meshAt(level);
            const double stepsPerStage = std::ldexp(8.0, level);
            if (!mesh ||
                (previous &&
                 static_cast<double>(mesh->elementCount()) * stepsPerStage * (halvings() + 1) > workBudget)) {
                break;
            }
            KernelRow row = march(*std::move(mesh), static_cast<int>(stepsPerStage), job);
            // The steps are exact for diffusion alone. Only a second solution shows if they keep up with a
            // drift.
            if (driftsFar()) row.error += previous ? difference(row, *previous) : 1;
            const bool stalled = previous && row.error < 1e-4 && row.error > previous->error / 2;
            if (row.error <= tolerance || stalled) return row;
            previous = std::move(row);
        }
        if (!previous || !(previous->error < 1e-2)) failAsTooFar();
        return *previous;
    }

private:
    /// Walks out from x until the climb, or the speed needed, makes the path too unlikely.
    [[nodiscard]] double furthestReach(double direction) const {
        const double ownSpeed = std::sqrt(4 * unlikelyAction / eta_);
        const double highestClimb = unlikelyAction + std::log1p(eta_ * process_.rates().values.back());
        double place = x_;
        double height = landscape_.height(x_);
        double lowest = height;
        double time = 0;
        double stride = std::min(spread_, landscape_.reach(1).width()) / 8;
        for (int attempt = 0; time < 1.2 * eta_ && height - lowest < highestClimb; ++attempt) {
            if (attempt > 20000) failAsTooFar();
            const double next = landscape_.height(place + direction * stride);
            if (!(next - height < 4 && height - next < 4 + 0.05 * height)) {
                stride /= 2;
                continue;
            }
            time += stride / (ownSpeed + std::max(0.0, (height - next) / stride));
            place += direction * stride;
            height = next;
            lowest = std::min(lowest, height);
            stride = std::min(1.5 * stride, spread_ / 2);
        }
        return place;
    }

    [[nodiscard]] std::optional<Mesh> meshAt(int level) const {
        std::vector<double> edges{window_.low, window_.high};
        // Two levels on one mesh would agree whatever its error, so each level is halved from another place.
        if (level > 0) edges.push_back(window_.at(1 / (2.3 + 0.4 * level)));
        const Interval inner = window_.padded(-1e-6);
        for (const auto* places : {&process_.stationary().mesh().edges(), &landscape_.kinks()}) {
            std::ranges::copy_if(*places, std::back_inserter(edges),
                                 [&](double x) { return inner.contains(x); });
        }
        // An element may be this many times the density's width, which is √(2η) at first and 1/√f″ at most.
        const double widths = 3.5 * std::pow(0.75, std::min(level, 4));
        const double startSlope = process_.slope()(x_);
        return Mesh::refined(sortedDistinct(edges, 1e-9 * spread_), [&](Interval interval) {
            if (interval.width() > widths * spread_) return false;
            if (interval.width() < 1e-4 * window_.width()) return true;
            const std::vector<double> slopes = process_.slope()(element::nodes(interval.padded(-0.01)));
            const auto [least, most] = std::ranges::minmax(slopes);
            const double steepest = std::max(-least, most);
            // Uphill of the start, the density falls off as e^(−f).
            const bool behindStart =
                (interval.at(least > 0 ? 1 : 0) - x_) * startSlope > 0 && least * most > 0;
            if (behindStart && steepest * interval.width() > 2 * widths * widths) return false;
            const double noise = 1e-12 * steepest;
            return (most - least) * interval.width() < widths * widths &&
                   element::roughness(slopes) < 1e-6 / interval.width() + noise;
        });
    }

    /// How many of its own widths the density would travel in the time, at the speed at which it sets out.
    [[nodiscard]] double travel() const {
        const double speed = std::abs(process_.slope()(x_));
        return std::isfinite(speed) ? speed * eta_ / spread_ : 0;
    }

    [[nodiscard]] bool driftsFar() const {
        const std::vector<double> slopes = process_.slope()(window_.grid(32));
        return std::ranges::any_of(slopes,
                                   [&](double slope) { return std::abs(slope) * eta_ > 4 * spread_; });
    }

    /// A drift is fastest at first, so the time is cut into stages that double in length.
    [[nodiscard]] int halvings() const {
        return static_cast<int>(std::ceil(std::log2(std::max(1.0, travel() / 2))));
    }

    [[nodiscard]] KernelRow march(Mesh mesh, int stepsPerStage, const Job& job) const {
        const std::vector<ElementMatrix> generator =
            assembleGenerator(process_, mesh, GeneratorForm::Forward);
        std::vector<double> density(mesh.nodes().size());
        const auto [first, weights] = mesh.stencil(x_);
        for (std::size_t j = 0; j < element::size; ++j)
            density[first + j] = weights[j] / mesh.weights()[first + j];

        double time = 0;
        for (int stage = halvings(); stage >= 0; --stage) {
            const double end = std::ldexp(eta_, -stage);
            const TimeStep step(generator, mesh.weights(), (end - time) / stepsPerStage);
            for (int i = 0; i < stepsPerStage; ++i) {
                job.throwIfCancelled();
                step.advance(density);
            }
            time = end;
        }
        KernelRow row{std::make_shared<const Mesh>(std::move(mesh)), std::move(density)};
        const double atEnds = std::abs(row.values.front()) + std::abs(row.values.back());
        row.error = (row.mesh->roughness(row.values) + atEnds) / std::abs(row.peak()) +
                    std::abs(row.mesh->integral(row.values) - 1);
        return row;
    }

    static double difference(const KernelRow& row, const KernelRow& other) {
        double largest = 0;
        for (std::size_t i = 0; i < row.values.size(); ++i) {
            largest = std::max(largest, std::abs(row.values[i] - other(row.mesh->nodes()[i])));
        }
        return largest / std::abs(row.peak());
    }

    [[noreturn]] void failAsTooFar() const {
        const Interval mass = landscape_.reach(20);
        throw InputError(
            "at", fmt::format("The true kernel cannot be computed from x = {}, which is too far out: π's "
                              "mass lies between {} and {}.",
                              roundedText(x_, 6), roundedText(mass.low, 6), roundedText(mass.high, 6)));
    }

    const Process& process_;
    const Landscape& landscape_;
    double x_;
    double eta_;
    double spread_;
    Interval window_;
};

}  // namespace

KernelRow forwardRow(const Process& process, double x, double eta, double tolerance, const Job& job) {
    // Nothing changes long after the settling time, and longer steps would only lose digits. The margin is
    // for the way in from a tail.
    const double speed = std::abs(process.slope()(x));
    const double wayIn =
        process.landscape().height(x) > 10 ? std::abs(x - process.landscape().minimiser()) / speed : 0;
    const double settled = 3 * process.rates().settlingTime(eta) + 10 * wayIn;
    return ForwardProblem(process, x, settled < eta ? settled : eta).solve(tolerance, job);
}

}  // namespace driftlab
