#pragma once

#include <QPointF>
#include <QString>

#include "core/figure/figure.h"

namespace driftlab::ui {

/// What a panel holds at a point in its own coordinates: the place, the map's value, and each curve's height.
QString readOut(const Panel& panel, QPointF point);

}  // namespace driftlab::ui
