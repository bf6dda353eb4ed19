#pragma once

#include <QObject>
#include <QString>
#include <QUndoStack>
#include <functional>

#include "core/experiment/settings.h"

namespace driftlab::ui {

/// The experiment being edited: its settings, their history and its file.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(Settings settings, QObject* parent = nullptr);

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] QUndoStack& history() { return history_; }
    [[nodiscard]] const QString& path() const { return path_; }

    /// Applies `change` as a step that can be undone. Steps with one `name` merge until `endGesture`, so that
    /// a drag is undone at once. If `change` throws, nothing is changed.
    void edit(const QString& name, const std::function<void(Settings&)>& change);
    /// Takes on another experiment whole, as a step of its own.
    void replace(const QString& name, const Settings& settings);
    void endGesture() { ++gesture_; }
    /// A slider has been taken hold of, or let go. Either ends a gesture.
    void setHeld(bool held);
    [[nodiscard]] bool isHeld() const { return held_; }

    /// Opens an experiment, or a measured series. Both throw an InputError and then change nothing.
    void open(const QString& path);
    void save(const QString& path);

signals:
    void changed();
 void released();
    void fileChanged();

private:
    class Change;

    Settings settings_;
    QUndoStack history_;
    QString path_;
    int gesture_ = 0;
 bool held_ = false;
};

}  // namespace driftlab::ui
