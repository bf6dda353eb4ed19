#pragma once

#include <QAbstractTableModel>

#include "ui/session/sweeper.h"

namespace driftlab::ui {

/// A sweep's runs, as the rows of a table.
class SweepRows : public QAbstractTableModel {
    Q_OBJECT

public:
    SweepRows(const Sweeper& sweeper, QObject* parent);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] std::vector<std::string> headings() const;
    [[nodiscard]] std::vector<std::string> cellsOf(const SweepRow& row) const;
    [[nodiscard]] std::vector<std::size_t> shownMeasures() const;

    const SweepTable& table_;
};

}  // namespace driftlab::ui
