#include <QFileInfo>
#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/contrast/catalogue.h"
#include "core/experiment/constants.h"
#include "core/process/presets.h"
#include "ui/controls/fields.h"
#include "ui/controls/value_row.h"

namespace driftlab::ui {
namespace {

TextBox* formulaBox(const QString& name, const QString& label, QWidget* parent) {
    auto* box = new TextBox(parent);
    box->setObjectName(name);
    box->allowSpaces();
    box->setAccessibleName(label);
    return box;
}

/// A menu of presets over the formula. Editing a preset's formula makes it the user's own.
class PotentialField : public Field {
public:
    PotentialField(Document& document, const Setting& setting)
        : Field(document, setting),
          menu_(addMenu("preset", tr("Source"))),
          formula_(formulaBox(key(), label(), this)) {
        for (const Preset& preset : presets()) menu_->addItem(QString::fromStdString(preset.label));
        menu_->addItem(tr("Your own formula"));
        menu_->addItem(tr("A measured series…"));
        menu_->setToolTip(tr("A ready-made potential, your own, or a file of measurements"));
        formula_->setToolTip(
            tr("The potential f(x), as in x^4/4 - a*x^2. Each named constant gets a slider."));
        formulaRow_ = new QWidget(this);
        formulaRow_->setLayout(labelledRow("f(x) =", formula_));
        formulaRow_->layout()->itemAt(0)->widget()->setFixedWidth(38);
        rows().addWidget(formulaRow_);
        connect(menu_, &QComboBox::activated, this, &PotentialField::pick);
        connect(formula_, &TextBox::entered, this, &PotentialField::type);
        connect(formula_, &TextBox::finished, &document, &Document::endGesture);
    }

private:
    // After the presets come a typed formula, the way to a file, and the file if one is open.
    static int ownIndex() { return static_cast<int>(presets().size()); }
    static int openIndex() { return ownIndex() + 1; }
    static int fileIndex() { return ownIndex() + 2; }

    void display(const Settings& settings) override {
        const std::optional<std::string> f = settings.potential();
        const Preset* preset = f ? presetNamed(*f) : nullptr;
        menu_->removeItem(fileIndex());
        if (settings.isMeasured()) {
            menu_->addItem(QFileInfo(QString::fromStdString(settings.data)).fileName());
            menu_->setCurrentIndex(fileIndex());
        } else {
            menu_->setCurrentIndex(preset != nullptr ? static_cast<int>(preset - presets().data())
                                                     : ownIndex());
        }
        formulaRow_->setVisible(f.has_value());
        if (f) formula_->display(QString::fromStdString(preset != nullptr ? preset->formula : *f));
    }

    void pick(int index) {
        if (index == openIndex()) {
            display(document().settings());
            emit fileWanted();
        }
        if (index > ownIndex()) return;
        const std::string typed = formula_->text().isEmpty() ? "x^2/2" : formula_->text().toStdString();
        document().endGesture();
        edit(label(), [&](Settings& settings) {
            settings.data.clear();
            settings.x0.reset();
            settings.f = index == ownIndex() ? typed : presets()[index].name;
            if (index == ownIndex()) return;
            for (const PresetConstant& constant : presets()[index].constants)
                settings.constants.erase(constant.name);
        });
        document().endGesture();
        if (index == ownIndex()) {
            formula_->setFocus();
            formula_->selectAll();
        }
    }

    void type(const QString& text) {
        edit(label(), [&](Settings& settings) {
            if (text.isEmpty()) throw InputError("f", "Type a formula in x, such as x^2/2.");
            settings.f = text.toStdString();
        });
    }

    QComboBox* menu_;
    TextBox* formula_;
    QWidget* formulaRow_;
};

class ContrastField : public Field {
public:
    ContrastField(Document& document, const Setting& setting)
        : Field(document, setting),
          menu_(addMenu("contrast", label())),
          formula_(formulaBox(key(), label(), this)) {
        for (const NamedContrast& named : namedContrasts()) {
            menu_->addItem(QString::fromUtf8(named.label), QString::fromUtf8(named.name));
            menu_->setItemData(menu_->count() - 1, QString::fromUtf8(named.description), Qt::ToolTipRole);
        }
        menu_->addItem(tr("Your own formula"));
        menu_->setToolTip(tr("Where the false second points are drawn from"));
        formula_->setText("exp(-abs(x))");
        formula_->setToolTip(tr("An unnormalised density, in which x stands for x′"));
        formulaRow_ = new QWidget(this);
        formulaRow_->setLayout(labelledRow("q(x) ∝", formula_));
        rows().addWidget(formulaRow_);
        connect(menu_, &QComboBox::activated, this, [this] {
            choose(menu_->currentData().isValid() ? menu_->currentData().toString() : formula_->text());
        });
        connect(formula_, &TextBox::entered, this, &ContrastField::enter);
        connect(formula_, &TextBox::finished, &document, &Document::endGesture);
    }

private:
    void display(const Settings& settings) override {
        const NamedContrast* named = contrastNamed(settings.q);
        menu_->setCurrentIndex(named != nullptr ? static_cast<int>(named - namedContrasts().data())
                                                : menu_->count() - 1);
        formulaRow_->setVisible(named == nullptr);
        if (named == nullptr) formula_->display(QString::fromStdString(settings.q));
    }

    QComboBox* menu_;
    TextBox* formula_;
    QWidget* formulaRow_;
};

/// A slider for each named constant in f and q.
class ConstantsField : public Field {
public:
    ConstantsField(Document& document, const Setting& setting) : Field(document, setting) {}

private:
    void display(const Settings& settings) override {
        std::vector<UsedConstant> used;
        try {
            used = usedConstants(settings);
        } catch (const InputError&) {
            return;  // The sliders stay while a formula is half typed.
        }
        const auto sameSlider = [](const UsedConstant& a, const UsedConstant& b) {
            return a.name == b.name && a.slider == b.slider;
        };
        if (!std::ranges::equal(used, shown_, sameSlider)) {
            qDeleteAll(std::exchange(sliders_, {}));
            for (const UsedConstant& constant : used) addSlider(constant);
            shown_ = used;
            emit editorsChanged();
        }
        for (std::size_t i = 0; i < used.size(); ++i) {
            sliders_[i]->display(QString::fromStdString(exactText(used[i].value.value_or(1))));
        }
        setHidden(used.empty());
    }

    void addSlider(const UsedConstant& constant) {
        const QString name = QString::fromStdString(constant.name);
        const double size = std::abs(constant.value.value_or(1));
        const Interval range = constant.slider.value_or(Interval{-5, 5});
        const bool tiny = !constant.slider && size > 0 && size < 0.1;
        auto* row =
            new ValueRow("constant-" + name, name, {{tiny ? Interval{-5 * size, 5 * size} : range}}, this);
        row->setToolTip(tr("The constant %1").arg(name));
        rows().addWidget(row);
        sliders_.push_back(row);
        connect(row, &ValueRow::entered, this, [this, name](const QString& text) {
            edit(name,
                 [&](Settings& settings) { setting().assign(settings, (name + '=' + text).toStdString()); });
        });
        connect(row, &ValueRow::finished, &document(), &Document::endGesture);
        connect(row, &ValueRow::heldChanged, &document(), &Document::setHeld);
    }

    std::vector<UsedConstant> shown_;
    std::vector<ValueRow*> sliders_;
};

}  // namespace

Field* makePotentialField(Document& document, const Setting& setting) {
    return new PotentialField(document, setting);
}

Field* makeContrastField(Document& document, const Setting& setting) {
    return new ContrastField(document, setting);
}

Field* makeConstantsField(Document& document, const Setting& setting) {
    return new ConstantsField(document, setting);
}

}  // namespace driftlab::ui
