#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

namespace driftlab {

/// A thread that runs the newest task it was given. A task that is still waiting when the next arrives is
/// dropped. Destruction cancels the running task and waits for it.
class Worker {
public:
    using Task = std::function<void(const std::stop_token&)>;

    /// Low leaves the cores to the window whenever it wants them.
    enum class Priority { Usual, Low };

    explicit Worker(Priority priority = Priority::Usual);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Runs `task` once the running one has finished.
    void runNext(Task task);
    /// Cancels the running task, then runs `task`.
    void runInstead(Task task);

private:
    void serve(const std::stop_token& closing);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    Task waiting_;
    std::stop_source running_;
    std::jthread thread_;
};

/// Hands the newest value from one thread to another. The reader skips any that it was too slow for.
template <class T>
class Latest {
public:
    void publish(std::shared_ptr<const T> value) {
        const std::scoped_lock lock(mutex_);
        value_.swap(value);
    }

    /// The value published since the last call, or null.
    std::shared_ptr<const T> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(value_, nullptr);
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const T> value_;
};

}  // namespace driftlab
