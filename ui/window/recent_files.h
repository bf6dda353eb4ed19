#pragma once

#include <QMenu>

namespace driftlab::ui {

/// A menu of the files that were last opened or saved, in any window.
class RecentFiles : public QMenu {
    Q_OBJECT

public:
    explicit RecentFiles(QWidget* parent);

    void note(const QString& path);

signals:
    void chosen(const QString& path);

private:
    void list();
};

}  // namespace driftlab::ui
