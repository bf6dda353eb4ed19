#include "ui/window/recent_files.h"

#include <QFileInfo>

#include "ui/window/preferences.h"

namespace driftlab::ui {
namespace {

constexpr int mostRecent = 9;
constexpr const char* recentKey = "recent-files";

}  // namespace

RecentFiles::RecentFiles(QWidget* parent) : QMenu(tr("Open &Recent"), parent) {
    setObjectName("recent");
    setToolTipsVisible(true);
    connect(this, &QMenu::aboutToShow, this, &RecentFiles::list);
    list();
}

void RecentFiles::note(const QString& path) {
    QStringList paths = preferences().value(recentKey).toStringList();
    paths.prepend(QFileInfo(path).absoluteFilePath());
    paths.removeDuplicates();
    preferences().setValue(recentKey, paths.mid(0, mostRecent));
}

void RecentFiles::list() {
    clear();
    for (const QString& path : preferences().value(recentKey).toStringList()) {
        const QFileInfo file(path);
        if (!file.exists()) continue;
        const QString name =
            tr("%1  (%2)").arg(file.fileName(), QFileInfo(file.path()).fileName()).replace('&', "&&");
        addAction(QString("&%1  ").arg(actions().size() + 1) + name, this, [this, path] {
            emit chosen(path);
        })->setToolTip("<p>" + path.toHtmlEscaped());
    }
    if (isEmpty()) return addAction(tr("No files yet"))->setEnabled(false);
    addSeparator();
    addAction(tr("&Clear the List"), this, [] { preferences().remove(recentKey); });
}

}  // namespace driftlab::ui
