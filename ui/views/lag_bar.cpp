#include "ui/views/lag_bar.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "ui/controls/described.h"

namespace driftlab::ui {

LagBar::LagBar(Document& document, const Session& session, QWidget* parent) : QWidget(parent) {
    auto* button = described(new QPushButton(this), "use-suggested-lag",
                             tr("Learn again at the shortest lag at which the series looks Markov"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 2, 10, 0);
    row->addWidget(button);
    row->addStretch();

    const auto suggested = [&session] {
        return session.run().diagnosis ? session.run().diagnosis->timescales.suggestedLag : std::nullopt;
    };
    const auto refresh = [=, this, &session, &document] {
        if (session.run().isPreview) return;
        setVisible(session.run().diagnosis != nullptr);
        button->setEnabled(suggested() && suggested() != document.settings().lag);
        button->setText(suggested() ? tr("Use the suggested lag, %1").arg(*suggested())
                                    : tr("No lag is suggested"));
    };
    connect(&session, &Session::advanced, this, refresh);
    connect(button, &QPushButton::clicked, this, [=, &document] {
        document.edit(tr("the suggested lag"),
                      [&](Settings& settings) { settings.lag = suggested().value_or(settings.lag); });
        document.endGesture();
    });
    hide();
}

}  // namespace driftlab::ui
