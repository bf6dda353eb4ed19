#pragma once

#include "ui/controls/field.h"

namespace driftlab::ui {

/// The control that suits a setting's declaration: a menu, a tick box, or a value with or without a slider.
Field* makeField(Document& document, const Setting& setting);

// Settings that need more than their declaration gives.
Field* makeProcessField(Document& document, const Setting& setting);
Field* makeContrastField(Document& document, const Setting& setting);
Field* makeConstantsField(Document& document, const Setting& setting);
Field* makeColumnField(Document& document, const Setting& setting);
Field* makeMatrixField(Document& document, const Setting& setting);

}  // namespace driftlab::ui
