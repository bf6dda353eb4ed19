#include "core/data/measurement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/data/cleaning.h"
#include "core/data/line_reader.h"

namespace driftlab {
namespace {

using Axes = std::vector<std::vector<double>>;

constexpr std::size_t mostWarnings = 8;

/// The rows of all the files, one after another.
struct Joined {
    FileRows rows;
    std::vector<std::string> files;
    std::vector<std::size_t> ends{};  ///< Of each file's rows.

    [[nodiscard]] std::string about(std::size_t row, const std::string& problem) const {
        return messageAbout(files[std::ranges::upper_bound(ends, row) - ends.begin()], rows.lines[row],
                            problem, rows.lineWord);
    }
};

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

void requireOneStep(const Timing& first, const Timing& other, const std::string& file) {
    if (first.column.empty() || other.column.empty() || first.sampling.isIrregular ||
        other.sampling.isIrregular)
        return;
    if (first.unit == other.unit && std::abs(other.sampling.step / first.sampling.step - 1) < 0.2) return;
    throw InputError(
        "time_column",
        messageAbout(file, 0,
                     fmt::format("its step is {}, and the first file's is {}, so their rows have different "
                                 "kernels. To join them all the same, choose no time column",
                                 other.spanText(1), first.spanText(1))));
}

Joined readAll(const std::vector<std::string>& files, const ReadOptions& options, Measurement& found,
               const Job& job) {
    Joined all{{}, files};
    for (std::size_t f = 0; f < files.size(); ++f) {
        const Job part{job.stop, [&](double share) {
                           job.report((static_cast<double>(f) + share) / static_cast<double>(files.size()));
                       }};
        FileRows rows = FileRows::read(files[f], options, limits::observations - all.rows.size(), part);
        found.gaps += rows.timing.sampling.faults();
        rows.timing.sampling.gaps = rows.timing.sampling.restarts = {};
        if (found.warnings.size() < mostWarnings) append(found.warnings, rows.warnings);
        if (f == 0) {
            all.rows = std::move(rows);
        } else {
            requireOneStep(all.rows.timing, rows.timing, files[f]);
            for (std::size_t k = 0; k < rows.axes.size(); ++k) append(all.rows.axes[k], rows.axes[k]);
            append(all.rows.cuts, rows.cuts);
            append(all.rows.lines, rows.lines);
        }
        all.ends.push_back(all.rows.size());
    }
    return all;
}

bool isComplete(const Axes& axes, std::size_t row) {
    return !std::isnan(axes.front()[row]) && !std::isnan(axes.back()[row]);
}

/// A difference stands in the later of its two rows.
void transform(Axes& axes, const std::vector<bool>& cuts, const ReadOptions& options) {
    for (std::vector<double>& values : axes) {
        if (options.logarithm)
            std::ranges::transform(values, values.begin(), [](double value) { return std::log(value); });
        if (!options.difference) continue;
        if (options.reverse) {
            for (std::size_t i = 0; i < values.size(); ++i)
                values[i] = i + 1 == values.size() || cuts[i + 1] ? NAN : values[i] - values[i + 1];
        } else {
            for (std::size_t i = values.size(); i-- > 0;)
                values[i] = cuts[i] ? NAN : values[i] - values[i - 1];
        }
    }
}

/// The segments that the complete rows make, once the others have been taken out.
std::vector<Segment> segmentsOf(const Axes& axes, const std::vector<bool>& cuts) {
    std::vector<Segment> segments;
    for (std::size_t i = 0, count = 0; i < cuts.size(); ++i) {
        if (!isComplete(axes, i)) continue;
        if (cuts[i] || !isComplete(axes, i - 1)) segments.push_back({count, count});
        segments.back().end = ++count;
    }
    return segments;
}

Measurement::AsRead summaryOf(const Axes& axes, const std::vector<bool>& cuts) {
    Measurement::AsRead summary{.segments = segmentsOf(axes, cuts)};
    if (summary.segments.empty()) return summary;
    summary.observations = summary.segments.back().end;
    for (const std::vector<double>& values : axes) {
        long double sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i) sum += isComplete(axes, i) ? values[i] : 0;
        summary.mean.push_back(static_cast<double>(sum / static_cast<long double>(summary.observations)));
    }
    return summary;
}

void treatOutliers(Joined& all, bool cut, Measurement& found) {
    for (std::vector<double>& values : all.rows.axes) {
        const Interval tame = tameRange(values, 0.01);
        if (const Interval most = tameRange(values, 0.05); tame == wholeLine && most != wholeLine)
            found.warnings.push_back(
                {"outliers",
                 fmt::format("Some values lie far outside {} to {}, where all the rest are. They are over "
                             "1%, too many to cut as outliers, and may spoil the kernel.",
                             roundedText(most.low), roundedText(most.high))});
        const std::vector<std::size_t> wild = indicesWhere(
            values.size(), [&](std::size_t i) { return values[i] < tame.low || values[i] > tame.high; });
        if (wild.empty()) continue;
        found.outliers += wild.size();
        const std::string others =
            wild.size() == 1 ? "" : fmt::format(", the first of {}", countText(wild.size()));
        found.warnings.push_back(
            {"outliers",
             all.about(wild.front(),
                       fmt::format("{} is a wild outlier{}. {}", roundedText(values[wild.front()], 6), others,
                                   cut ? "No pair with one is learned from"
                                       : "Keeping it may spoil the kernel of the rest"))});
        for (const std::size_t row : wild) values[row] = cut ? NAN : values[row];
    }
}

Series compacted(Axes axes, const std::vector<bool>& cuts, bool reverse) {
    std::vector<Segment> segments = segmentsOf(axes, cuts);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        if (!isComplete(axes, i)) continue;
        for (std::vector<double>& values : axes) values[kept] = values[i];
        ++kept;
    }
    for (std::vector<double>& values : axes) {
        values.resize(kept);
        values.shrink_to_fit();
        if (reverse) std::ranges::reverse(values);
    }
    if (reverse) {
        std::ranges::reverse(segments);
        for (Segment& segment : segments) segment = {kept - segment.end, kept - segment.begin};
    }
    return {Points::ofAxes(std::move(axes)), std::move(segments)};
}

std::string counted(std::size_t count, std::string_view one, std::string_view several) {
    return fmt::format("{} {}", countText(count), count == 1 ? one : several);
}

}  // namespace

std::size_t Measurement::AsRead::transitions(std::size_t lag) const {
    return Series{{}, segments}.transitionCount(lag, {0, observations});
}

Measurement Measurement::read(const std::vector<std::string>& files, const ReadOptions& options,
                              const Job& job) {
    Measurement found;
    Joined all = readAll(files, options, found, job);
    FileRows& rows = all.rows;
    found.format = rows.format;
    found.timing = rows.timing;
    found.pathColumn = rows.pathColumn;
    for (std::size_t i = 0; i < rows.size(); ++i) found.missing += isComplete(rows.axes, i) ? 0 : 1;

    Axes spread;
    std::vector<double> marks;
    for (std::size_t k = 0; k < rows.axes.size(); ++k) {
        if (const std::optional<double> mark = likelyMark(rows.axes[k])) marks.push_back(*mark);
        found.roundingSteps.push_back(options.spreadRounding ? coarseStep(rows.axes[k]) : 0);
        if (found.roundingSteps[k] == 0) continue;
        if (spread.empty()) spread = rows.axes;
        spreadOverStep(spread[k], found.roundingSteps[k], k, options.logarithm);
    }
    transform(rows.axes, rows.cuts, options);
    found.asRead = summaryOf(rows.axes, rows.cuts);
    if (found.asRead.observations == 0)
        throw InputError("column",
                         fmt::format("There are no {} in {}.",
                                     found.missing < rows.size() ? "two numbers in a row" : "numbers",
                                     inQuotes(joined(rows.names))));
    if (!spread.empty()) {
        rows.axes = std::move(spread);
        transform(rows.axes, rows.cuts, options);
    }
    job.throwIfCancelled();
    treatOutliers(all, options.cutOutliers, found);
    for (const double mark : marks)
        found.warnings.push_back(
            {"missing", fmt::format("{} recurs, far from every other value. If it stands for a missing one, "
                                    "name it under Missing, or with --missing.",
                                    exactText(mark))});

    Series series = compacted(std::move(rows.axes), rows.cuts, options.reverse);
    for (const std::string& name : rows.names)
        series.names.push_back(std::string(options.difference ? "Δ " : "") +
                               (options.logarithm ? "log " : "") + name);
    found.series = std::make_shared<const Series>(std::move(series));
    return found;
}

std::vector<std::string> Measurement::facts() const {
    std::vector<std::string> facts{counted(asRead.observations, "observation", "observations")};
    if (asRead.segments.size() > 1)
        facts.back() += fmt::format(" in {} stretches", countText(asRead.segments.size()));
    if (!pathColumn.empty()) facts.back() += ", by " + inQuotes(pathColumn);
    if (!timing.column.empty())
        facts.push_back(fmt::format("Time step {}, by {}{}", timing.spanText(1), inQuotes(timing.column),
                                    timing.reading.empty() ? "" : ", " + timing.reading));
    std::vector<std::string> faults;
    if (missing > 0) faults.push_back(counted(missing, "missing value", "missing values"));
    if (gaps > 0) faults.push_back(counted(gaps, "gap in time", "gaps in time"));
    if (outliers > 0) faults.push_back(counted(outliers, "outlier", "outliers"));
    if (!faults.empty()) facts.push_back(joined(faults));
    if (const double step = std::ranges::max(roundingSteps); step > 0)
        facts.push_back(fmt::format("Rounded to {}, and spread over that step", roundedText(step)));
    return facts;
}

}  // namespace driftlab
