#pragma once

#include <qcustomplot.h>

#include <string>
#include <vector>

namespace driftlab::ui {

/// Round ticks, as many as the axis has room for. Labels take as many digits as tell them apart, so a narrow
/// range far from 0 reads as well as one near 1e-8.
QSharedPointer<QCPAxisTicker> linearTicker(const QCPAxis* axis, double smallestStep = 0);

/// Powers of ten, and three times each where there is room.
QSharedPointer<QCPAxisTicker> logarithmicTicker(const QCPAxis* axis);

/// A name at each of 0, 1, 2, …, shortened to fit.
QSharedPointer<QCPAxisTicker> categoryTicker(const QCPAxis* axis, std::vector<std::string> names);

}  // namespace driftlab::ui
