#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace driftlab {

/// Calls `body` for 0, …, count − 1 on all allowed threads. An exception from one call is thrown again here.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

/// How many threads `parallelFor` may use now.
std::size_t threadCount();

/// Caps the threads of every `parallelFor` for as long as it lives.
class ThreadLimit {
public:
    explicit ThreadLimit(std::size_t threads);

private:
    std::shared_ptr<void> control_;
};

}  // namespace driftlab
