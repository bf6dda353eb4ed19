#include "core/experiment/pipeline.h"
#include "core/mixing/mixing.h"
#include "core/numeric/gaussian.h"
#include "core/series/simulate.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

using namespace driftlab;
using namespace driftlab::testing;

namespace {

std::shared_ptr<const Process> itoProcess(const char* drift, const char* sigma, const char* domain = "auto") {
    return std::make_shared<const Process>(
        Settings{.drift = drift, .sigma = sigma, .domain = domain}.dynamics());
}

/// dx = k(m − x) dt + s√x dW.
struct SquareRootProcess {
    double k;
    double m;
    double s;

    [[nodiscard]] std::shared_ptr<const Process> process() const {
        return std::make_shared<const Process>("cir", Constants{{"k", k}, {"m", m}, {"s", s}});
    }

    /// The non-central χ², as a Poisson mixture of gamma laws.
    [[nodiscard]] double density(double from, double to, double eta) const {
        const double c = 2 * k / (s * s * -std::expm1(-k * eta));
        const double mean = c * from * std::exp(-k * eta);
        double sum = 0;
        for (int j = 0; j < 2 * mean + 100; ++j) {
            const double shape = 2 * k * m / (s * s) + j;
            sum += c * std::exp(j * std::log(mean) - mean - std::lgamma(j + 1) +
                                (shape - 1) * std::log(c * to) - c * to - std::lgamma(shape));
        }
        return sum;
    }
};

}  // namespace

class ItoTest : public QObject {
    Q_OBJECT

private slots:
    void theSquareRootProcessHasItsClosedForm() {
        // π vanishes at 0, is flat there, and has a pole.
        for (const SquareRootProcess cir : {SquareRootProcess{1, 1, 0.7}, {2, 0.25, 1}, {1, 0.3, 1.5}}) {
            const auto modes = std::make_shared<const Modes>(cir.process());
            const Law& law = modes->process()->stationary();
            VERIFY_NEAR(modes->process()->rates().values[2], 3 * cir.k, 1e-6);
            VERIFY_NEAR(law.mean(), cir.m, 1e-6);
            for (const double eta : {0.02, 0.5, 5.0}) {
                for (const double from : {law.quantile(0.02), law.quantile(0.999)}) {
                    const KernelRow row = TrueKernel(modes, eta).row(from, tolerance::report);
                    double peak = 0;
                    double error = 0;
                    for (const double to : Interval{0.01, 1.5 * law.quantile(0.999)}.grid(60)) {
                        peak = std::max(peak, cir.density(from, to, eta));
                        error = std::max(error, std::abs(row(to) - cir.density(from, to, eta)));
                    }
                    VERIFY_BELOW(error / peak, 1e-4);
                }
            }
        }
    }

    void theJacobiProcessHasABetaLawAndQuadraticRates() {
        const Process process("jacobi");
        QVERIFY(process.terrain().space() == (Interval{0, 1}));
        VERIFY_NEAR(process.stationary().variance(), 0.4 * 0.6 / (2 / 0.36 + 1), 1e-8);
        for (const double n : {1, 2, 3})
            VERIFY_NEAR(process.rates().values[static_cast<std::size_t>(n) - 1], n + 0.18 * n * (n - 1),
                        1e-6);
    }

    void polesAtBothEndsKeepTheirMassInTheLawAndOnThePath() {
        const Process process("jacobi", {{"s", 3}});
        VERIFY_NEAR(process.stationary().variance(), 0.4 * 0.6 / (2 / 9.0 + 1), 1e-6);
        // The mean of so many nearly independent observations has a deviation of 0.004.
        VERIFY_NEAR(meanOf(simulate(process, {.eta = 1, .samples = 30'000}).series.values)[0], 0.4, 0.012);
    }

    void anEndThatCannotBeReachedMayHoldAContinuousSpectrum() {
        VERIFY_NEAR(itoProcess("x*(1 - x)", "x")->rates().values[0], 0.125, 1e-6);
        QVERIFY(!itoProcess("1 - x", "2*sqrt(x)")->rates().continuumEdge);
    }

    void aConstantNoiseGivesTheLangevinProcess() {
        const auto ito = std::make_shared<const Modes>(itoProcess("-8*x*(x^2 - 1)", "sqrt(2)"));
        VERIFY_NEAR(TrueKernel(ito, 0.5).row(1, tolerance::report)(-1), 0.067043833, 1e-6);
        VERIFY_NEAR(Mixing(ito).beta(0.5), 0.3835, 3e-4);
    }

    void theStateSpaceIsFoundOrGiven() {
        QVERIFY(itoProcess("x*(1 - x)", "x/2")->terrain().space() == (Interval{0, infinity}));
        QVERIFY(itoProcess("-x", "sqrt(1 - x^2)")->terrain().space() == (Interval{-1, 1}));
        QVERIFY(itoProcess("-2 - x", "abs(x)")->terrain().space() == (Interval{-infinity, 0}));
        VERIFY_NEAR(itoProcess("0", "1", "0, 1")->rates().values[0], std::numbers::pi * std::numbers::pi / 2,
                    1e-6);
        VERIFY_NEAR(itoProcess("-x", "1", "(0, inf)")->stationary().mean(), std::numbers::inv_sqrtpi, 1e-7);
    }

    void aProcessWithNoStationaryLawIsRefused() {
        VERIFY_CONTAINS(refusal([] { return itoProcess("0", "1"); }).what(), "no stationary law");
        VERIFY_CONTAINS(refusal([] { return itoProcess("0.1*x", "0.3*x"); }).what(), "escapes towards +∞");
        VERIFY_CONTAINS(refusal([] { return itoProcess("-x", "sqrt(x)"); }).what(), "piles up at 0");
        VERIFY_CONTAINS(refusal([] { return itoProcess("x^3 - x", "1"); }).what(), "no stationary law");
        QCOMPARE(refusal([] { return itoProcess("-x", "-1"); }).field(), "sigma");
        QCOMPARE(refusal([] { return itoProcess("-x", ""); }).field(), "sigma");
        QCOMPARE(refusal([] { return itoProcess("-y", "1"); }).field(), "drift");
        QCOMPARE(refusal([] { return itoProcess("1 - x", "sqrt(x)", "-1,1"); }).field(), "domain");
        QCOMPARE(refusal([] { return itoProcess("-x", "1", "2,1"); }).field(), "domain");
        VERIFY_CONTAINS(refusal([] {
                            return TrueKernel(std::make_shared<const Modes>(itoProcess("1 - x", "sqrt(x)")),
                                              1)
                                .row(-1, 1e-3);
                        }).what(),
                        "outside the state space (0, ∞)");
    }

    void pathsStayInsideAndFollowTheStationaryLaw() {
        for (const auto& process :
             {SquareRootProcess{1, 1, 0.7}.process(), SquareRootProcess{2, 0.5, 2}.process(),
              itoProcess("0.4 - x", "sqrt(x*(1 - x))"), itoProcess("0", "1", "0,1"),
              itoProcess("-x", "sqrt(1 + x^2)")}) {
            const Series series =
                simulate(*process, {.eta = 2 / process->rates().values[0], .samples = 2, .paths = 4000})
                    .series;
            const auto [least, most] = std::ranges::minmax(series.values.axis(0));
            QVERIFY(least > process->terrain().space().low && most < process->terrain().space().high);
            std::vector<double> shares;
            for (const Segment& path : series.segments)
                shares.push_back(process->stationary().cdf(series.values(path.end - 1, 0)));
            VERIFY_BELOW(distanceFromUniform(shares), rareDistance);
        }
    }

    void itsKernelIsLearnedAndBeatsAnEulerStep() {
        const Snapshot run =
            Pipeline().run({.f = "jacobi", .samples = 30'000, .recipe = "efficient", .model = "spline"});
        VERIFY_BELOW(run.training.summary->truth->kl, run.scorer->references()->eulerKl / 10);
    }
};

REGISTER_SUITE(ItoTest)
#include "ito_test.moc"
