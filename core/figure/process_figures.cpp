#include <algorithm>
#include <cmath>

#include "core/figure/builders.h"
#include "core/figure/density_estimates.h"

namespace driftlab::figures {
namespace {

constexpr double lagsInView = 24;

/// Where `path` is at a fractional frame.
double positionAt(const Points& path, double frame) {
    const std::size_t before = std::min(static_cast<std::size_t>(frame), path.size() - 1);
    const std::size_t after = std::min(before + 1, path.size() - 1);
    return std::lerp(path(before, 0), path(after, 0), frame - static_cast<double>(before));
}

/// The frames of the path that are in view. The film starts again when it runs out.
Interval framesInView(Scene& scene) {
    const Film& film = scene.film();
    const auto last = static_cast<double>(film.path.size() - 1);
    const double width = std::min(lagsInView * static_cast<double>(film.framesPerLag), last);
    const double played = scene.viewpoint().time * static_cast<double>(film.framesPerLag);
    const double start = last > width ? std::fmod(played, last - width) : 0;
    return {start, start + width};
}

double walkerPosition(Scene& scene) {
    return positionAt(scene.film().path, framesInView(scene).high);
}

/// The process is reversible, so a stretch played backwards is a path too, and the particles never jump.
std::vector<double> particlePositions(Scene& scene) {
    const Film& film = scene.film();
    std::vector<double> positions;
    for (const Points& stretch : film.particles) {
        const auto last = static_cast<double>(stretch.size() - 1);
        const double frame =
            std::fmod(scene.viewpoint().time * static_cast<double>(film.framesPerLag), 2 * last);
        positions.push_back(positionAt(stretch, frame <= last ? frame : 2 * last - frame));
    }
    return positions;
}

Panel histogramPanel(Scene& scene) {
    Trace histogram{"observations", "all observations", Role::Stationary, Mark::Area};
    addHistogram(histogram, scene.run().dataset->geometry.sorted, scene.range(), 48);
    const double top = 1.1 * std::ranges::max(histogram.y);
    const Trace walker{"walker",        "the series now",        Role::Real,
                       Mark::Particles, {walkerPosition(scene)}, {top / 25}};
    return {"potential",
            "Where the series spends its time",
            {scene.stateLabel("x"), scene.range()},
            {"density", {0, top}},
            {histogram, walker}};
}

}  // namespace

std::optional<Figure> potential(Scene& scene) {
    const Snapshot& run = scene.run();
    if (run.settings.isMeasured()) return Figure{histogramPanel(scene)};

    const Landscape& landscape = run.process->landscape();
    const std::vector<double> xs = scene.range().grid(400);
    std::vector<double> heights = landscape.heights(xs);
    // High enough for every barrier between wells, unless that would flatten the wells.
    double barrier = 0;
    for (std::size_t i = 1; i + 1 < xs.size(); ++i) {
        if (heights[i] > heights[i - 1] && heights[i] >= heights[i + 1])
            barrier = std::max(barrier, heights[i]);
    }
    const double top = std::clamp(1.3 * barrier, 7.0, 200.0);
    for (double& height : heights) height = std::min(height, 1e6);

    Trace stationary{"stationary",
                     "π, own scale",
                     Role::Stationary,
                     Mark::Area,
                     xs,
                     run.process->stationary().density(xs)};
    stationary.drawnScale = 0.6 * top / std::max(std::ranges::max(stationary.y), 1 / scene.range().width());
    Trace particles{"particles", "particles", Role::Neutral, Mark::Particles};
    Trace walker{"walker", "path", Role::Real, Mark::Particles};
    if (run.dataset) {
        particles.x = particlePositions(scene);
        walker.x = {walkerPosition(scene)};
        for (Trace* trace : {&particles, &walker}) trace->y = landscape.heights(trace->x);
    }
    return Figure{{"potential",
                   "Potential and stationary law",
                   {"x", scene.range()},
                   {"f − min f", {-0.04 * top, top}},
                   {stationary, {"f", "f", Role::Truth, Mark::Line, xs, heights}, particles, walker}}};
}

std::optional<Figure> path(Scene& scene) {
    if (!scene.run().dataset) return std::nullopt;
    const Film& film = scene.film();
    const Interval frames = framesInView(scene);
    const double duration = frameDuration(scene);
    const bool measured = scene.run().settings.isMeasured();
    Trace line{"path", measured ? "series" : "path", Role::Neutral, Mark::Hairline};
    Trace dots{"observations", measured ? "one lag apart" : "seen every η", Role::Real, Mark::Dots};
    const std::size_t stride = 1 + film.framesPerLag / 50;
    for (auto frame = static_cast<std::size_t>(frames.low); static_cast<double>(frame) <= frames.high;
         ++frame) {
        const double time = (static_cast<double>(frame) - frames.high) * duration;
        const bool observed = frame % film.framesPerLag == 0;
        if (observed || frame % stride == 0) line.add(time, film.path(frame, 0));
        if (observed) dots.add(time, film.path(frame, 0));
    }
    if (line.x.back() < 0) line.add(0, walkerPosition(scene));
    const double span = std::max(frames.width(), 1.0) * duration;
    return Figure{{"path",
                   measured ? "The measured series" : "The path and its observations",
                   {timeLabel(scene) + " from now", {-span, 0.03 * span}},
                   {scene.stateLabel("x"), scene.range()},
                   {line, dots}}};
}

}  // namespace driftlab::figures
