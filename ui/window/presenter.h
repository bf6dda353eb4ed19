#pragma once

#include <QAction>
#include <QMainWindow>
#include <QShortcut>

#include "ui/lessons/tutor.h"

namespace driftlab::ui {

/// Presenter mode: the whole screen, large type and thick lines. It also owns a clicker's keys.
class Presenter : public QObject {
    Q_OBJECT

public:
    Presenter(QMainWindow& window, Tutor& tutor, Views& views);
    ~Presenter() override;

    [[nodiscard]] QAction* action() const { return action_; }

private:
    void present(bool on);
    void turn(int steps);
    void escape();

    QMainWindow& window_;
    Tutor& tutor_;
    Views& views_;
    QAction* action_;
    QWidget* curtain_;
    std::vector<QShortcut*> presentingKeys_;
    Qt::WindowStates stateBefore_;
};

}  // namespace driftlab::ui
