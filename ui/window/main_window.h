#pragma once

#include <QMainWindow>

#include "ui/session/document.h"
#include "ui/session/session.h"
#include "ui/window/file_commands.h"

namespace driftlab::ui {

class Banner;
class ExportDialog;
class Transport;
class Tutor;
class Views;

/// Puts the parts of the window together, and gives them their menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Settings& settings = {});
    ~MainWindow() override;

    [[nodiscard]] Document& document() { return document_; }
    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] Views& views() { return *views_; }
    [[nodiscard]] FileCommands& files() { return *files_; }

private:
    void buildCentre();
    void buildFileMenu(Transport& transport);
    void buildEditMenu();
    void buildViewMenu();
    void buildLessonsMenu();
    void buildExamplesMenu();
    void buildHelpMenu();
    void offerExport(const std::string& figure);
    /// Goes to the view and the moment of a figure that has been opened.
    void restore(const Depiction& shown);
    void showTitle();

    Document document_;
    Session session_;
    FileCommands* files_;
    Views* views_;
    ExportDialog* exporter_;
    Banner* banner_;
    Tutor* tutor_ = nullptr;
};

}  // namespace driftlab::ui
