#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace driftlab::fuzzing {

/// A reader may accept `bytes` or refuse them with an InputError. Anything else is a finding.
void read(std::string_view bytes);

inline void require(bool holds) {
    if (!holds) std::abort();
}

/// The path of a file in memory that now holds `bytes`.
inline std::string fileWith(std::string_view bytes) {
    static const int file = memfd_create("input", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
    return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace driftlab::fuzzing
