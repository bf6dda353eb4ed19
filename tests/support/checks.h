#pragma once

#include <QFile>
#include <QTemporaryDir>
#include <QTest>
#include <cmath>
#include <optional>
#include <string>

#include "core/base/error.h"
#include "tests/support/suites.h"

#define VERIFY_NEAR(actual, expected, tolerance)                                           \
    do {                                                                                   \
        const QString miss = driftlab::testing::missOf((actual), (expected), (tolerance)); \
        QVERIFY2(miss.isEmpty(), qPrintable(#actual + miss));                              \
    } while (false)

#define VERIFY_BELOW(actual, limit) VERIFY_NEAR(actual, 0, limit)

#define VERIFY_CONTAINS(text, part)                                                            \
    do {                                                                                       \
        const QString searched = driftlab::testing::asQString(text);                           \
        QVERIFY2(searched.contains(driftlab::testing::asQString(part)), qPrintable(searched)); \
    } while (false)

namespace driftlab::testing {

inline QString missOf(double actual, double expected, double tolerance) {
    if (std::abs(actual - expected) <= tolerance) return {};
    return QString::asprintf(" is %.12g, and not within %g of %.12g", actual, tolerance, expected);
}

inline QString asQString(const QString& text) {
    return text;
}

inline QString asQString(const char* text) {
    return QString::fromUtf8(text);
}

inline QString asQString(const std::string& text) {
    return QString::fromStdString(text);
}

/// The InputError that `action` throws, or one that says that it threw none.
template <class Action>
InputError refusal(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error;
    }
    return {"(none)", "(accepted)"};
}

/// A folder that is removed with what was put in it.
class Scratch {
public:
    [[nodiscard]] std::string path(const QString& name) const { return folder_.filePath(name).toStdString(); }

    [[nodiscard]] std::string write(const QString& name, const QByteArray& bytes) const {
        QFile file(folder_.filePath(name));
        if (file.open(QIODevice::WriteOnly)) file.write(bytes);
        return path(name);
    }

    [[nodiscard]] QByteArray read(const QString& name) const {
        QFile file(folder_.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

private:
    QTemporaryDir folder_;
};

}  // namespace driftlab::testing
