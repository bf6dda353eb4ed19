#include <QApplication>
#include <QFileInfo>
#include <array>
#include <cstdlib>
#include <iostream>

#include "app/commands.h"
#include "core/base/text.h"
#include "core/figure/gallery.h"
#include "ui/plot/export.h"
#include "ui/window/appearance.h"
#include "ui/window/main_window.h"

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

/// Qt is given no arguments, so that it cannot mistake a formula or a path for one of its own flags.
class Application {
public:
    Application() {
        const QtMessageHandler usual = qInstallMessageHandler(onQtMessage);
        application_.emplace(count_, arguments_.data());
        qInstallMessageHandler(usual);
    }

private:
    std::string name_ = "driftlab";
    std::array<char*, 2> arguments_{name_.data(), nullptr};
    int count_ = 1;
    std::optional<QApplication> application_;
};

Report listFigures() {
    Report report;
    for (const NamedFigure& figure : gallery()) {
        report["figures"].push_back(figure.name);
        report.say("", std::string(figure.name));
    }
    return report;
}

}  // namespace

Report exportFigure(const Invocation& invocation) {
    if (invocation.list) return listFigures();
    if (!invocation.figure) throw InputError("figure", "Name the figure to export; --list prints the names.");
    const NamedFigure& named = figureNamed(*invocation.figure);
    if (!invocation.out) throw InputError("out", "Name the file to write: a .png, .pdf, .svg or .csv.");
    ui::requireExportable(*invocation.out);

    Report report;
    const std::optional<double> x0 = invocation.settings.x0;
    Scene scene;
    scene.show(std::make_shared<const Snapshot>(runToEnd(invocation.settings, watchedCheckpoints, report)),
               {.x0 = x0});
    if (x0 && *x0 != scene.x0()) {
        report.warn("x₀ = " + exactText(*x0) + " is outside the figure, so " + roundedText(scene.x0(), 8) +
                    " is used.");
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const Application application;
    ui::exportFigure(named.build(scene).value(), *invocation.out);
    report["figure"] = named.name;
    report["out"] = *invocation.out;
    report.say("", "Wrote " + inQuotes(*invocation.out));
    return report;
}

int openWindow(const Invocation& invocation) {
    const QString file = QString::fromStdString(invocation.file.value_or(""));
    if (invocation.file && !QFileInfo::exists(file)) {
        throw InputError("", inQuotes(*invocation.file) +
                                 " is neither a file nor a subcommand. The subcommands are truth, simulate, "
                                 "learn and export.");
    }
    const Application application;
    ui::dressApplication();
    ui::MainWindow window(invocation.settings);
    if (invocation.file) {
        window.files().openPath(file);
        window.session().control([](ui::Playback& playback, const Training&) { playback.restart(); });
    }
    window.show();
    return QApplication::exec();
}

}  // namespace driftlab::app
