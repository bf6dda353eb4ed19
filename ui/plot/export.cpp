#include "ui/plot/export.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "ui/plot/figure_plot.h"

namespace driftlab::ui {
namespace {

constexpr int pixelsPerInch = 96;
constexpr int pngScale = 3;

std::string formatOf(const std::filesystem::path& path) {
    return lowercase(path.extension().string());
}

QSize sizeOf(const Figure& figure) {
    const Panel& first = figure.front();
    if (first.bands.size() > 1 || first.key == "pairing" || first.key == "baselines") return {800, 320};
    return {static_cast<int>(figure.size()) * (first.map ? 400 : 480), 360};
}

void paint(const Figure& figure, QPaintDevice& device, int scale) {
    FigurePlot plot(Theme::light());
    plot.setFigure(std::make_shared<const Figure>(figure));
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized, scale == 1);
    painter.setMode(QCPPainter::pmNonCosmetic);
    // A PDF would otherwise hold its maps as JPEG.
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.scale(scale, scale);
    plot.toPainter(&painter, sizeOf(figure).width(), sizeOf(figure).height());
}

QByteArray picture(const Figure& figure, const std::string& format) {
    const QSize size = sizeOf(figure);
    const QString title = QString::fromStdString(figure.front().title);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == ".png") {
        QImage image(size * pngScale, QImage::Format_RGB32);
        image.fill(Qt::white);
        paint(figure, image, pngScale);
        const int dotsPerMetre = qRound(pngScale * pixelsPerInch / 0.0254);
        image.setDotsPerMeterX(dotsPerMetre);
        image.setDotsPerMeterY(dotsPerMetre);
        image.save(&buffer, "PNG");
    } else if (format == ".pdf") {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(title);
        pdf.setCreator("driftlab " DRIFTLAB_VERSION);
        pdf.setResolution(pixelsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(size) / pixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paint(figure, pdf, 1);
    } else {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setTitle(title.toHtmlEscaped());
        svg.setDescription("driftlab " DRIFTLAB_VERSION);
        svg.setResolution(pixelsPerInch);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        paint(figure, svg, 1);
    }
    return buffer.data();
}

}  // namespace

void requireExportable(const std::filesystem::path& path, const std::string& field) {
    const std::string format = formatOf(path);
    if (format != ".png" && format != ".pdf" && format != ".svg" && format != ".csv") {
        throw InputError(field, "Cannot tell the format of " + inQuotes(path.string()) +
                                    ". End its name in .png, .pdf, .svg or .csv.");
    }
    requireWritable(path, field);
}

void exportFigure(const Figure& figure, const std::filesystem::path& path) {
    requireExportable(path);
    const std::string format = formatOf(path);
    writeFile(path, format == ".csv" ? toCsv(figure) : picture(figure, format).toStdString(), "out");
}

}  // namespace driftlab::ui
