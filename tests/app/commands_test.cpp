#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "tests/support/checks.h"
#include "tests/support/samples.h"

using namespace driftlab::testing;

namespace {

struct Result {
    int status;
    QByteArray out;
    QString errors;

    [[nodiscard]] QJsonValue operator[](const char* key) const {
        return QJsonDocument::fromJson(out).object().value(key);
    }
};

}  // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QVERIFY(!scratch_.write("at.csv", "1,1\n1,0\n1,-1\n").empty()); }

    void truthReportsRatesDensitiesAndAssumptions() {
        const Result result = run("truth --f a*(x²−1)**2 --set a=2 --at at.csv --json");
        QCOMPARE(result.errors, QString());
        VERIFY_NEAR(result["rates"][2].toDouble(), 15.208056685, 1e-7);
        VERIFY_NEAR(result["density"][1].toDouble(), 0.093140156, 1e-8);
        VERIFY_BELOW(result["density_error"].toDouble(1), 1e-6);
        VERIFY_NEAR(result["rho"].toDouble(), -8, 1e-6);
        QCOMPARE(result["assumptions"]["strongly_convex"], QJsonValue(false));
        VERIFY_CONTAINS(QString(run("truth").out), "0.4545466");
    }

    void simulateWritesCsv() {
        const Result result = run("simulate --samples 3 --eta 0.1 --out one.csv --json");
        QVERIFY(result["steps_per_second"].toDouble() > 0);
        const QList<QByteArray> lines = scratch_.read("one.csv").trimmed().split('\n');
        QVERIFY(lines.size() == 4 && lines[0] == "t,x" && lines[3].startsWith("0.2,"));

        QCOMPARE(run("simulate --samples 200 --paths 3 --out many.csv").status, 0);
        QVERIFY(scratch_.read("many.csv").startsWith("path,t,x\n"));
        QCOMPARE(run("learn --data many.csv --json")["transitions"].toInt(), 597);
    }

    void learnReportsTheDocumentedKeysWhateverTheThreads() {
        const QString flags =
            "learn --samples 20000 --epochs 20 --batch 128 --hidden 32,32 --recipe paper --model mlp --at "
            "at.csv --json";
        const Result one = run(flags + " --threads 1");
        QCOMPARE(one["observations"].toInt(), 20000);
        QCOMPARE(one["transitions"].toInt(), 19999);
        VERIFY_NEAR(one["mean"][0].toDouble(9), 0, 0.1);
        VERIFY_NEAR(one["density"][0].toDouble(), 1.357, 0.1);
        VERIFY_NEAR(one["epsilon_star"].toDouble(), 0.1624, 0.001);
        VERIFY_BELOW(one["kl"].toDouble(1), 0.02);
        QVERIFY(one["held_out_log_likelihood"].isDouble() && one["pairs_per_second"].toDouble() > 0);
        const Result two = run(flags + " --threads 2");
        for (const char* key : {"kl", "density", "held_out_log_likelihood"}) QCOMPARE(two[key], one[key]);
    }

    void learnReadsARealSeries() {
        const QString water = DRIFTLAB_SAMPLE_DATA "/Water.txt";
        if (!QFile::exists(water)) QSKIP("Water.txt is not in the folder of sample data");
        const Result result = run("learn --column 1 --json --data", {water});
        QCOMPARE(result["observations"].toInt(), 29999);
        QCOMPARE(result["transitions"].toInt(), 29998);
        QVERIFY(result["kl"].isUndefined());
        // It is nearly autoregressive, with a deviation of 5.74e-8 and a correlation of 0.758.
        const double entropy =
            std::log(2 * std::numbers::pi * std::numbers::e * (1 - 0.758 * 0.758)) / 2 + std::log(5.74e-8);
        VERIFY_NEAR(result["held_out_log_likelihood"].toDouble(), -entropy, 0.03);
    }

    void anExperimentRepeatsARunAndFlagsWinOverIt() {
        const Result saved =
            run("learn --f ou --set k=3 --samples 2000 --q local --seed 4 --save run.json --json");
        QCOMPARE(run("learn --experiment run.json --json")["kl"], saved["kl"]);
        VERIFY_NEAR(run("truth --experiment run.json --json")["rates"][0].toDouble(), 3, 1e-7);
        VERIFY_NEAR(run("truth --experiment run.json --set k=5 --json")["rates"][0].toDouble(), 5, 1e-7);
        VERIFY_NEAR(run("truth --experiment run.json --f x^2 --json")["rates"][0].toDouble(), 2, 1e-7);
    }

    void everyListedFigureExportsWithoutADisplay() {
        const QList<QByteArray> names = run("export --list").out.trimmed().split('\n');
        QVERIFY(names.contains("kernel"));
        for (const QByteArray& name : names) {
            QCOMPARE(run("export --samples 1000 --epochs 2 --out f.png --figure " + name).status, 0);
            QVERIFY2(!QImage::fromData(scratch_.read("f.png")).allGray(), name);
        }
        for (const auto& [file, start] :
             {std::pair{"k.pdf", "%PDF"}, {"k.svg", "<?xml"}, {"k.csv", "panel,"}}) {
            QCOMPARE(run("export --samples 1000 --epochs 2 --figure kernel --out", {file}).status, 0);
            QVERIFY(scratch_.read(file).startsWith(start));
        }
    }

    void everyCommandHasHelp() {
        for (const char* command : {"truth", "simulate", "learn", "export"}) {
            VERIFY_CONTAINS(QString(run("--help").out), command);
            const Result result = run(command, {"--help"});
            QCOMPARE(result.status, 0);
            VERIFY_CONTAINS(QString(result.out), "--eta");
        }
    }

    void badInputExitsWithStatusTwo_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("truth --f x^") << "position 3";
        QTest::newRow("truth --f -x^2") << "no finite integral";
        QTest::newRow("truth --f sqrt(x)") << "not finite";
        QTest::newRow("truth --f a*x^2") << "'a' has no value";
        QTest::newRow("truth --set typo=1") << "no constant 'typo'";
        QTest::newRow("truth --eta 0") << "--eta";
        QTest::newRow("truth --at absent.csv") << "Cannot read";
        QTest::newRow("truth --experiment at.csv") << "not valid JSON";
        QTest::newRow("truth --nonsense") << "--nonsense";
        QTest::newRow("truth --threads 0") << "--threads";
        QTest::newRow("simulate --eta nan") << "positive";
        QTest::newRow("simulate --samples 1e12") << "50,000,000";
        QTest::newRow("simulate --samples 5e7 --eta 5") << "integrator steps";
        QTest::newRow("simulate --samples 1e7 --out absent/x.csv") << "Cannot write";
        QTest::newRow("learn --samples 1e7 --q x^2") << "cannot be normalised";
        QTest::newRow("learn --samples 1e7 --save absent/x.json") << "Cannot write";
        QTest::newRow("learn --samples 1e7 --epochs 1e6") << "operations";
        QTest::newRow("learn --samples 10") << "Too few samples";
        QTest::newRow("learn --lag 2") << "needs --data";
        QTest::newRow("learn --data at.csv --q euler") << "needs a potential";
        QTest::newRow("export --figure nothing --out x.png") << "kernel";
        QTest::newRow("export --figure kernel --out x.bmp") << ".png";
        QTest::newRow("export --figure slice --data at.csv --out ./at.csv") << "would be lost";
        QTest::newRow("truth --at at.csv --save at.csv") << "would be lost";
        QTest::newRow("lern") << "learn";
    }

    void badInputExitsWithStatusTwo() {
        QFETCH(QString, cause);
        const Result result = run(QTest::currentDataTag());
        QCOMPARE(result.status, 2);
        QCOMPARE(result.out, QByteArray());
        VERIFY_CONTAINS(result.errors, cause);
    }

    void otherFailuresExitWithStatusOne() {
        const Result diverged = run("learn --samples 5000 --learning-rate 100");
        QCOMPARE(diverged.status, 1);
        VERIFY_CONTAINS(diverged.errors, "Lower the learning rate");
        const Result window = run("");
        QCOMPARE(window.status, 1);
        VERIFY_CONTAINS(window.errors, "no display");
    }

private:
    [[nodiscard]] Result run(const QString& words, const QStringList& more = {}) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"})
            environment.remove(name);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(asQString(scratch_.path("")));
        process.start(DRIFTLAB_PROGRAM, words.split(' ', Qt::SkipEmptyParts) + more);
        const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
                process.readAllStandardError()};
    }

    Scratch scratch_;
};

REGISTER_SUITE(CommandsTest)
#include "commands_test.moc"
