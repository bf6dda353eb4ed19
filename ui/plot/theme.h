#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>
#include <QPen>
#include <vector>

#include "core/figure/figure.h"

namespace driftlab::ui {

/// The colours of plots and of the window. Roles take theirs from Okabe and Ito's palette, which stays
/// distinct with any kind of colour blindness.
struct Theme {
    bool dark = false;
    QColor paper;
    QColor window;
    QColor ink;
    QColor faintInk;
    QColor grid;
    QColor noData;
    QColor good;
    QColor caution;
    QColor error;

    static Theme light();
    static Theme night();
    /// The one that goes with a window's palette.
    static Theme matching(const QPalette& palette);

    [[nodiscard]] QColor colour(Role role, std::size_t variant = 0) const;
    [[nodiscard]] QColor colour(Tone tone) const;
    /// The role's colour and line style, at the mark's weight.
    [[nodiscard]] QPen pen(Role role, Mark mark, std::size_t variant = 0) const;
    /// Evenly spaced stops, from the low end of the scale to the high.
    [[nodiscard]] std::vector<QColor> stops(ColourScale scale) const;
    [[nodiscard]] QPalette palette() const;
};

/// The application's typeface, with a fallback that has every mathematical sign.
QFont appFont(int pixelSize, QFont::Weight weight = QFont::Normal);

}  // namespace driftlab::ui
