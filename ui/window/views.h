#pragma once

#include <QTabWidget>
#include <vector>

#include "ui/controls/message_label.h"
#include "ui/plot/interactive_plot.h"
#include "ui/session/session.h"

namespace driftlab::ui {

/// The tabs of plots. Only the figures of the tab in front are built.
class Views : public QTabWidget {
    Q_OBJECT

public:
    Views(Document& document, Session& session, QWidget* parent = nullptr);

    [[nodiscard]] QList<InteractivePlot*> visiblePlots() const;

signals:
    void exportRequested(driftlab::ui::InteractivePlot* plot);

private:
    void watchVisible();
    void present(const Illustrator::Delivery& delivery);
    void showRun();
    [[nodiscard]] QString reasonToWait() const;

    Session& session_;
    std::vector<MessageLabel*> hints_;
};

}  // namespace driftlab::ui
