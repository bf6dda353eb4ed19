#pragma once

#include <QFrame>
#include <QPushButton>

#include "ui/controls/message_label.h"

namespace driftlab::ui {

/// A message above the plots that blocks nothing. Any of its buttons hides it.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner(const QString& name, QWidget* parent);

    QPushButton* addButton(const QString& text, const char* name, const QString& help);
    void say(const QString& message, Tone tone);

private:
    MessageLabel* message_;
};

}  // namespace driftlab::ui
