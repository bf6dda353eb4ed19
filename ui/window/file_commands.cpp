#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QRegularExpression>

#include "core/base/error.h"
#include "core/sweep/sweep_file.h"

namespace driftlab::ui {

FileCommands::FileCommands(Document& document, QWidget* window)
    : QObject(window), document_(document), window_(window) {}

void FileCommands::open() {
    ask(tr("Open an experiment, a figure, a lesson, a measured series, or a sweep's files"),
        {tr("All files (*)"), tr("Experiments and lessons (*.json)"), tr("Figures (*.png *.pdf *.svg)"),
         tr("Series and sweeps (*.csv *.tsv *.txt *.dat)")},
        {}, [this](const QStringList& paths) { openPaths(paths); });
}

void FileCommands::openPaths(const QStringList& paths) {
    const QString opened =
        paths.size() == 1 ? QFileInfo(paths.front()).fileName() : tr("%1 files").arg(paths.size());
    attempt(tr("Opened %1").arg(opened), [&] {
        std::vector<std::filesystem::path> files;
        for (const QString& path : paths) files.emplace_back(path.toStdString());
        if (std::ranges::any_of(files, looksLikeSweep)) {
            const SweepTable table = readSweep(files);
            document_.takeBack();
            return emit sweepOpened(table);
        }
        if (files.size() > 1)
            throw InputError("", "Only the shards of a sweep open together. Choose one file.");
        if (looksLikeLesson(files.front())) return emit lessonOpened(Lesson::read(files.front()));
        if (const std::optional<Depiction> shown = document_.open(paths.front())) emit figureOpened(*shown);
    });
}

void FileCommands::openLesson() {
    ask(tr("Open a lesson"), {tr("Lessons (*.json)")}, {}, [this](const QStringList& paths) {
        attempt(tr("Opened %1").arg(QFileInfo(paths.front()).fileName()),
                [&] { emit lessonOpened(Lesson::read(paths.front().toStdString())); });
    });
}

void FileCommands::save() {
    if (document_.path().isEmpty()) return saveAs();
    savePath(document_.path());
}

void FileCommands::saveAs() {
    ask(tr("Save the experiment"), {tr("Experiments (*.json)")},
        document_.path().isEmpty() ? "experiment" : document_.path(),
        [this](const QStringList& paths) { savePath(paths.front()); });
}

void FileCommands::savePath(const QString& path) {
    attempt(tr("Saved %1").arg(QFileInfo(path).fileName()), [&] { document_.save(path); });
}

void FileCommands::saveSweep(const SweepTable& table) {
    ask(tr("Save the sweep"), {tr("Sweeps (*.csv)")}, "sweep", [this, table](const QStringList& paths) {
        attempt(tr("Saved %1").arg(QFileInfo(paths.front()).fileName()),
                [&] { writeFile(paths.front().toStdString(), toCsv(table), "out"); });
    });
}

void FileCommands::ask(const QString& title, const QStringList& filters, const QString& suggestion,
                       const std::function<void(const QStringList&)>& use) {
    auto* dialog = new QFileDialog(window_, title, folder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    if (suggestion.isEmpty()) {
        dialog->setFileMode(QFileDialog::ExistingFiles);
    } else {
        const auto followFilter = [dialog](const QString& filter) {
            dialog->setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
        };
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile(suggestion);
        followFilter(filters.front());
        connect(dialog, &QFileDialog::filterSelected, dialog, followFilter);
    }
    connect(dialog, &QFileDialog::filesSelected, this, [this, use](const QStringList& paths) {
        if (paths.empty()) return;
        folder_ = QFileInfo(paths.front()).absolutePath();
        use(paths);
    });
    dialog->open();
}

void FileCommands::attempt(const QString& success, const std::function<void()>& action) {
    try {
        action();
        emit succeeded(success);
    } catch (const InputError& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
}

}  // namespace driftlab::ui
