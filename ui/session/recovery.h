#pragma once

#include <QLockFile>
#include <QObject>
#include <QTimer>
#include <memory>
#include <optional>

#include "ui/session/document.h"

namespace driftlab::ui {

/// Keeps a copy of a document's unsaved work for as long as it lives. A copy that is still there when its
/// program is not was left by a crash.
class Recovery : public QObject {
    Q_OBJECT

public:
    struct Draft {
        Settings settings;
        QString path;  ///< Of the experiment that it was an edit of, if any.
    };

    explicit Recovery(Document& document, QObject* parent = nullptr);
    ~Recovery() override;

    /// The newest copy that a crash has left. No other window is offered it meanwhile, and it stays on disk
    /// until `discardFound`.
    std::optional<Draft> findLeftover();
    void discardFound();

private:
    void keep();

    Document& document_;
    QString copy_;
    QLockFile lock_;
    QTimer pause_;
    QString found_;
    std::unique_ptr<QLockFile> foundLock_;
};

}  // namespace driftlab::ui
