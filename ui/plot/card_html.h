#pragma once

#include <QString>

#include "core/figure/figure.h"
#include "ui/plot/theme.h"

namespace driftlab::ui {

/// A card as rich text. What the card holds is always text, whatever characters are in it.
QString cardHtml(const Card& card, const Theme& theme);

}  // namespace driftlab::ui
