#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QRegularExpression>

#include "core/base/error.h"
#include "ui/plot/export.h"

namespace driftlab::ui {

FileCommands::FileCommands(Document& document, QWidget* window)
    : QObject(window), document_(document), window_(window) {}

void FileCommands::open() {
    ask(tr("Open an experiment or a measured series"),
        {tr("All files (*)"), tr("Experiments (*.json)"), tr("Series (*.csv *.tsv *.txt *.dat)")}, {},
        [this](const QString& path) { openPath(path); });
}

void FileCommands::openPath(const QString& path) {
    attempt(tr("Opened %1").arg(QFileInfo(path).fileName()), [&] { document_.open(path); });
}

void FileCommands::save() {
    if (document_.path().isEmpty()) return saveAs();
    savePath(document_.path());
}

void FileCommands::saveAs() {
    ask(tr("Save the experiment"), {tr("Experiments (*.json)")},
        document_.path().isEmpty() ? "experiment" : document_.path(),
        [this](const QString& path) { savePath(path); });
}

void FileCommands::savePath(const QString& path) {
    attempt(tr("Saved %1").arg(QFileInfo(path).fileName()), [&] { document_.save(path); });
}

void FileCommands::exportPlot(const QString& name, const Figure& figure) {
    ask(tr("Export the plot"),
        {tr("PNG picture (*.png)"), tr("PDF (*.pdf)"), tr("SVG (*.svg)"), tr("The numbers, as CSV (*.csv)")},
        name, [this, figure](const QString& path) {
            attempt(tr("Exported %1").arg(QFileInfo(path).fileName()),
                    [&] { exportFigure(figure, path.toStdString()); });
        });
}

void FileCommands::ask(const QString& title, const QStringList& filters, const QString& suggestion,
                       const std::function<void(const QString&)>& use) {
    auto* dialog = new QFileDialog(window_, title, folder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    if (suggestion.isEmpty()) {
        dialog->setFileMode(QFileDialog::ExistingFile);
    } else {
        const auto followFilter = [dialog](const QString& filter) {
            dialog->setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
        };
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile(suggestion);
        followFilter(filters.front());
        connect(dialog, &QFileDialog::filterSelected, dialog, followFilter);
    }
    connect(dialog, &QFileDialog::fileSelected, this, [this, use](const QString& path) {
        folder_ = QFileInfo(path).absolutePath();
        use(path);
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
