#pragma once

#include <QWidget>

#include "ui/session/session.h"

namespace driftlab::ui {

/// Releases the particles, and scrubs through the time since.
class ReleaseBar : public QWidget {
    Q_OBJECT

public:
    explicit ReleaseBar(Session& session, QWidget* parent = nullptr);
};

}  // namespace driftlab::ui
