#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/series/line_reader.h"

namespace driftlab {

/// The rows of a delimited text file. The separator, the decimal mark and the header are found from the first
/// lines; comments (# @ %) and titles above the header are skipped. Faults are InputErrors that name the
/// line.
class TableReader {
public:
    TableReader(const std::filesystem::path& path, std::string field);

    /// One for each column: its header, or nothing.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    /// A column's numbers in the first rows.
    [[nodiscard]] std::vector<double> preview(std::size_t column) const;

    bool nextRow();
    [[nodiscard]] std::string_view text(std::size_t column) const { return fields_[column]; }
    /// Nothing if the value is marked as missing.
    [[nodiscard]] std::optional<double> number(std::size_t column) const;

    [[nodiscard]] double progress() const { return lines_.progress(); }
    [[noreturn]] void fail(const std::string& problem) const { lines_.fail(0, problem); }
    [[noreturn]] void failOnRow(const std::string& problem) const { lines_.fail(lineNumber_, problem); }

private:
    void findSeparator(const std::vector<std::size_t>& content);
    void findHeader(const std::vector<std::size_t>& content);
    [[nodiscard]] std::vector<std::string_view> fieldsOf(std::string_view line) const;
    [[nodiscard]] std::optional<double> parse(std::string_view field) const;

    LineReader lines_;
    std::vector<std::string> head_;  ///< The first lines, read ahead.
    char separator_ = ' ';           ///< A space stands for any run of blanks.
    std::vector<std::string> names_;
    std::size_t firstRow_ = 0;
    std::size_t lineNumber_ = 0;
    std::string line_;
    std::vector<std::string_view> fields_;
};

}  // namespace driftlab
