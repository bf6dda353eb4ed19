#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace driftlab {

struct FileCloser {
    void operator()(std::FILE* file) const;
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// Each function here throws an InputError for `field` that names the path and the system's reason.
FileHandle openForReading(const std::filesystem::path& path, const std::string& field);

/// The file's contents, or as many as `most` bytes of them.
std::string firstBytes(const std::filesystem::path& path, std::size_t most, const std::string& field);

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& path);

/// Lets a command refuse a bad path before the work that would fill it.
void requireWritable(const std::filesystem::path& path, const std::string& field);

/// Writes beside `path` and renames on `commit`, so that a failure leaves the old file whole.
/// A device or a pipe is written directly.
class AtomicFile {
public:
    AtomicFile(const std::filesystem::path& path, std::string field);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view bytes);
    void commit();

private:
    std::string field_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    FileHandle file_;
};

/// A file that grows a piece at a time, each of which survives if the program is killed. No other program can
/// open it in this way meanwhile.
class GrowingFile {
public:
    GrowingFile(std::filesystem::path path, std::string field);

    void truncate(std::size_t size);
    void append(std::string_view bytes);

private:
    std::filesystem::path path_;
    std::string field_;
    FileHandle file_;
};

void writeFile(const std::filesystem::path& path, std::string_view bytes, const std::string& field);

}  // namespace driftlab
