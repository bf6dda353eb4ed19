#include "core/experiment/runner.h"

namespace driftlab {

std::uint64_t Runner::start(const Settings& settings) {
    const std::uint64_t job = ++newestJob_;
    worker_.runInstead([this, settings, job](const std::stop_token& stop) {
        const auto observe = [&](const Snapshot& snapshot) {
            publish(snapshot, job);
            const std::size_t scored = snapshot.training.scores.size();
            std::unique_lock lock(holdMutex_);
            holdChanged_.wait(lock, stop, [&] { return !hold_ || scored == 0 || scored < *hold_; });
        };
        publish(pipeline_.run(settings, stop, observe), job);
    });
    return job;
}

std::shared_ptr<const Snapshot> Runner::poll() {
    std::shared_ptr<const Snapshot> snapshot = latest_.take();
    return snapshot && snapshot->job == newestJob_ ? snapshot : nullptr;
}

void Runner::holdAt(std::optional<std::size_t> checkpoints) {
    const std::scoped_lock lock(holdMutex_);
    hold_ = checkpoints;
    holdChanged_.notify_all();
}

void Runner::publish(Snapshot snapshot, std::uint64_t job) {
    snapshot.job = job;
    latest_.publish(std::make_shared<const Snapshot>(std::move(snapshot)));
}

}  // namespace driftlab
