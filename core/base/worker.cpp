#include "core/base/worker.h"

namespace driftlab {

Worker::Worker() : thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
    runInstead(nullptr);
}

void Worker::runNext(Task task) {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(task);
    wake_.notify_one();
}

void Worker::runInstead(Task task) {
    const std::scoped_lock lock(mutex_);
    running_.request_stop();
    waiting_ = std::move(task);
    wake_.notify_one();
}

void Worker::serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, closing, [this] { return waiting_ != nullptr; })) {
        const Task task = std::exchange(waiting_, nullptr);
        running_ = std::stop_source();
        const std::stop_token stop = running_.get_token();
        lock.unlock();
        task(stop);
        lock.lock();
    }
}

}  // namespace driftlab
