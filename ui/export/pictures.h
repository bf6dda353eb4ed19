#pragma once

#include <QByteArray>
#include <QImage>
#include <filesystem>

#include "ui/export/look.h"

/// Pictures need a QApplication and its thread, but no display. Each function throws an InputError.
namespace driftlab::ui {

QImage imageOf(const Sheet& sheet, const Look& look);

/// The contents of a .png, .pdf, .svg or .csv file at `path`. A picture holds its experiment.
QByteArray bytesOf(const Sheet& sheet, const Look& look, const std::filesystem::path& path);

/// Throws unless the path ends in one of those, and can be written.
void requireExportable(const std::filesystem::path& path, const std::string& field = "out");

/// Writes that file atomically. CSV has no metadata, so its experiment goes beside it.
void exportSheet(const Sheet& sheet, const Look& look, const std::filesystem::path& path);

}  // namespace driftlab::ui
