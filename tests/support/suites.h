#pragma once

#include <QFileInfo>
#include <QTest>
#include <iostream>
#include <map>
#include <memory>

/// Adds a Qt Test class to its folder's program, under the name of its file.
#define REGISTER_SUITE(Suite) \
    static const bool has##Suite = driftlab::testing::registerSuite<Suite>(__FILE__);

namespace driftlab::testing {

inline std::map<QString, std::unique_ptr<QObject> (*)()>& suites() {
    static std::map<QString, std::unique_ptr<QObject> (*)()> all;
    return all;
}

template <class Suite>
bool registerSuite(const char* file) {
    suites()[QFileInfo(file).baseName()] = []() -> std::unique_ptr<QObject> {
        return std::make_unique<Suite>();
    };
    return true;
}

/// Runs the suite that the first argument names. The other arguments are Qt Test's own.
inline int runSuite(int argc, char** argv) {
    if (argc > 1 && suites().contains(argv[1]))
        return QTest::qExec(suites()[argv[1]]().get(), argc - 1, argv + 1);
    std::cerr << "Name a suite:\n";
    for (const auto& suite : suites()) std::cerr << "  " << suite.first.toStdString() << '\n';
    return 2;
}

}  // namespace driftlab::testing
