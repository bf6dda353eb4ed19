#pragma once

#include <qcustomplot.h>

#include "core/figure/figure.h"
#include "ui/plot/theme.h"

namespace driftlab::ui {

/// How a trace is drawn, in a plot and in its legend.
struct TraceStyle {
    QPen line = Qt::NoPen;
    QBrush fill = Qt::NoBrush;
    QCPScatterStyle points;

    TraceStyle(const Trace& trace, const Theme& theme);

    void applyTo(QCPCurve& curve) const;
    void drawSample(QCPPainter& painter, const QRectF& box) const;
};

}  // namespace driftlab::ui
