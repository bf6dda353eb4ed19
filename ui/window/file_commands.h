#pragma once

#include <QObject>
#include <QWidget>
#include <functional>

#include "core/lesson/lesson.h"
#include "core/sweep/table.h"
#include "ui/session/document.h"

namespace driftlab::ui {

/// Open and Save: each asks for a path, and reports how it went.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Document& document, QWidget* window);

    void open();
    /// An experiment, a figure, a lesson, a measured series, or any number of one sweep's files.
    void openPaths(const QStringList& paths);
    void openLesson();
    void save();
    void saveAs();

    void saveSweep(const SweepTable& table);

signals:
    void sweepOpened(const driftlab::SweepTable& table);
    void lessonOpened(const driftlab::Lesson& lesson);
    void figureOpened(const driftlab::Depiction& shown);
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
