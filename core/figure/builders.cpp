#include "core/figure/builders.h"

#include <utility>

namespace driftlab::figures {

Panel mapPanel(const Scene& scene, std::string title, Map map) {
    map.size = Scene::gridSize;
    std::string key = map.key;
    return {.key = std::move(key),
            .title = std::move(title),
            .x = {scene.stateLabel("x"), scene.range()},
            .y = {"x′", scene.range()},
            .map = std::move(map)};
}

Map greyedWithoutData(Scene& scene, Map map) {
    map.grey = scene.withoutData();
    map.greyLabel = "no data";
    return map;
}

std::string timeLabel(const Scene& scene) {
    return scene.run().settings.isMeasured() ? "rows" : "time";
}

double frameDuration(Scene& scene) {
    const Settings& settings = scene.run().settings;
    return settings.isMeasured() ? 1 : settings.eta / static_cast<double>(scene.film().framesPerLag);
}

}  // namespace driftlab::figures
