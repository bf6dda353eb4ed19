#include <QFileInfo>

#include "app/commands.h"
#include "core/base/text.h"
#include "core/experiment/experiment_file.h"
#include "core/figure/gallery.h"
#include "ui/plot/export.h"
#include "ui/window/appearance.h"
#include "ui/window/main_window.h"
#include "app/application.h"

namespace driftlab::app {
namespace {

Report listFigures() {
    Report report;
    for (const NamedFigure& figure : gallery()) {
        report["figures"].push_back(figure.name);
        report.say("", std::string(figure.name));
    }
    return report;
}

}  // namespace

void writeFigure(const Figure& figure, const std::string& path) {
    const Application application(Application::Display::None);
    ui::exportFigure(figure, path);
}

Report exportFigure(const Invocation& invocation) {
    if (invocation.list) return listFigures();
    if (!invocation.figure) throw InputError("figure", "Name the figure to export; --list prints the names.");
    const NamedFigure& named = figureNamed(*invocation.figure);
    if (!invocation.out) throw InputError("out", "Name the file to write: a .png, .pdf, .svg or .csv.");
    ui::requireExportable(*invocation.out);
    named.requireDrawable(invocation.settings);

    Report report;
    const auto finished = [&](const Settings& settings) {
        return std::make_shared<const Snapshot>(runToEnd(settings, watchedCheckpoints, report));
    };
    Viewpoint viewpoint = Viewpoint::of(invocation.settings);
    if (invocation.pinned) viewpoint.pinned = finished(loadExperiment(*invocation.pinned));
    const std::optional<double> x0 = invocation.settings.x0;
    Scene scene;
    scene.show(finished(invocation.settings), viewpoint);
    if (x0 && *x0 != scene.x0()) {
        report.warn("x₀ = " + exactText(*x0) + " is outside the figure, so " + roundedText(scene.x0(), 8) +
                    " is used.");
    }
    writeFigure(named.build(scene).value(), *invocation.out);
    report["figure"] = named.name;
    report["out"] = *invocation.out;
    report.say("", "Wrote " + inQuotes(*invocation.out));
    return report;
}

int openWindow(const Invocation& invocation) {
    QStringList files;
    for (const std::string& file : invocation.files) {
        files.push_back(QString::fromStdString(file));
        if (QFileInfo::exists(files.back())) continue;
        throw InputError("", inQuotes(file) +
                                 " is neither a file nor a subcommand. The subcommands are truth, simulate, "
                                 "learn, mixing, bounds, sweep, restart, swipe, export and bench.");
    }
    const Application application(Application::Display::Needed);
    ui::dressApplication();
    ui::MainWindow window(invocation.settings);
    if (!files.empty()) {
        window.files().openPaths(files);
        window.session().control([](ui::Playback& playback, const Training&) { playback.restart(); });
    }
    window.show();
    return QApplication::exec();
}

}  // namespace driftlab::app
