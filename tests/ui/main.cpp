#include <QApplication>

#include "tests/support/suites.h"
#include "ui/window/appearance.h"

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    driftlab::ui::dressApplication();
    return driftlab::testing::runSuite(argc, argv);
}
