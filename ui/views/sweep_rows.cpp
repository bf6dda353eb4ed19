#include "ui/views/sweep_rows.h"

#include <QApplication>

#include "core/base/text.h"
#include "ui/plot/theme.h"

namespace driftlab::ui {

SweepRows::SweepRows(const Sweeper& sweeper, QObject* parent)
    : QAbstractTableModel(parent), table_(sweeper.table()) {
    connect(&sweeper, &Sweeper::changed, this, [this] {
        beginResetModel();
        endResetModel();
    });
}

int SweepRows::rowCount(const QModelIndex& /*parent*/) const {
    return static_cast<int>(table_.rows.size());
}

int SweepRows::columnCount(const QModelIndex& /*parent*/) const {
    return static_cast<int>(headings().size());
}

QVariant SweepRows::data(const QModelIndex& index, int role) const {
    const SweepRow& row = table_.rows.at(index.row());
    if (role == Qt::DisplayRole) return QString::fromStdString(cellsOf(row).at(index.column()));
    if (role == Qt::ToolTipRole) {
        return "<p>" +
               (row.message.empty() ? tr("Double-click to open this run")
                                    : QString::fromStdString(row.message).toHtmlEscaped()) +
               "</p>";
    }
    if (role != Qt::ForegroundRole || row.message.empty()) return {};
    return Theme::matching(QApplication::palette())
        .colour(row.outcome == Outcome::Completed ? Tone::Caution : Tone::Error);
}

QVariant SweepRows::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section >= columnCount({})) return {};
    return QString::fromStdString(headings()[section]);
}

std::vector<std::size_t> SweepRows::shownMeasures() const {
    return {measureIndex(table_.design.mainMeasure()), measureIndex("generalisation_gap")};
}

std::vector<std::string> SweepRows::headings() const {
    std::vector<std::string> texts;
    for (const std::string& name : table_.design.names) texts.push_back(labelOfVariable(name));
    texts.insert(texts.end(), {"Seed", table_.design.hasTruth() ? "KL" : "Log-likelihood", "Gap", "Outcome"});
    return texts;
}

std::vector<std::string> SweepRows::cellsOf(const SweepRow& row) const {
    std::vector<std::string> texts = row.point.values;
    texts.push_back(std::to_string(row.point.seed));
    for (const std::size_t measure : shownMeasures())
        texts.push_back(row.measures[measure] ? typesetText(*row.measures[measure],
                                                            sweepMeasures()[measure].logarithmic ? 3 : 5)
                                              : "");
    texts.push_back(std::string(row.status()) + (row.message.empty() ? "" : ": " + row.message));
    return texts;
}

}  // namespace driftlab::ui
