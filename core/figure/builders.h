#pragma once

#include <optional>

#include "core/figure/figure.h"
#include "core/figure/scene.h"

/// Each function gives nothing while the run has not yet come far enough for its figure.
namespace driftlab::figures {

// The process
std::optional<Figure> potential(Scene& scene);
std::optional<Figure> path(Scene& scene);

// The task
std::optional<Figure> pairing(Scene& scene);
std::optional<Figure> pairs(Scene& scene);
std::optional<Figure> classifier(Scene& scene);
std::optional<Figure> coverage(Scene& scene);

// The kernel
std::optional<Figure> kernel(Scene& scene);
std::optional<Figure> slice(Scene& scene);
std::optional<Figure> rowMass(Scene& scene);

// Training
std::optional<Figure> loss(Scene& scene);
std::optional<Figure> accuracy(Scene& scene);

/// A panel over (x, x′) that shows `map`, whose values lie on the scene's grid.
Panel mapPanel(const Scene& scene, std::string title, Map map);

/// `map`, greyed where training had no data.
Map greyedWithoutData(Scene& scene, Map map);

/// The axis of time along the series, and the length of one frame of the film on it.
std::string timeLabel(const Scene& scene);
double frameDuration(Scene& scene);

}  // namespace driftlab::figures
