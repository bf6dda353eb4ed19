#pragma once

#include <QLabel>
#include <QSlider>
#include <QWidget>

#include "ui/session/session.h"

namespace driftlab::ui {

/// Scrubs through training, and sets the pace at which it plays.
class Timeline : public QWidget {
    Q_OBJECT

public:
    explicit Timeline(Session& session, QWidget* parent = nullptr);

private:
    void showRun();

    Session& session_;
    QSlider* slider_;
    QLabel* moment_;
};

}  // namespace driftlab::ui
