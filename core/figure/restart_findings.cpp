#include "core/figure/restart_findings.h"

#include <fmt/core.h>

#include <filesystem>

namespace driftlab::findings {
namespace {

std::shared_ptr<const BaseChain> diffusionChain(Scene& scene) {
    const Snapshot& run = scene.run();
    if (!run.process)
        throw InputError(
            "chain",
            "A measured series has no known diffusion. Choose its learned kernel, or a finite chain.");
    return scene.remember({run.process}, {run.settings.eta}, [&] {
        return std::make_shared<const BaseChain>(
            BaseChain::ofDiffusion(*run.process, run.settings.eta, scene.job()));
    });
}

std::shared_ptr<const BaseChain> askedChain(Scene& scene) {
    const Settings& asked = scene.viewpoint().settings;
    if (asked.chain == "diffusion") return diffusionChain(scene);
    if (asked.chain == "learned") {
        const Training& training = scene.run().training;
        if (scene.run().outcome == Outcome::Running || training.checkpoints.empty()) return nullptr;
        const auto& kernel = training.checkpoints.back().kernel;
        return scene.remember({kernel}, {}, [&] {
            return std::make_shared<const BaseChain>(BaseChain::ofKernel(*kernel, scene.job()));
        });
    }
    std::error_code absent;
    const auto written = std::filesystem::last_write_time(asked.matrix, absent).time_since_epoch().count();
    const std::string source =
        fmt::format("{} {} {} {} {}", asked.chain, asked.transpose, written, asked.matrix, asked.entries);
    return scene.remember({}, {fingerprint(source)}, [&] {
        return std::make_shared<const BaseChain>(BaseChain::finite(asked, scene.job()));
    });
}

std::shared_ptr<const Restarting> restartingOf(Scene& scene, const std::shared_ptr<const BaseChain>& base,
                                               const std::string& text) {
    const std::size_t start = base->startAt(
        scene.start().size() > 2 ? State{scene.x0(), scene.start()[scene.axis(1)]} : scene.start());
    return scene.remember({base}, {fingerprint(text), static_cast<double>(start)}, [&] {
        Masses u = base->restartLaw(text, start);
        Masses limit = base->limitOf(u, scene.job());
        return std::make_shared<const Restarting>(Restarting{base, start, std::move(u), std::move(limit)});
    });
}

}  // namespace

std::shared_ptr<const Restarting> restarting(Scene& scene) {
    const std::shared_ptr<const BaseChain> base = askedChain(scene);
    return base ? restartingOf(scene, base, scene.viewpoint().settings.u) : nullptr;
}

std::shared_ptr<const Restarting> restartingDiffusion(Scene& scene) {
    const Settings& asked = scene.viewpoint().settings;
    return restartingOf(scene, diffusionChain(scene), asked.chain == "diffusion" ? asked.u : Settings().u);
}

const Powers& powers(Scene& scene, const Restarting& chain) {
    return scene.remember({chain.base}, {}, [&] { return Powers(chain.base->chain, scene.job()); });
}

const Bias& bias(Scene& scene, const std::shared_ptr<const Restarting>& chain) {
    const double epsilon = scene.viewpoint().settings.epsilon;
    return scene.remember({chain}, {epsilon}, [&] {
        return Bias::of(*chain->base, chain->u, chain->limit, epsilon, scene.job());
    });
}

}  // namespace driftlab::findings
