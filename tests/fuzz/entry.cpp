#include "tests/fuzz/fuzzing.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        driftlab::fuzzing::read({reinterpret_cast<const char*>(data), size});
    } catch (const driftlab::InputError& error) {
        driftlab::fuzzing::require(*error.what() != '\0');
    }
    return 0;
}
