#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "core/base/worker.h"
#include "core/experiment/pipeline.h"

namespace driftlab {

/// A pipeline on its own thread. No call here waits for it.
class Runner {
public:
    explicit Runner(std::size_t checkpoints) : pipeline_(checkpoints) {}

    /// Cancels the job in hand and starts the next. Returns its number.
    std::uint64_t start(const Settings& settings);

    /// The newest snapshot of the newest job, or null if there is nothing new.
    std::shared_ptr<const Snapshot> poll();

    /// Makes the job wait once it has scored so many checkpoints. Without a number, it runs on.
    void holdAt(std::optional<std::size_t> checkpoints);

private:
    void publish(Snapshot snapshot, std::uint64_t job);

    Pipeline pipeline_;
    Latest<Snapshot> latest_;
    std::uint64_t newestJob_ = 0;

    std::mutex holdMutex_;
    std::condition_variable_any holdChanged_;
    std::optional<std::size_t> hold_;

    Worker worker_;  // Last, so that it stops before what it uses is destroyed.
};

}  // namespace driftlab
