#include "ui/plot/trace_style.h"

namespace driftlab::ui {
namespace {

QColor translucent(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

}  // namespace

TraceStyle::TraceStyle(Role role, Mark mark, const Theme& theme) {
    const QColor colour = theme.colour(role);
    const QPen halo(theme.paper, 1);
    // Contrast points differ in shape as well as colour.
    const auto shape = role == Role::Contrast ? QCPScatterStyle::ssDiamond : QCPScatterStyle::ssCircle;
    const double enlarge = role == Role::Contrast ? 1.3 : 1;
    switch (mark) {
        case Mark::Cloud:
            points = {shape, QPen(Qt::NoPen), translucent(theme.dark ? colour : colour.darker(125), 0.85F),
                      3.2 * enlarge};
            break;
        case Mark::Dots: points = {shape, halo, colour, 7.5 * enlarge}; break;
        case Mark::Rings: points = {shape, QPen(colour, 1.2), theme.paper, 6.5}; break;
        case Mark::Particles:
            points = {shape, halo, translucent(colour, role == Role::Neutral ? 0.7F : 1),
                      role == Role::Neutral ? 8.0 : 12.0};
            break;
        case Mark::Area: fill = translucent(colour, role == Role::Truth ? 0.14F : 0.25F); [[fallthrough]];
        default: line = theme.pen(role, mark);
    }
}

void TraceStyle::applyTo(QCPCurve& curve) const {
    curve.setLineStyle(line.style() == Qt::NoPen ? QCPCurve::lsNone : QCPCurve::lsLine);
    curve.setPen(line);
    curve.setScatterStyle(points);
}

void TraceStyle::drawSample(QCPPainter& painter, const QRectF& box) const {
    painter.save();
    painter.setAntialiasing(true);
    painter.setPen(line);
    if (fill.style() != Qt::NoBrush) {
        painter.fillRect(box, fill);
        painter.drawLine(box.topLeft(), box.topRight());
    } else if (points.isNone()) {
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()));
    } else {
        QCPScatterStyle sample = points;
        sample.setSize(std::clamp(points.size(), 6.0, 10.0));
        sample.applyTo(&painter, line);
        sample.drawShape(&painter, box.center());
    }
    painter.restore();
}

}  // namespace driftlab::ui
