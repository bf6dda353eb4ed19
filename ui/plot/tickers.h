#pragma once

#include <qcustomplot.h>

namespace driftlab::ui {

/// Round ticks, as many as the axis has room for. Labels take as many digits as tell them apart, so a narrow
/// range far from 0 reads as well as one near 1e-8.
QSharedPointer<QCPAxisTicker> linearTicker(const QCPAxis* axis);

/// Powers of ten.
QSharedPointer<QCPAxisTicker> logarithmicTicker(const QCPAxis* axis);

}  // namespace driftlab::ui
