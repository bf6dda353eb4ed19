#pragma once

#include <QSettings>

namespace driftlab::ui {

/// What is remembered for the user from one run to the next. None of it changes a result.
inline QSettings preferences() {
    return QSettings("driftlab", "driftlab");
}

}  // namespace driftlab::ui
