#include "core/data/file_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace driftlab {
namespace {

constexpr std::size_t rowsBetweenReports = 1U << 14U;
constexpr std::size_t mostFooterLines = 20;

std::vector<std::size_t> chosenColumns(const TableHead& head, const ReadOptions& options) {
    std::vector<std::size_t> columns{trimmed(options.column).empty()
                                         ? obviousColumn(head)
                                         : requireColumn(head, options.column, "column")};
    if (!trimmed(options.secondColumn).empty())
        columns.push_back(requireColumn(head, options.secondColumn, "column"));
    return columns;
}

class RowCollector {
public:
    RowCollector(Table& table, const ReadOptions& options, std::size_t room)
        : table_(table),
          options_(options),
          room_(room),
          surveys_(surveyColumns(table.head())),
          columns_(chosenColumns(table.head(), options)),
          times_(table.head(), surveys_, options.timeColumn, columns_, options.dateOrder) {
        const double wanted = std::min(table.head().rowsInAll, static_cast<double>(options.rows.end)) -
                              static_cast<double>(options.rows.begin);
        // The count is an estimate, so a file that is only just too long is refused when it has been read.
        if (wanted > 1.05 * static_cast<double>(room)) refuseLength();
        choosePathColumn();
        warnOfHead();
        rows_.format = table.head().format;
        rows_.lineWord = table.lineWord();
        rows_.axes.resize(columns_.size());
        for (const std::size_t column : columns_) admit(column);
    }

    FileRows collect(const Job& job) && {
        std::size_t seen = 0;
        for (Table::Row row{}; seen < options_.rows.end && (row = table_.next()) != Table::Row::End;) {
            if (seen % rowsBetweenReports == 0) job.report(table_.progress());
            if (row == Table::Row::Boundary) cut_ = true;
            if (row == Table::Row::Misfit && seen >= options_.rows.begin) noteMisfit();
            if (row == Table::Row::Values && seen++ >= options_.rows.begin) takeRow();
        }
        if (rows_.size() == 0 && options_.rows.begin > 0)
            throw InputError("rows",
                             table_.about(0, fmt::format("it has only {} rows of data", countText(seen))));
        dropTotals();
        if (misfits_ > 0)
            warn("data", firstMisfitLine_,
                 "from here to its end, the file does not fit the table, and is left out");
        if (pathColumn_) partPaths();
        rows_.timing = std::move(times_).finish(rows_.cuts);
        cutAtGaps();
        return std::move(rows_);
    }

private:
    [[noreturn]] void refuseLength() const {
        table_.fail(fmt::format("it has more than the limit of {} rows. Choose a range of rows",
                                countText(limits::observations)));
    }

    void warn(const std::string& field, std::size_t line, const std::string& problem) {
        rows_.warnings.push_back({field, table_.about(line, problem)});
    }

    void choosePathColumn() {
        const std::string word = lowercase(trimmed(options_.pathColumn));
        if (word == "none") return;
        if (word != "auto" && !word.empty()) pathColumn_ = requireColumn(table_.head(), word, "path_column");
        for (std::size_t c = 0; c < surveys_.size() && !pathColumn_; ++c) {
            if (surveys_[c].namesPaths && std::ranges::count(columns_, c) == 0) pathColumn_ = c;
        }
        if (pathColumn_) rows_.pathColumn = surveys_[*pathColumn_].label;
    }

    void warnOfHead() {
        if (const std::size_t line = table_.head().strayLine; line > 0)
            warn("data", line,
                 "from here to the table, rows of numbers have another width than its own, and are left out");
        if (times_.hasColumn() || lowercase(options_.timeColumn) != "auto") return;
        for (const ColumnSurvey& survey : surveys_) {
            if (survey.kind == ColumnSurvey::Kind::Words && hasNameOfClock(survey.label))
                return warn(
                    "time_column", 0,
                    inQuotes(survey.label) +
                        " cannot be read as a time, so a gap would go unseen. Write dates as in 2024-01-31");
        }
    }

    void admit(std::size_t column) {
        const ColumnSurvey& survey = surveys_[column];
        rows_.names.push_back(survey.label);
        if (survey.kind == ColumnSurvey::Kind::Dates || survey.kind == ColumnSurvey::Kind::TimesOfDay)
            throw InputError("column", table_.about(0, inQuotes(survey.label) +
                                                           " holds dates or times, and not a series"));
        const std::string& doubtful = table_.head().columns[column].doubtful;
        if (doubtful.empty()) return;
        const std::string problem =
            fmt::format("the mark in {} may be for decimals or thousands", inQuotes(doubtful));
        if (table_.head().commasPartFields)
            throw InputError("decimal", table_.about(0, problem + ". Say which the decimal mark is"));
        warn("decimal", 0,
             problem + ". It is taken for decimals, unless Decimals or --decimal says otherwise");
    }

    /// A few lines at the very end are a footer, or a row that was cut short. Anywhere else one is a fault.
    void noteMisfit() {
        if (misfits_++ == 0)
            std::tie(firstMisfit_, firstMisfitLine_) = std::pair(table_.misfit(), table_.line());
        if (misfits_ > mostFooterLines) refuseMisfit();
    }

    [[noreturn]] void refuseMisfit() const {
        throw InputError("data", table_.about(firstMisfitLine_, firstMisfit_));
    }

    void takeRow() {
        if (misfits_ > 0) refuseMisfit();
        if (rows_.size() == room_) refuseLength();
        for (std::size_t k = 0; k < columns_.size(); ++k) {
            const double value = table_.number(columns_[k]);
            if (options_.logarithm && value <= 0)
                throw InputError("transform",
                                 table_.about(table_.line(), roundedText(value, 6) + " has no logarithm"));
            rows_.axes[k].push_back(value);
        }
        rows_.cuts.push_back(std::exchange(cut_, false));
        rows_.lines.push_back(static_cast<std::uint32_t>(table_.line()));
        times_.read(table_);
        if (!pathColumn_) return;
        const std::string_view name = table_.text(*pathColumn_);
        auto found = pathNumbers_.find(name);
        if (found == pathNumbers_.end()) found = pathNumbers_.emplace(name, pathNumbers_.size()).first;
        paths_.push_back(found->second);
    }

    /// The last rows of a spreadsheet may have a word such as Total in place of a time.
    void dropTotals() {
        const std::size_t totals = times_.dropUnreadableEnd(mostFooterLines);
        if (totals == 0) return;
        const std::size_t kept = rows_.size() - totals;
        misfits_ += totals;
        firstMisfitLine_ = rows_.lines[kept];
        for (std::vector<double>& axis : rows_.axes) axis.resize(kept);
        rows_.cuts.resize(kept);
        rows_.lines.resize(kept);
        paths_.resize(std::min(kept, paths_.size()));
    }

    /// A table that is sorted by time has its paths mixed, and they are sorted out.
    void partPaths() {
        std::size_t changes = 0;
        for (std::size_t i = 1; i < paths_.size(); ++i) changes += paths_[i] != paths_[i - 1] ? 1 : 0;
        if (2 * changes > paths_.size()) {
            std::vector<std::size_t> order(paths_.size());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, {}, [&](std::size_t row) { return paths_[row]; });
            for (std::vector<double>& axis : rows_.axes) reorder(axis, order);
            reorder(rows_.lines, order);
            reorder(paths_, order);
            times_.reorder(order);
            rows_.cuts.assign(order.size(), false);
            rows_.cuts.front() = true;
        }
        for (std::size_t i = 1; i < paths_.size(); ++i)
            rows_.cuts[i] = rows_.cuts[i] || paths_[i] != paths_[i - 1];
    }

    void cutAtGaps() {
        Timing& timing = rows_.timing;
        const Sampling& sampling = timing.sampling;
        if (timing.column.empty()) return;
        const std::string clock = inQuotes(timing.column);
        if (timing.unreadable > 0)
            warn("time_column", timing.firstUnreadableLine,
                 fmt::format("{} holds no time here, so a gap would go unseen. Rows like it: {}", clock,
                             countText(timing.unreadable)));
        if (sampling.step == 0) {
            timing = {};
            return;
        }
        for (const std::size_t row : sampling.gaps) rows_.cuts[row] = true;
        for (const std::size_t row : sampling.restarts) rows_.cuts[row] = true;
        if (!sampling.restarts.empty())
            warn("time_column", rows_.lines[sampling.restarts.front()],
                 fmt::format("the time in {} runs backwards here, so the series is cut. Places like it: {}",
                             clock, countText(sampling.restarts.size())));
        if (sampling.isIrregular)
            warn("time_column", 0,
                 fmt::format("the sampling is irregular. Steps in {} run from {} to {}, and {} count as "
                             "gaps. The others are taken as equal",
                             clock, roundedText(sampling.shortStep),
                             timing.spanText(sampling.longStep / sampling.step),
                             countText(sampling.gaps.size())));
        if ((sampling.runsBackwards != timing.countsBack) == options_.reverse) return;
        warn("reverse", 0,
             options_.reverse
                 ? fmt::format("by {}, the rows were in order of time, so the reversed series runs backwards",
                               clock)
                 : fmt::format(
                       "by {}, time runs backwards down the rows. Reverse it to learn the kernel forwards",
                       clock));
    }

    Table& table_;
    const ReadOptions& options_;
    std::size_t room_;
    std::vector<ColumnSurvey> surveys_;
    std::vector<std::size_t> columns_;
    TimeReader times_;
    FileRows rows_;
    bool cut_ = true;

    std::optional<std::size_t> pathColumn_;
    std::map<std::string, std::uint32_t, std::less<>> pathNumbers_;
    std::vector<std::uint32_t> paths_;

    std::size_t misfits_ = 0;
    std::size_t firstMisfitLine_ = 0;
    std::string firstMisfit_;
};

}  // namespace

FileRows FileRows::read(const std::filesystem::path& path, const ReadOptions& options, std::size_t room,
                        const Job& job) {
    const std::unique_ptr<Table> table = Table::open(path, "data", options.spelling);
    return RowCollector(*table, options, room).collect(job);
}

}  // namespace driftlab
