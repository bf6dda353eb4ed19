#include "core/base/worker.h"

#ifdef __linux__
#include <sys/resource.h>
#endif

namespace driftlab {
namespace {

/// On Linux this is the calling thread's alone, and the threads that it starts for its loops inherit it.
void lowerPriority() {
#ifdef __linux__
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
#endif
}

}  // namespace

Worker::Worker(Priority priority)
    : thread_([this, priority](const std::stop_token& closing) {
          if (priority == Priority::Low) lowerPriority();
          serve(closing);
      }) {}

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
