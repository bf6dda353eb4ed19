#include "ui/session/document.h"

#include <QFileInfo>
#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/experiment/constants.h"

namespace driftlab::ui {
namespace {

/// A formula that does not parse is still the user's work, so it is kept as it is. The run reports it.
Settings resolvedIfPossible(const Settings& settings) {
    try {
        return resolved(settings, 1);
    } catch (const InputError&) {
        return settings;
    }
}

/// A new constant starts at 1. One that has left the formula keeps its value, in case it is typed again.
Settings withEveryConstant(Settings settings) {
    settings.constants.merge(resolvedIfPossible(settings).constants);
    return settings;
}

}  // namespace

class Document::Change : public QUndoCommand {
public:
    Change(Document& document, const QString& name, Settings after)
        : QUndoCommand(name),
          document_(document),
          gesture_(document.gesture_),
          before_(document.settings_),
          after_(std::move(after)) {}

    [[nodiscard]] int id() const override { return gesture_; }

    bool mergeWith(const QUndoCommand* next) override {
        if (next->text() != text()) return false;
        after_ = dynamic_cast<const Change&>(*next).after_;
        setObsolete(after_ == before_);
        return true;
    }

    void undo() override { apply(before_); }
    void redo() override { apply(after_); }

private:
    void apply(const Settings& settings) {
        document_.settings_ = settings;
        emit document_.changed();
    }

    Document& document_;
    int gesture_;
    Settings before_;
    Settings after_;
};

Document::Document(Settings settings, QObject* parent)
    : QObject(parent), settings_(withEveryConstant(std::move(settings))) {
    histories_.addStack(&history_);
    histories_.addStack(&borrowersHistory_);
    histories_.setActiveStack(&history_);
}

void Document::edit(const QString& name, const std::function<void(Settings&)>& change) {
    Settings next = settings_;
    change(next);
    next = withEveryConstant(std::move(next));
    if (next != settings_) history().push(new Change(*this, name, std::move(next)));
}

void Document::replace(const QString& name, const Settings& settings) {
    endGesture();
    edit(name, [&](Settings& current) { current = settings; });
    endGesture();
}

void Document::setHeld(bool held) {
    endGesture();
    if (std::exchange(held_, held) && !held) emit released();
}

void Document::lend() {
    if (setAside_) return;
    setAside_.emplace(settings_, std::exchange(path_, {}));
    borrowersHistory_.clear();
    histories_.setActiveStack(&borrowersHistory_);
    emit fileChanged();
}

void Document::takeBack() {
    if (!setAside_) return;
    std::tie(settings_, path_) = *std::exchange(setAside_, std::nullopt);
    histories_.setActiveStack(&history_);
    endGesture();
    emit changed();
    emit fileChanged();
    emit takenBack();
}

void Document::adopt(const QString& step, const Settings& settings, const QString& path) {
    takeBack();
    const Settings before = settings_;
    replace(step, settings);
    // The data may have changed on disk, even if the settings have not.
    if (settings_ == before) emit changed();
    path_ = path;
    emit fileChanged();
}

void Document::open(const QString& name, const Settings& settings, const QString& path) {
    adopt(tr("opening %1").arg(name), settings, path);
    history_.setClean();
}

void Document::recover(const Settings& settings, const QString& path) {
    adopt(tr("the recovery"), settings, path);
    history_.resetClean();
}

void Document::import(const Settings& settings, bool isNew) {
    adopt(tr("the import"), settings, isNew ? QString() : QString(ownPath()));
}

void Document::save(const QString& path) {
    saveExperiment(path.toStdString(), resolvedIfPossible(settings_));
    path_ = QFileInfo(path).absoluteFilePath();
    history().setClean();
    emit fileChanged();
}

}  // namespace driftlab::ui
