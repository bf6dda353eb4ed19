#include "tests/support/suites.h"

int main(int argc, char** argv) {
    return driftlab::testing::runSuite(argc, argv);
}
