#include "core/sweep/sweep_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/named.h"

namespace driftlab {
namespace {

namespace fs = std::filesystem;

std::string describe(const SweepDesign& design) {
    std::vector<std::string> parts;
    for (const Setting& setting : declaredSettings()) {
        const bool varied = setting.key != "constants" && std::ranges::count(design.names, setting.key) > 0;
        const std::string text = setting.text(design.base);
        if (!varied && !text.empty() && setting.key != "seed" && setting.shapesKernel())
            // So that the design is one field, with no comma or quotation mark in it.
            parts.push_back(setting.key + "=" + percentEncoded(text, ",;\"&"));
    }
    if (design.span) parts.push_back("span=" + exactText(*design.span));
    return joined(parts, "&");
}

SweepDesign designFrom(std::string_view text, std::vector<std::string> names) {
    SweepDesign design{.names = std::move(names)};
    for (const std::string_view part : split(text, '&')) {
        const std::string_view key = part.substr(0, part.find('='));
        const std::string value = percentDecoded(part.substr(std::min(part.size(), key.size() + 1)));
        if (key == "span") {
            design.span = readSpan(value, "");
        } else if (const Setting* setting = settingWithKey(key)) {
            setting->assign(design.base, value);
        } else {
            throw InputError(
                "", "It has an unknown setting, " + inQuotes(key) + ". It may be from a newer driftlab.");
        }
    }
    // A file from before the efficient recipe names the squared loss, which was the default then.
    if (text.find("real_pairs=") == std::string_view::npos &&
        std::ranges::count(design.names, "real_pairs") == 0)
        design.base = withUsualLossAsAuto(design.base);
    design.normaliseLoss();
    return design;
}

std::string headerOf(const SweepDesign& design) {
    std::vector<std::string> columns;
    for (const std::string& name : design.names) columns.push_back(csvText(name));
    columns.emplace_back("seed");
    return joined(columns, ",") + ",status," + joined(namesOf(sweepMeasures()), ",") +
           ",message,experiment\n";
}

std::string lineOf(const SweepDesign& design, const SweepRow& row) {
    std::string line;
    for (const std::string& value : row.point.values)
        line += (parseNumber(value) ? value : csvText(value)) + ',';
    line += std::to_string(row.point.seed) + ',';
    line += std::string(row.status()) + ',';
    for (const std::optional<double>& value : row.measures) line += (value ? exactText(*value) : "") + ',';
    return line + csvText(row.message) + ',' + describe(design) + '\n';
}

/// Undoes `csvText`.
std::vector<std::string> csvFields(std::string_view line) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i] == '"' && !(quoted && line.substr(i).starts_with("\"\""))) {
            quoted = !quoted;
        } else if (line[i] == ',' && !quoted) {
            fields.emplace_back();
        } else {
            fields.back() += line[i];
            if (line[i] == '"') ++i;
        }
    }
    for (std::string& field : fields) {
        if (field.size() > 1 && field[0] == '\'' &&
            std::string_view("=+-@").find(field[1]) != std::string_view::npos)
            field.erase(0, 1);
    }
    return fields;
}

class SweepParser {
public:
    explicit SweepParser(std::string_view header) : columns_(csvFields(trimmed(header))) {
        if (!isHeader(columns_)) throw InputError("", "It is not a sweep's file.");
        names_.assign(columns_.begin(), std::ranges::find(columns_, "seed"));
        if (names_.size() > 2) throw InputError("", "It varies more than two settings.");
    }

    static bool isHeader(const std::vector<std::string>& columns) {
        const auto status = std::ranges::find(columns, "status");
        return status != columns.end() && std::find(columns.begin(), status, "seed") != status &&
               columns.back() == "experiment";
    }

    /// Shards that were joined with `cat` repeat the header, which gives nothing.
    std::optional<SweepRow> read(std::string_view line) {
        fields_ = csvFields(trimmed(line));
        if (fields_ == columns_ || trimmed(line).empty()) return std::nullopt;
        if (fields_.size() != columns_.size())
            throw InputError(
                "", fmt::format("It has {} fields, and the header has {}.", fields_.size(), columns_.size()));
        // Two releases may word one design differently.
        if (described_ && *described_ != fields_.back() && designFrom(fields_.back(), names_) != design_)
            throw InputError("", "It is of another sweep than the rows before it.");
        if (!described_) design_ = designFrom(described_.emplace(fields_.back()), names_);

        SweepRow row{.point = {{}, readCount(field("seed"), {0, 0x1p53}, "", "The seed")},
                     .message = field("message")};
        for (const std::string& name : names_) {
            const Variation one = Variation::read(name + "=" + field(name) + ";");
            if (one.name != name || one.values.size() != 1)
                throw InputError("", "Its column " + inQuotes(name) + " is not as a sweep writes it.");
            row.point.values.push_back(one.values.front());
        }
        if (field("status") != "failed")
            row.outcome = field("status") == "ok" ? Outcome::Completed : Outcome::Diverged;
        for (const SweepMeasure& measure : sweepMeasures()) {
            const std::string text = field(measure.name);
            row.measures.push_back(parseNumber(text));
            if (!text.empty() && !row.measures.back())
                throw InputError("", inQuotes(text) + " is not a number.");
        }
        return row;
    }

    [[nodiscard]] const SweepDesign& design() const { return design_; }

private:
    /// Empty for a column that an older release did not write.
    [[nodiscard]] std::string field(std::string_view column) const {
        const auto found = std::ranges::find(columns_, column);
        return found == columns_.end() ? "" : fields_[found - columns_.begin()];
    }

    std::vector<std::string> columns_;
    std::vector<std::string> names_;
    std::vector<std::string> fields_;
    std::optional<std::string> described_;
    SweepDesign design_;
};

/// Without a last line that a killed sweep left unfinished.
std::string wholeLines(const fs::path& path, const std::string& field) {
    std::string text = firstBytes(path, limits::sweepBytes + 1, field);
    if (text.size() > limits::sweepBytes)
        throw InputError(field, inQuotes(path.string()) + " is too large to be a sweep's file.");
    if (const std::size_t end = text.rfind('\n'); end != std::string::npos) text.resize(end + 1);
    return text;
}

SweepTable parseSweep(std::string_view text, const fs::path& path, const std::string& field) {
    const std::vector<std::string_view> lines = split(text, '\n');
    std::size_t line = 0;
    try {
        SweepParser parser(lines.front());
        std::vector<SweepRow> rows;
        for (line = 1; line < lines.size(); ++line) {
            if (std::optional<SweepRow> row = parser.read(lines[line])) rows.push_back(*std::move(row));
        }
        SweepTable table{parser.design()};
        table.merge(rows);
        return table;
    } catch (const InputError& error) {
        throw InputError(field,
                         fmt::format("Cannot use {}{}. {}", inQuotes(path.filename().string()),
                                     line > 0 ? fmt::format(", at line {}", line + 1) : "", error.what()));
    }
}

}  // namespace

std::string toCsv(const SweepTable& table) {
    std::string text = headerOf(table.design);
    for (const SweepRow& row : table.rows) text += lineOf(table.design, row);
    return text;
}

bool looksLikeSweep(const fs::path& path) {
    const std::string start = firstBytes(path, 4096, "data");
    return SweepParser::isHeader(csvFields(trimmed(split(start, '\n').front())));
}

SweepTable readSweep(std::span<const fs::path> paths) {
    SweepTable all;
    for (const fs::path& path : paths) {
        const SweepTable part = parseSweep(wholeLines(path, "from"), path, "from");
        if (part.rows.empty()) continue;
        if (all.rows.empty()) all.design = part.design;
        if (all.design != part.design)
            throw InputError("from", inQuotes(path.filename().string()) +
                                         " is of another sweep than the files before it.");
        all.merge(part.rows);
    }
    if (all.rows.empty()) throw InputError("from", "The sweep has no finished run yet.");
    return all;
}

SweepLog::SweepLog(const fs::path& path, const SweepDesign& design)
    : path_(path), file_(path, "out"), earlier_{design} {
    const std::string header = headerOf(design);
    const std::string text = fs::is_regular_file(path) ? wholeLines(path, "out") : "";
    if (header.starts_with(text)) {
        file_.append(header.substr(text.size()));
        if (text == header) file_.truncate(text.size());
        return;
    }
    if (text.starts_with(header)) earlier_ = parseSweep(text, path, "out");
    if (!text.starts_with(header) || (!earlier_.rows.empty() && earlier_.design != design)) {
        throw InputError(
            "out", inQuotes(path.string()) +
                       " holds something other than this sweep, and would be lost. To resume, give the same "
                       "settings, and vary them in the same order. Otherwise choose another name.");
    }
    earlier_.design = design;
    file_.truncate(text.size());
}

void SweepLog::append(const SweepRow& row) {
    file_.append(lineOf(earlier_.design, row));
}

void SweepLog::finish(const SweepTable& table) const {
    if (fs::is_regular_file(path_)) writeFile(path_, toCsv(table), "out");
}

}  // namespace driftlab
