#pragma once

#include <QWidget>

#include "ui/session/session.h"

namespace driftlab::ui {

/// Offers a measured series' suggested lag.
class LagBar : public QWidget {
    Q_OBJECT

public:
    LagBar(Document& document, const Session& session, QWidget* parent = nullptr);
};

}  // namespace driftlab::ui
