#pragma once

#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>

#include "ui/controls/message_label.h"
#include "ui/session/sweeper.h"
#include "ui/views/page.h"
#include "ui/views/sweep_form.h"

namespace driftlab::ui {

/// Sets up a sweep, runs it, and shows its runs as they finish.
class SweepPage : public Page {
    Q_OBJECT

public:
    explicit SweepPage(Document& document);

    [[nodiscard]] QString hint(const Snapshot& run) const override;
    [[nodiscard]] const Sweeper& sweeper() const { return *sweeper_; }
    [[nodiscard]] std::string view() const override { return "sweep"; }
    [[nodiscard]] std::optional<Sheet> ownSheet() const override;
    /// Whether the user has run a sweep since the last was saved or opened. One that started by itself is not
    /// theirs.
    [[nodiscard]] bool hasUnsavedRuns() const { return isUsersWork_ && !sweeper_->table().rows.empty(); }
    void markSaved() { isUsersWork_ = sweeper_->isRunning(); }
    void showTable(SweepTable table);
    /// Runs a sweep that a figure recorded, on the document's settings.
    void repeat(const Depiction::Sweep& sweep);

signals:
    void runOpened();
    void openRequested();
    void saveRequested();

protected:
    /// The first question starts by itself, so that the page is never blank.
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeTopRow();
    QWidget* makeTable();
    void ask(int question);
    void run();
    /// Puts a sweep's design in the form and in the document.
    void describe(const SweepTable& table, std::string_view measure);
    void openRun(std::size_t row);
    void showSweep();
    void showState();

    Sweeper* sweeper_;
    QComboBox* question_ = nullptr;
    QComboBox* measure_ = nullptr;
    QPushButton* run_ = nullptr;
    QPushButton* save_ = nullptr;
    QProgressBar* progress_ = nullptr;
    SweepForm* form_ = nullptr;
    MessageLabel* message_ = nullptr;
    InteractivePlot* plot_ = nullptr;
    bool started_ = false;
    bool isUsersWork_ = false;
};

}  // namespace driftlab::ui
