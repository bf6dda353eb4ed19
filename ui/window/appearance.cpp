#include "ui/window/appearance.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QSvgRenderer>

namespace driftlab::ui {

void dressApplication() {
    const Theme theme = Theme::matching(QApplication::palette());
    QApplication::setStyle("Fusion");
    QApplication::setFont(appFont(13));
    useTheme(theme);
    QApplication::setWindowIcon(themedIcon("driftlab"));
}

void useTheme(const Theme& theme) {
    QApplication::setPalette(theme.palette());
}

QIcon themedIcon(const QString& name) {
    QFile file(":/icons/" + name + ".svg");
    if (!file.open(QIODevice::ReadOnly)) return {};
    const QByteArray ink = QApplication::palette().color(QPalette::WindowText).name().toLatin1();
    QPixmap pixmap(128, 128);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(file.readAll().replace("currentColor", ink)).render(&painter);
    painter.end();
    return pixmap;
}

}  // namespace driftlab::ui
