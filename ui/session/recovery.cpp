#include "ui/session/recovery.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>
#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/experiment/settings_json.h"

namespace driftlab::ui {
namespace {

QDir recoveryFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/driftlab/recovery"};
}

}  // namespace

Recovery::Recovery(Document& document, QObject* parent)
    : QObject(parent),
      document_(document),
      copy_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(copy_ + ".lock") {
    pause_.setSingleShot(true);
    pause_.setInterval(500);
    const auto soon = [this] {
        if (!pause_.isActive()) pause_.start();
    };
    connect(&document, &Document::changed, this, soon);
    connect(&document, &Document::fileChanged, this, soon);
    connect(&pause_, &QTimer::timeout, this, &Recovery::keep);
}

Recovery::~Recovery() {
    QFile::remove(copy_);
}

void Recovery::keep() {
    if (!document_.hasUnsavedWork()) return static_cast<void>(QFile::remove(copy_));
    recoveryFolder().mkpath(".");
    if (!lock_.isLocked() && !lock_.tryLock()) return;
    const nlohmann::json copy{{"settings", jsonOfSettings(document_.ownSettings(), copy_.toStdString())},
                              {"path", document_.ownPath().toStdString()}};
    try {
        writeFile(copy_.toStdString(), copy.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                  "save");
    } catch (const InputError&) {
        return;  // A full disk must not interrupt the work, and saving will report it.
    }
}

std::optional<Recovery::Draft> Recovery::findLeftover() {
    for (const QFileInfo& file : recoveryFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        auto lock = std::make_unique<QLockFile>(file.filePath() + ".lock");
        // Only a lock whose program has ended is stale, however old it is.
        lock->setStaleLockTime(0);
        if (!lock->tryLock()) continue;
        try {
            const std::string home = file.filePath().toStdString();
            const nlohmann::json copy = parseJson(firstBytes(home, limits::lessonBytes, "experiment"));
            Draft draft{withJson({}, copy.at("settings"), home), QString::fromStdString(copy.at("path"))};
            found_ = file.filePath();
            foundLock_ = std::move(lock);
            return draft;
        } catch (const std::exception&) {
            continue;  // It may be a newer version's.
        }
    }
    return std::nullopt;
}

void Recovery::discardFound() {
    keep();
    QFile::remove(found_);
    foundLock_.reset();
}

}  // namespace driftlab::ui
