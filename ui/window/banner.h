#pragma once

#include <QFrame>

#include "ui/controls/message_label.h"

namespace driftlab::ui {

/// Says why a file could not be opened or written, above the plots, and blocks nothing.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    void say(const QString& message);

private:
    MessageLabel* message_;
};

}  // namespace driftlab::ui
