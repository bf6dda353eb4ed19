#pragma once

#include <mutex>

namespace driftlab {

/// Debian's serial OpenBLAS shares its buffers between calls, and has no lock of its own.
inline std::unique_lock<std::mutex> turnAtBlas() {
    static std::mutex mutex;
    return std::unique_lock(mutex);
}

}  // namespace driftlab
