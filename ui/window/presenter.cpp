#include "ui/window/presenter.h"

#include <QMenuBar>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>

#include "ui/window/appearance.h"

namespace driftlab::ui {

Presenter::Presenter(QMainWindow& window, Tutor& tutor, Views& views)
    : QObject(&window),
      window_(window),
      tutor_(tutor),
      views_(views),
      action_(new QAction(tr("&Presenter Mode"), this)),
      curtain_(new QWidget(&window)) {
    action_->setObjectName("present");
    action_->setCheckable(true);
    action_->setShortcuts({Qt::Key_F5, Qt::SHIFT | Qt::Key_F5, Qt::Key_F11});
    connect(action_, &QAction::toggled, this, &Presenter::present);
    curtain_->setObjectName("curtain");
    curtain_->setPalette(QColor(Qt::black));
    curtain_->setAutoFillBackground(true);
    curtain_->hide();

    const auto on = [&](Qt::Key key, const std::function<void()>& action) {
        return new QShortcut(key, &window, this, action);
    };
    const auto blank = [this] {
        curtain_->setGeometry(window_.rect());
        curtain_->raise();
        curtain_->setVisible(curtain_->isHidden());
    };
    on(Qt::Key_PageDown, [this] { turn(1); });
    on(Qt::Key_PageUp, [this] { turn(-1); });
    on(Qt::Key_Escape, [this] { escape(); });
    // At other times these belong to sliders and plots.
    presentingKeys_ = {on(Qt::Key_Right, [this] { turn(1); }), on(Qt::Key_Left, [this] { turn(-1); }),
                       on(Qt::Key_B, blank), on(Qt::Key_Period, blank)};
    for (QShortcut* key : presentingKeys_) key->setEnabled(false);
}

Presenter::~Presenter() {
    if (windowScale() != 1) useScale(1, nullptr);
}

void Presenter::present(bool on) {
    curtain_->hide();
    for (QShortcut* key : presentingKeys_) key->setEnabled(on);
    window_.menuBar()->setHidden(on);
    window_.statusBar()->setHidden(on);
    for (QToolBar* bar : window_.findChildren<QToolBar*>(Qt::FindDirectChildrenOnly)) bar->setHidden(on);
    // The screen then holds what a window of 1,067 by 600 would.
    const QSizeF screen = window_.screen()->size();
    useScale(on ? std::max(1.1, std::min(screen.width() / 1067, screen.height() / 600)) : 1, &window_);
    if (on) stateBefore_ = window_.windowState();
    window_.setWindowState(on ? Qt::WindowFullScreen : stateBefore_);
}

void Presenter::turn(int steps) {
    if (!curtain_->isHidden()) return curtain_->hide();
    tutor_.isTeaching() ? tutor_.go(steps) : views_.leaf(steps);
}

void Presenter::escape() {
    if (!curtain_->isHidden()) return curtain_->hide();
    action_->isChecked() ? action_->setChecked(false) : tutor_.leave();
}

}  // namespace driftlab::ui
