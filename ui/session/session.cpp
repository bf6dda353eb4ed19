#include "ui/session/session.h"

#include <algorithm>
#include <utility>

namespace driftlab::ui {
namespace {

constexpr int frameMs = 16;

bool hasSomethingToShow(const Snapshot& run) {
    return run.process || run.dataset;
}

}  // namespace

Session::Session(Document& document, QObject* parent)
    : QObject(parent),
      document_(document),
      started_(document.settings()),
      run_(std::make_shared<const Snapshot>()),
      lastFinished_(run_),
      runner_(watchedCheckpoints) {
    timer_.setInterval(frameMs);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Session::tick);
    connect(&document, &Document::changed, this, &Session::follow);
    start(started_);
    control([](Playback& playback, const Training&) { playback.restart(); });
}

void Session::control(const std::function<void(Playback&, const Training&)>& change) {
    change(playback_, run_->training);
    runner_.holdAt(playback_.enough());
    if (!timer_.isActive()) {
        sinceTick_.start();
        timer_.start();
    }
    emit advanced();
}

void Session::watch(std::vector<std::string> figures) {
    control([&](Playback& playback, const Training&) {
        figures_ = std::move(figures);
        playback.releaseAgain();
    });
}

void Session::pin(bool keep) {
    control([&](Playback&, const Training&) { pinned_ = keep ? run_ : nullptr; });
}

bool Session::isSettled() const {
    Illustrator::Request shown = delivered_;
    shown.viewpoint.time = wanted().viewpoint.time;
    if (!playback_.isPaused()) shown.viewpoint.release = wanted().viewpoint.release;
    return !working_ && (!hasSomethingToShow(*run_) || shown == wanted());
}

void Session::follow() {
    const Settings& settings = document_.settings();
    const bool onlyViewChanged =
        settings != started_ && std::ranges::all_of(declaredSettings(), [&](const Setting& s) {
            return s.stage == Stage::View || !s.differs(settings, started_);
        });
    const bool startMoved = std::exchange(started_, settings).x0 != settings.x0;
    control([&](Playback& playback, const Training&) {
        if (startMoved) playback.releaseAgain();
        if (onlyViewChanged) return;
        recovering_ = false;
        playback.followNewest();
        start(settings);
    });
}

void Session::start(const Settings& settings) {
    const Phase phase = settings.isMeasured() ? Phase::Reading : Phase::Simulating;
    working_ = std::make_shared<const Snapshot>(
        Snapshot{.settings = settings, .job = runner_.start(settings), .phase = phase});
}

void Session::tick() {
    const std::size_t before = checkpoint();
    const std::shared_ptr<const Snapshot> snapshot = runner_.poll();
    if (snapshot) receive(snapshot);
    playback_.advance(static_cast<double>(sinceTick_.restart()) / 1000, run_->training);
    if (snapshot || checkpoint() != before) emit advanced();

    if (const auto delivery = illustrator_.poll()) {
        delivered_ = delivery->request;
        emit illustrated(*delivery);
    }
    if (hasSomethingToShow(*run_) && wanted() != requested_) {
        requested_ = wanted();
        illustrator_.request(requested_);
    }
    if (playback_.isPaused() && (!working_ || isHeld()) && delivered_ == requested_) timer_.stop();
}

void Session::receive(const std::shared_ptr<const Snapshot>& snapshot) {
    working_ = snapshot->outcome == Outcome::Running ? snapshot : nullptr;
    if (snapshot->outcome != Outcome::Failed) {
        if (!hasSomethingToShow(*snapshot)) return;
        run_ = snapshot;
        if (!working_) lastFinished_ = snapshot;
        if (!recovering_) problem_ = snapshot->problem;
        return;
    }
    if (!recovering_) problem_ = snapshot->problem;
    if (run_->job == snapshot->job || recovering_) {
        run_ = lastFinished_;
    } else if (run_ != lastFinished_) {
        // The bad settings cancelled a good run part of the way through, so that one is finished first.
        recovering_ = true;
        start(run_->settings);
    }
}

Illustrator::Request Session::wanted() const {
    const auto runsOn = [&](Clock clock) {
        return std::ranges::any_of(figures_,
                                   [&](const std::string& name) { return figureNamed(name).clock == clock; });
    };
    Viewpoint viewpoint = Viewpoint::of(document_.settings());
    viewpoint.checkpoint = checkpoint();
    viewpoint.pinned = pinned_;
    if (runsOn(Clock::Paths)) viewpoint.time = playback_.time();
    if (runsOn(Clock::Release)) viewpoint.release = playback_.release();
    return {run_, viewpoint, figures_};
}

bool Session::isHeld() const {
    const std::optional<std::size_t> enough = playback_.enough();
    return enough && working_->training.scores.size() >= *enough;
}

}  // namespace driftlab::ui
