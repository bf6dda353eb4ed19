#include "core/base/table_writer.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <iterator>

#include "core/base/text.h"

namespace driftlab {
namespace {

/// Ten bytes of version and length, and 118 of description, start the numbers on a multiple of 64.
std::string arrayHeader(std::size_t rows, std::size_t columns) {
    using namespace std::string_literals;
    const std::string description =
        fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', rows, columns);
    return "\x93NUMPY\x01\x00\x76\x00"s + fmt::format("{:<117}\n", description);
}

}  // namespace

TableWriter::TableWriter(const std::filesystem::path& path, const std::vector<std::string>& columns,
                         std::size_t rows)
    : file_(path, "out"),
      isArray_(extensionOf(path) == ".npy"),
      pending_(isArray_ ? arrayHeader(rows, columns.size()) : joined(columns, ",") + '\n') {}

void TableWriter::add(std::span<const double> row) {
    for (std::size_t k = 0; k < row.size(); ++k) {
        if (isArray_) {
            pending_.append(std::bit_cast<std::array<char, sizeof(double)>>(row[k]).data(), sizeof(double));
        } else {
            fmt::format_to(std::back_inserter(pending_), "{}{}", row[k], k + 1 < row.size() ? ',' : '\n');
        }
    }
    if (pending_.size() < 1U << 16U) return;
    file_.write(pending_);
    pending_.clear();
}

void TableWriter::commit() {
    file_.write(pending_);
    file_.commit();
}

}  // namespace driftlab
