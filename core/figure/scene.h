#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "core/experiment/snapshot.h"
#include "core/figure/memo.h"

namespace driftlab {

/// What of a run is being looked at.
struct Viewpoint {
    static constexpr std::size_t newest = std::numeric_limits<std::size_t>::max();

    static constexpr double lagsPerSecond = 1.5;  ///< When paths are played.

    std::size_t checkpoint = newest;
    std::optional<double> x0{};
    double time = 0;        ///< How far the paths have played, in lags.
    double release = 0.25;  ///< How far the released particles have played, from 0 to 1.

    /// For those of its members that change only what is looked at. The others are the run's.
    Settings settings{};
    /// An earlier, completed run to compare with.
    std::shared_ptr<const Snapshot> pinned{};
    /// The keys of traces to leave out.
    std::vector<std::string> hidden{};

    static Viewpoint of(const Settings& settings) {
        Viewpoint viewpoint{.x0 = settings.x0};
        for (const Setting& setting : declaredSettings()) {
            if (setting.stage == Stage::View) setting.copy(settings, viewpoint.settings);
        }
        return viewpoint;
    }

    bool operator==(const Viewpoint&) const = default;
};

/// Stretches of the series with the path between observations filled in, to play back.
struct Film {
    std::size_t framesPerLag = 1;
    Points path{};                    ///< The start of the series.
    std::vector<Points> particles{};  ///< Later stretches of it.
};

/// A snapshot from a viewpoint, with the grids that figures are made from. Each is computed when it is first
/// asked for, and kept until what it came from changes. A grid is laid out as a Map's values, over `range`.
class Scene {
public:
    static constexpr std::size_t gridSize = 161;
    using Grid = std::vector<double>;

    void show(std::shared_ptr<const Snapshot> run, const Viewpoint& viewpoint, const Job& job = {});

    [[nodiscard]] const Snapshot& run() const { return *run_; }
    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] const Viewpoint& viewpoint() const { return viewpoint_; }

    /// The checkpoint in view, or null before there is one.
    [[nodiscard]] const Checkpoint* checkpoint() const;
    [[nodiscard]] std::size_t checkpointIndex() const;

    /// The states worth drawing. For a simulation it depends on f alone, so the axes ignore the seed.
    [[nodiscard]] Interval range() const { return range_; }
    /// The viewpoint's, or a typical start if that is missing or out of range.
    [[nodiscard]] double x0() const;
    /// The label of an axis of states: `symbol`, with the column's name for a measured series.
    [[nodiscard]] std::string stateLabel(const std::string& symbol) const;

    const Grid& trueDensity();
    const Grid& logContrast();
    const Grid& logits();
    const Grid& learnedDensity();
    /// log ∫ p dx′ at each x of the grid.
    const std::vector<double>& logRowMasses();
    /// The real transitions, smoothed, with each row normalised.
    const Grid& observedDensity();
    /// Cells with next to no training pair nearby, of either label.
    const std::vector<std::uint8_t>& withoutData();
    /// Up to 200,000 real transitions.
    const PointPairs& transitions();
    const Film& film();

    /// What the lambda `make` gives, computed again only when the sources or the numbers have changed.
    template <class Make>
    auto& remember(std::initializer_list<std::weak_ptr<const void>> sources,
                   std::initializer_list<double> numbers, Make make) {
        using Kept = Memo<decltype(make())>;
        std::shared_ptr<void>& kept = kept_[typeid(Make)];
        if (!kept) kept = std::make_shared<Kept>();
        return static_cast<Kept*>(kept.get())->get(sources, numbers, make);
    }

private:
    [[nodiscard]] double quantile(double share) const;
    [[nodiscard]] PointPairs gridRow(std::size_t i) const;
    /// Fills a grid from a function of its row's index, in parallel.
    [[nodiscard]] Grid byRows(const std::function<std::vector<double>(std::size_t)>& row) const;

    std::shared_ptr<const Snapshot> run_;
    Viewpoint viewpoint_;
    Job job_;
    Interval range_;

    std::map<std::type_index, std::shared_ptr<void>> kept_;
};

}  // namespace driftlab
