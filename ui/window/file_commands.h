#pragma once

#include <QObject>
#include <QWidget>
#include <functional>

#include "core/figure/figure.h"
#include "core/sweep/table.h"
#include "ui/session/document.h"

namespace driftlab::ui {

/// Open, Save and Export: each asks for a path, and reports how it went.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Document& document, QWidget* window);

    void open();
    /// An experiment, a measured series, or any number of one sweep's files.
    void openPaths(const QStringList& paths);
    void save();
    void saveAs();
    void exportPlot(const QString& name, const Figure& figure);
    void saveSweep(const SweepTable& table);

signals:
    void sweepOpened(const driftlab::SweepTable& table);
    void succeeded(const QString& message);
    void failed(const QString& message);

private:
    /// With a `suggestion` it asks where to write, and a name with no extension gets its filter's first.
    void ask(const QString& title, const QStringList& filters, const QString& suggestion,
             const std::function<void(const QStringList&)>& use);
    void savePath(const QString& path);
    void attempt(const QString& success, const std::function<void()>& action);

    Document& document_;
    QWidget* window_;
    QString folder_;
};

}  // namespace driftlab::ui
