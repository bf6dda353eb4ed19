#include "core/sweep/execution.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/base/parallel.h"
#include "core/experiment/pipeline.h"

namespace driftlab {

void runSweep(const SweepDesign& design, std::vector<SweepPoint> points, const std::stop_token& stop,
              const std::function<void(const SweepRow&)>& onRow) {
    std::ranges::stable_sort(points, {}, &SweepPoint::seed);
    std::atomic<std::size_t> next = 0;
    std::mutex reporting;
    parallelFor(threadCount(), [&](std::size_t /*lane*/) {
        Pipeline pipeline;
        for (std::size_t i = next++; i < points.size() && !stop.stop_requested(); i = next++) {
            const Snapshot run = pipeline.run(design.settingsAt(points[i]), stop);
            if (run.outcome == Outcome::Cancelled) return;
            const SweepRow row = SweepRow::of(points[i], run);
            const std::scoped_lock lock(reporting);
            onRow(row);
        }
    });
}

}  // namespace driftlab
