#pragma once

#include <string_view>

#include "core/base/job.h"
#include "core/base/stopwatch.h"

namespace driftlab::app {

/// A bar on standard error, if that is a terminal. It leaves no trace once it is destroyed.
class ProgressBar {
public:
    ProgressBar() = default;
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::string_view activity, double fraction);

    /// A job that reports here.
    Job job(std::string_view activity);

private:
    Stopwatch sinceDrawn_;
    bool drawn_ = false;
};

}  // namespace driftlab::app
