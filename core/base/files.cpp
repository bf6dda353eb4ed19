#include "core/base/files.h"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"

namespace driftlab {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, const std::string& field, int code) {
    throw InputError(field, fmt::format("Cannot {} {}: {}.", verb, inQuotes(path.string()),
                                        lowercase(std::generic_category().message(code))));
}

fs::file_status statusOf(const fs::path& path) {
    std::error_code ignored;
    return fs::status(path, ignored);
}

/// Renaming over a link would replace the link and leave its target stale.
fs::path behindLinks(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error ? path : real;
}

}  // namespace

void FileCloser::operator()(std::FILE* file) const {
    static_cast<void>(std::fclose(file));
}

FileHandle openForReading(const fs::path& path, const std::string& field) {
    if (fs::is_directory(statusOf(path))) fail("read", path, field, EISDIR);
    FileHandle file(std::fopen(path.c_str(), "rb"));
    if (!file) fail("read", path, field, errno);
    return file;
}

std::string firstBytes(const fs::path& path, std::size_t most, const std::string& field) {
    const FileHandle file = openForReading(path, field);
    std::string bytes;
    for (std::array<char, 4096> chunk{}; bytes.size() < most;) {
        const std::size_t read =
            std::fread(chunk.data(), 1, std::min(chunk.size(), most - bytes.size()), file.get());
        if (read == 0) break;
        bytes.append(chunk.data(), read);
    }
    return bytes;
}

std::string extensionOf(const std::filesystem::path& path) {
    return lowercase(path.extension().string());
}

void requireWritable(const fs::path& path, const std::string& field) {
    // Opening a pipe would wait for its reader, and closing it would end the reader's input.
    if (!fs::is_fifo(statusOf(path))) const AtomicFile trial(path, field);
}

AtomicFile::AtomicFile(const fs::path& path, std::string field) : field_(std::move(field)), target_(path) {
    const fs::file_status status = statusOf(path);
    if (path.empty()) fail("write", path, field_, ENOENT);
    if (fs::is_directory(status)) fail("write", path, field_, EISDIR);
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail("write", path, field_, errno);
    if (fs::is_other(status)) {
        file_.reset(std::fopen(path.c_str(), "wb"));
    } else {
        static std::atomic<unsigned> serial = 0;
        target_ = behindLinks(path);
        temporary_ = target_.parent_path() / fmt::format(".driftlab-{}-{}.part", getpid(), serial++);
        file_.reset(std::fopen(temporary_.c_str(), "wbx"));
    }
    if (!file_) fail("write", path, field_, errno);
    if (fs::is_regular_file(status)) {
        std::error_code ignored;
        fs::permissions(temporary_, status.permissions(), ignored);
    }
}

AtomicFile::~AtomicFile() {
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        fail("write", target_, field_, errno);
    }
}

void AtomicFile::commit() {
    if (std::fflush(file_.get()) != 0) fail("write", target_, field_, errno);
    if (temporary_.empty()) return;
    if (fsync(fileno(file_.get())) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
        fail("write", target_, field_, errno);
    }
    temporary_.clear();
}

GrowingFile::GrowingFile(fs::path path, std::string field)
    : path_(std::move(path)), field_(std::move(field)), file_(std::fopen(path_.c_str(), "ab")) {
    if (!file_) fail("write", path_, field_, errno);
    // Some network file systems have no locks, and that is no reason to refuse them.
    if (fs::is_regular_file(statusOf(path_)) && flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        throw InputError(field_, "Another program is writing " + inQuotes(path_.string()) +
                                     ". Give each shard a file of its own.");
}

void GrowingFile::truncate(std::size_t size) {
    if (ftruncate(fileno(file_.get()), static_cast<off_t>(size)) != 0) fail("write", path_, field_, errno);
}

void GrowingFile::append(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0)
        fail("write", path_, field_, errno);
}

void writeFile(const fs::path& path, std::string_view bytes, const std::string& field) {
    AtomicFile file(path, field);
    file.write(bytes);
    file.commit();
}

}  // namespace driftlab
