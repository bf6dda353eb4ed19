#pragma once

#include <QTableWidget>

#include "ui/import/import_preview.h"

namespace driftlab::ui {

/// A file's first rows, with the columns that are used marked. A click on a heading chooses its column.
class TableView : public QTableWidget {
    Q_OBJECT

public:
    explicit TableView(QWidget* parent);

    void display(const ImportPreview& preview);

signals:
    void columnChosen(const QString& key);

private:
    std::vector<ColumnSurvey> columns_;
};

}  // namespace driftlab::ui
