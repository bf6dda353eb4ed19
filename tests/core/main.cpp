#include <QTemporaryDir>

#include "tests/support/suites.h"

int main(int argc, char** argv) {
    // Embedded data is unpacked there.
    const QTemporaryDir cache;
    qputenv("XDG_CACHE_HOME", cache.path().toUtf8());
    return driftlab::testing::runSuite(argc, argv);
}
