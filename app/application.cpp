#include "app/application.h"

#include <cstdlib>
#include <iostream>

namespace driftlab::app {
namespace {

/// Qt aborts if it cannot reach a display. This turns that into an ordinary failure, and keeps its chatter
/// out.
void onQtMessage(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) return;
    const bool noDisplay = message.contains("platform plugin");
    std::cerr << "driftlab: "
              << (noDisplay ? "Cannot open a window, because no display can be reached. The subcommands need "
                              "none: see --help."
                            : message.toStdString())
              << '\n';
    std::_Exit(1);
}

}  // namespace

Application::Application(Display display) {
    if (display == Display::None) qputenv("QT_QPA_PLATFORM", "offscreen");
    const QtMessageHandler usual = qInstallMessageHandler(onQtMessage);
    application_.emplace(count_, arguments_.data());
    // Without a display, Qt remarks on each thing that a real window could do.
    if (display == Display::Needed) qInstallMessageHandler(usual);
}

}  // namespace driftlab::app
