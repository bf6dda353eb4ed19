#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/session/session.h"
#include "ui/session/swipe_lab.h"

namespace driftlab::ui {

/// The key string, and under it each method's alignment as its chain runs. It moves with the session's
/// playback.
class AlignmentView : public QWidget {
    Q_OBJECT

public:
    AlignmentView(const SwipeLab& lab, const Session& session, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] std::size_t stepNow() const;

    const SwipeLab& lab_;
    const Session& session_;
    double startTime_ = 0;
    QTimer frames_;
};

}  // namespace driftlab::ui
