#include <core/driftlab.h>

#include <iostream>

int main() {
    driftlab::Settings settings;
    settings.f = "x^2/2";
    settings.samples = 20'000;
    settings.recipe = "efficient";

    const driftlab::Snapshot run = driftlab::Pipeline().run(settings);
    if (run.problem) {
        std::cerr << run.problem->what() << '\n';
        return 1;
    }
    const driftlab::PointPairs pair = driftlab::pairsFrom(1.0, {0.5});
    const driftlab::LearnedKernel& learned = *run.training.checkpoints.back().kernel;
    std::cout << "learned " << learned.density(pair, driftlab::LearnedKernel::Precision::Report)[0] << '\n'
              << "true " << run.truth->density(pair).values[0] << '\n';
}
