#include "core/data/series_file.h"
#include "tests/support/checks.h"

using namespace driftlab;
using namespace driftlab::testing;

class SeriesFileTest : public QObject {
    Q_OBJECT

private slots:
    void everySpellingGivesTheSameSeries_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("column");
        const auto row = [](const char* name, const char* text, const char* column) {
            QTest::newRow(name) << QByteArray(text) << column;
        };
        row("bare", "1.5\n-2.5\n3.5", "");
        row("commas", "t,x\n0,1.5\n1,-2.5\n2,3.5\n", "x");
        row("the clock is not the series", "t,x\n0,1.5\n1,-2.5\n2,3.5\n", "");
        row("blank first line", "\n1.5 0\n-2.5   0.1\n 3.5\t0.2\n", "1");
        row("tabs and words", "my time\tmy value\n0\t1.5\n1\t-2.5\n2\t3.5\n", "My Value");
        row("semicolons", "t;x\r\n0,1;1,5\r\n0,2;-2,5\r\n0,3;3,5\r\n", "2");
        row("decimal commas alone", "x\n1,5\n-2,5\n3,5\n", "x");
        row("decimal commas and spaces", "0,1 1,5\n0,2 -2,5\n0,3 3,5\n", "2");
        row("a space after each comma", "t, x\n0, 1.5\n1, -2.5\n2, 3.5\n", "x");
        row("mark and quotes", "\xEF\xBB\xBF\"a, b\",\"x\"\n\"0\",\"1.5\"\n1,-2.5\n2,3.5\n", "x");
        row("old line ends", "x\r1.5\r-2.5\r3.5\r", "x");
        row("title and comments", "Run 7 of the trap\n# note\nt,x\n0,1.5\n# more\n1,-2.5\n\n2,3.5\n", "x");
        row("dates", "DATE,x\n2020-01-01 10:00,1.5\n2020-01-02 10:00,-2.5\n2020-01-03 10:00,3.5\n", "");
        row("header in a comment", "#! FIELDS time p.x\n 0 1.5\n 1 -2.5\n 2 3.5\n", "p.x");
        row("exponents", "+15E-1\n−2.5e0\n.35e1\n", "1");
    }

    void everySpellingGivesTheSameSeries() {
        QFETCH(QByteArray, text);
        QFETCH(QString, column);
        const Series series = readSeries(scratch_.write("table", text), {column.toStdString()});
        QVERIFY(series.values == Points({1.5, -2.5, 3.5}));
        QCOMPARE(series.segments.size(), 1U);
    }

    void missingValuesAndPathsCutTheSeries() {
        const std::string gaps = scratch_.write("gaps", "t,x\n0,1\n1,2\n2,3\n3,\n4,4\n5,NA\n6,.\n7,5\n8,6\n");
        const Series series = readSeries(gaps, {"x"});
        QVERIFY((series.segments == std::vector<Segment>{{0, 3}, {3, 4}, {4, 6}}));
        QCOMPARE(series.transitionStarts(1, series.whole(), 100), (std::vector<std::size_t>{0, 1, 4}));
        QCOMPARE(series.transitionCount(2, series.whole()), 1U);

        const Series reversed = readSeries(gaps, {.column = "x", .logarithm = true, .reverse = true});
        QVERIFY((reversed.segments == std::vector<Segment>{{0, 2}, {2, 3}, {3, 6}}));
        QCOMPARE(reversed.values(0, 0), std::log(6.0));
    }

    void disjointPairsShareNoObservation() {
        const Series series{Points(13, 1), {{0, 9}, {9, 13}}};
        QCOMPARE(series.disjointStarts(1, series.whole()), (std::vector<std::size_t>{0, 2, 4, 6, 9, 11}));
        QCOMPARE(series.disjointStarts(2, series.whole()), (std::vector<std::size_t>{0, 1, 4, 5, 9, 10}));
    }

    void aWrittenSeriesReadsBackExactly() {
        const Series series{Points({0.1 + 0.2, -1e-8 / 3, 7, 1e9 / 7}), {{0, 2}, {2, 4}}};
        writeSeries(scratch_.path("out.csv"), series, 0.1, true);
        QVERIFY(scratch_.read("out.csv").startsWith("path,t,x\n0,0,"));
        const Series read = readSeries(scratch_.path("out.csv"), {});
        QVERIFY(read.values == series.values && read.segments == series.segments);
    }

    void aFaultIsNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("column");
        QTest::newRow("no rows of numbers") << QByteArray("only\nwords\n") << "";
        QTest::newRow("line 3: 'oops'") << QByteArray("x\n1\noops\n2\n") << "";
        QTest::newRow("line 2: 'inf'") << QByteArray("1\ninf\n2\n") << "";
        QTest::newRow("line 3: it has 1 fields") << QByteArray("1,2\n3,4\n5\n6,7\n") << "1";
        QTest::newRow("no column 'z'") << QByteArray("a,b\n1,2\n") << "z";
        QTest::newRow("no column '3'") << QByteArray("a,b\n1,2\n") << "3";
        QTest::newRow("1 (a), 2 (b)") << QByteArray("a,b\n1,2\n0,1\n2,3\n") << "";
        QTest::newRow("not plain text") << QByteArray("PK\3\4\0\0", 6) << "";
        QTest::newRow("over a megabyte") << QByteArray(2'000'000, '1') << "";
    }

    void aFaultIsNamed() {
        QFETCH(QByteArray, text);
        QFETCH(QString, column);
        const InputError error =
            refusal([&] { readSeries(scratch_.write("bad", text), {column.toStdString()}); });
        VERIFY_CONTAINS(error.what(), QTest::currentDataTag());
    }

    void aLogOfANegativeValueNamesItsLine() {
        const std::string path = scratch_.write("signed", "1\n-2\n");
        VERIFY_CONTAINS(refusal([&] { readSeries(path, {.logarithm = true}); }).what(),
                        "line 2: -2 has no logarithm");
    }

    void queryPointsArePairs() {
        const PointPairs pairs = readPairs(scratch_.write("at", "1,0\n1,-1\n"));
        QVERIFY(pairs.from == Points(std::vector{1.0, 1.0}) && pairs.to == Points(std::vector{0.0, -1.0}));
        VERIFY_CONTAINS(refusal([&] { readPairs(scratch_.write("at", "1,2,3\n")); }).what(), "3 fields");
        VERIFY_CONTAINS(refusal([&] { readPairs(scratch_.write("at", "1,nan\n")); }).what(), "missing");
    }

private:
    Scratch scratch_;
};

REGISTER_SUITE(SeriesFileTest)
#include "series_file_test.moc"
