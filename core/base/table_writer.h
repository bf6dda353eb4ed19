#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace driftlab {

/// Writes rows of numbers atomically: as a NumPy array of doubles if the name ends in .npy, and otherwise as
/// CSV whose numbers read back exactly.
class TableWriter {
public:
    TableWriter(const std::filesystem::path& path, const std::vector<std::string>& columns, std::size_t rows);

    void add(std::span<const double> row);
    void commit();

private:
    AtomicFile file_;
    bool isArray_;
    std::string pending_;
};

}  // namespace driftlab
