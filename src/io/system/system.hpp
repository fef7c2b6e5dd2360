#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

// What the standard library lacks. posix.cpp and windows.cpp each define all of it. A failure throws
// `std::system_error`, unless the function returns it, and then `last_system_error` has the cause.
namespace headwater {

[[nodiscard]] std::error_code last_system_error();

inline void require_call(bool done) {
    if (!done) {
        throw std::system_error(last_system_error());
    }
}

/// A file descriptor or a handle, which no child process inherits.
class OpenFile {
  public:
    /// The last two are for writing, and fail if the file exists. Only its owner may read a private one.
    enum class Mode : std::uint8_t { read, change, create, create_private };

    OpenFile() = default;
    OpenFile(const std::filesystem::path& file, Mode mode);
    OpenFile(const OpenFile&) = delete;
    OpenFile(OpenFile&& other) noexcept : handle_(std::exchange(other.handle_, none)) {}
    OpenFile& operator=(const OpenFile&) = delete;
    OpenFile& operator=(OpenFile&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~OpenFile();

    /// The system frees it however the process ends.
    [[nodiscard]] static OpenFile nameless(const std::filesystem::path& folder);
    /// Sole use of a folder among Headwater's jobs. It fails with `operation_would_block` if another has that.
    [[nodiscard]] static OpenFile claim_on(const std::filesystem::path& folder);

    [[nodiscard]] std::uint64_t size() const;
    /// Returns how many bytes were read, which is fewer at the end of the file.
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
    /// Returns how many bytes were written.
    [[nodiscard]] std::size_t write_at(std::uint64_t offset, std::string_view bytes) const;
    [[nodiscard]] bool resize(std::uint64_t size) const;
    /// Waits until its content is on the disk.
    [[nodiscard]] bool flush() const;

    /// False if another job's lock is in the way. It keeps out only those who ask for a lock too.
    [[nodiscard]] bool try_lock(bool exclusive) const;
    /// Whether that name still leads to it.
    [[nodiscard]] bool is_at(const std::filesystem::path& file) const;

    /// Takes another file's owner, and those of its permissions that are in `most`, as far as it may.
    void take_access_of(const std::filesystem::path& model, std::filesystem::perms most) const;
    /// Readies it to be renamed over an open file. False if that would lose the old one's owner or links.
    [[nodiscard]] bool stand_in_for(const OpenFile& old) const;

  private:
    friend class MappedFile;
    static constexpr std::intptr_t none = -1;

    explicit OpenFile(std::intptr_t handle) : handle_(handle) { require_call(handle != none); }

    std::intptr_t handle_ = none;
};

/// The start of a file as memory. It may outlive the `OpenFile`.
class MappedFile {
  public:
    MappedFile(const OpenFile& file, std::size_t size, bool writable);
    MappedFile(const MappedFile&) = delete;
    MappedFile(MappedFile&&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    MappedFile& operator=(MappedFile&&) = delete;
    ~MappedFile();

    [[nodiscard]] void* start() const { return start_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Frees the memory of some pages. That loses nothing, since they are the file's.
    void give_back(std::size_t offset, std::size_t count) const;

  private:
    void* start_ = nullptr;
    std::size_t size_;
};

[[nodiscard]] bool may_write(const std::filesystem::path& path);
/// Null, with `errno` set, if the file exists or cannot be made. Streams cannot open a file on that condition.
[[nodiscard]] std::FILE* create_stream(const std::filesystem::path& file);
/// Makes a folder of the user's own, whose path is `start` and some random letters. Throws `filesystem_error`.
[[nodiscard]] std::filesystem::path make_unique_folder(const std::filesystem::path& start);
void flush_file(const std::filesystem::path& file);
/// Puts its list of names on the disk, where the file system can.
void flush_folder(const std::filesystem::path& folder);

/// Bytes of this process, now.
struct Resident {
    double own = 0;   ///< The heap and the stacks.
    double files = 0; ///< Pages of mapped files, the program's among them.
};
[[nodiscard]] Resident resident_memory();

/// At most 256 bytes that nobody can guess.
void fill_with_secret(std::span<unsigned char> bytes);

} // namespace headwater
