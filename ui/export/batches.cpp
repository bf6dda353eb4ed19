#include "ui/export/batches.h"

#include <fmt/core.h>

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <algorithm>

#include "core/base/files.h"
#include "core/base/text.h"
#include "ui/export/pictures.h"

namespace driftlab::ui {
namespace {

namespace fs = std::filesystem;

bool isVideo(const fs::path& path) {
    return extensionOf(path) == ".gif" || extensionOf(path) == ".mp4";
}

void makeFolder(const fs::path& folder) {
    requireFolder(folder);
    std::error_code error;
    fs::create_directory(folder, error);
    if (error)
        throw InputError(
            "out", fmt::format("Cannot make the folder {}: {}.", inQuotes(folder.string()), error.message()));
}

std::string frameName(std::size_t number) {
    return fmt::format("frame-{:04}.png", number);
}

/// ffmpeg only ever sees names of our own, in a folder of our own.
void encode(const QTemporaryDir& frames, const fs::path& target, const Job& job) {
    const bool isGif = extensionOf(target) == ".gif";
    const QString name = isGif ? "film.gif" : "film.mp4";
    // H.264 needs even sides, and a GIF a palette of its own colours.
    const QStringList filters =
        isGif ? QStringList{"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"}
              : QStringList{"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p"};
    QProcess ffmpeg;
    ffmpeg.setWorkingDirectory(frames.path());
    ffmpeg.start(QStandardPaths::findExecutable("ffmpeg"),
                 QStringList{"-nostdin", "-loglevel", "error", "-framerate", QString::number(framesPerSecond),
                             "-i", "frame-%04d.png"} +
                     filters + QStringList{name});
    while (!ffmpeg.waitForFinished(50) && ffmpeg.state() != QProcess::NotRunning) {
        if (job.stop.stop_requested()) ffmpeg.kill();
    }
    job.throwIfCancelled();
    QFile film(frames.filePath(name));
    if (ffmpeg.exitStatus() != QProcess::NormalExit || ffmpeg.exitCode() != 0 ||
        !film.open(QIODevice::ReadOnly))
        throw std::runtime_error("ffmpeg failed: " +
                                 printable(ffmpeg.readAllStandardError().toStdString(), 300));
    writeFile(target, film.readAll().toStdString(), "out");
}

}  // namespace

void requireFolder(const fs::path& folder) {
    std::error_code ignored;
    if (fs::is_directory(folder, ignored)) return requireWritable(folder / "experiment.json", "out");
    if (fs::exists(folder, ignored))
        throw InputError("out", inQuotes(folder.string()) + " is a file, and a folder is needed.");
    requireWritable(folder.has_filename() ? folder : folder.parent_path(), "out");
}

std::vector<std::string> exportAll(const Batch& batch, const std::vector<Sheet>& more,
                                   const std::string& format, const fs::path& folder) {
    makeFolder(folder);
    const auto write = [&](const Sheet& sheet) {
        const std::string& name = sheet.depiction().figure;
        batch.draw([&] { exportSheet(sheet, batch.look, folder / (name + "." + format)); });
        if (format != "csv") exportSheet(sheet, batch.look, folder / (name + ".csv"));
    };
    Scene scene;
    scene.show(batch.run, batch.viewpoint, {batch.job.stop});
    writeFile(folder / "experiment.json",
              experimentOf(*batch.run, batch.viewpoint).text(folder / "experiment.json"), "out");
    std::vector<std::string> missing;
    for (const NamedFigure& named : gallery()) {
        batch.job.report(static_cast<double>(&named - gallery().data()) /
                         static_cast<double>(gallery().size()));
        std::optional<Sheet> sheet;
        try {
            sheet = Sheet::of({.figure = std::string(named.name)}, scene);
        } catch (const InputError&) {
            missing.emplace_back(named.name);
        }
        if (sheet) write(*sheet);
    }
    std::ranges::for_each(more, write);
    return missing;
}

bool canEncodeVideo() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

void requireAnimatable(const Depiction& subject, const Motion& motion, const fs::path& target) {
    const auto moves = [&](const std::string& name) { return motion.moves(name); };
    if (std::ranges::none_of(figuresOf(subject), moves))
        throw InputError("animate", fmt::format("Nothing in {} moves with {}. Try the figure {}.",
                                                inQuotes(subject.view + subject.figure),
                                                inQuotes(motion.name), inQuotes(motion.usualFigure)));
    if (!isVideo(target)) {
        std::error_code ignored;
        if (target.has_extension() && !fs::is_directory(target, ignored))
            throw InputError("out",
                             "An animation goes to a .gif or .mp4 file, or to a folder with no dot in its "
                             "name, and not to " +
                                 inQuotes(target.string()) + ".");
        return requireFolder(target);
    }
    if (!canEncodeVideo())
        throw InputError("out",
                         "A GIF or MP4 needs the program ffmpeg, which is not installed. Name a folder to "
                         "get numbered PNG frames.");
    requireWritable(target, "out");
}

void exportAnimation(const Batch& batch, const Depiction& subject, const Motion& motion, std::size_t frames,
                     const fs::path& target) {
    requireAnimatable(subject, motion, target);
    const QTemporaryDir scratch;
    if (!scratch.isValid())
        throw std::runtime_error("Cannot make a temporary folder: " + scratch.errorString().toStdString());
    const fs::path folder = isVideo(target) ? fs::path(scratch.path().toStdString()) : target;
    makeFolder(folder);
    Look look = batch.look;
    look.transparent = look.transparent && !isVideo(target);
    Scene scene;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        batch.job.report(static_cast<double>(frame) / static_cast<double>(frames));
        scene.show(batch.run, motion.at(batch.viewpoint, *batch.run, frame, frames), {batch.job.stop});
        const Sheet sheet = Sheet::of(subject, scene);
        batch.draw([&] { exportSheet(sheet, look, folder / frameName(frame + 1)); });
    }
    // Frames left from a longer animation would play on after this one.
    std::error_code ignored;
    for (std::size_t number = frames + 1; fs::remove(folder / frameName(number), ignored);) ++number;
    if (isVideo(target)) encode(scratch, target, batch.job);
}

}  // namespace driftlab::ui
