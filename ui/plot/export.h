#pragma once

#include <filesystem>

#include "core/figure/figure.h"

namespace driftlab::ui {

/// Throws an InputError unless the path ends in .png, .pdf, .svg or .csv, and can be written.
void requireExportable(const std::filesystem::path& path, const std::string& field = "out");

/// Writes a figure atomically, in the format that the extension names. The picture is light, and of a size
/// that follows from the figure alone. Pictures need a QApplication, but no display.
void exportFigure(const Figure& figure, const std::filesystem::path& path);

}  // namespace driftlab::ui
