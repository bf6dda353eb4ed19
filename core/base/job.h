#pragma once

#include <exception>
#include <functional>
#include <stop_token>

namespace driftlab {

/// Unwinds work whose result is no longer wanted.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// How long work learns that it should stop, and says how far it has come. The default does neither.
struct Job {
    std::stop_token stop{};
    std::function<void(double fraction)> onProgress{};

    void throwIfCancelled() const {
        if (stop.stop_requested()) throw Cancelled();
    }

    /// Call from one thread at a time.
    void report(double fraction) const {
        throwIfCancelled();
        if (onProgress) onProgress(fraction);
    }
};

}  // namespace driftlab
