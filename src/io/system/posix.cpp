#ifndef _WIN32

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach/mach.h>
#endif

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>
#include <tuple>

#include "io/system/system.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

int descriptor(std::intptr_t handle) { return static_cast<int>(handle); }

int open_as(const fs::path& file, OpenFile::Mode mode) {
    constexpr std::array flags{O_RDONLY, O_RDWR, O_WRONLY | O_CREAT | O_EXCL, O_WRONLY | O_CREAT | O_EXCL};
    return open(file.c_str(), flags.at(static_cast<std::size_t>(mode)) | O_CLOEXEC,
                mode == OpenFile::Mode::create_private ? 0600 : 0666);
}

struct stat facts_of(std::intptr_t handle) {
    struct stat facts{};
    require_call(fstat(descriptor(handle), &facts) == 0);
    return facts;
}

} // namespace

std::error_code last_system_error() { return {errno, std::generic_category()}; }

OpenFile::OpenFile(const fs::path& file, Mode mode) : OpenFile(open_as(file, mode)) {}

OpenFile::~OpenFile() {
    if (handle_ != none) {
        close(descriptor(handle_));
    }
}

OpenFile OpenFile::nameless(const fs::path& folder) {
    std::string name = folder / ".headwater-XXXXXX";
    OpenFile file(mkostemp(name.data(), O_CLOEXEC));
    unlink(name.c_str());
    return file;
}

OpenFile OpenFile::claim_on(const fs::path& folder) {
    OpenFile claim(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    require_call(claim.try_lock(/*exclusive=*/true));
    return claim;
}

std::uint64_t OpenFile::size() const { return static_cast<std::uint64_t>(facts_of(handle_).st_size); }

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
    const ssize_t count = pread(descriptor(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    require_call(count >= 0);
    return static_cast<std::size_t>(count);
}

std::size_t OpenFile::write_at(std::uint64_t offset, std::string_view bytes) const {
    std::size_t done = 0;
    for (ssize_t count = 1; count > 0 && done < bytes.size(); done += count > 0 ? static_cast<std::size_t>(count) : 0) {
        count = pwrite(descriptor(handle_), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    }
    return done;
}

bool OpenFile::resize(std::uint64_t size) const {
    return ftruncate(descriptor(handle_), static_cast<off_t>(size)) == 0;
}

bool OpenFile::flush() const {
#ifdef __APPLE__
    // There, fsync leaves the data in the drive's cache. Not every file system can do better.
    if (fcntl(descriptor(handle_), F_FULLFSYNC) == 0) {
        return true;
    }
#endif
    return fsync(descriptor(handle_)) == 0;
}

bool OpenFile::try_lock(bool exclusive) const {
    const bool locked = flock(descriptor(handle_), (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
    require_call(locked || errno == EWOULDBLOCK);
    return locked;
}

bool OpenFile::is_at(const fs::path& file) const {
    struct stat named{};
    return stat(file.c_str(), &named) == 0 && named.st_ino == facts_of(handle_).st_ino;
}

// Only root may give a file away, and some file systems have no permissions.
void OpenFile::take_access_of(const fs::path& model, fs::perms most) const {
    if (struct stat facts{}; stat(model.c_str(), &facts) == 0) {
        std::ignore = fchown(descriptor(handle_), geteuid() == 0 ? facts.st_uid : geteuid(), facts.st_gid);
        std::ignore = fchmod(descriptor(handle_), facts.st_mode & static_cast<mode_t>(most));
    }
}

bool OpenFile::stand_in_for(const OpenFile& old) const {
    const struct stat facts = facts_of(old.handle_);
    return facts.st_nlink == 1 && fchown(descriptor(handle_), facts.st_uid, facts.st_gid) == 0 &&
           fchmod(descriptor(handle_), facts.st_mode & 07777U) == 0;
}

MappedFile::MappedFile(const OpenFile& file, std::size_t size, bool writable)
    : start_(mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, descriptor(file.handle_), 0)),
      size_(size) {
    require_call(start_ != MAP_FAILED);
}

MappedFile::~MappedFile() { munmap(start_, size_); }

void MappedFile::give_back(std::size_t offset, std::size_t count) const {
    madvise(static_cast<char*>(start_) + offset, count, MADV_DONTNEED);
}

bool may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

std::FILE* create_stream(const fs::path& file) { return std::fopen(file.c_str(), "wbx"); }

fs::path make_unique_folder(const fs::path& start) {
    std::string name = start.string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        const std::error_code error = last_system_error();
        throw fs::filesystem_error("cannot make a folder", name, error);
    }
    return name;
}

void flush_file(const fs::path& file) { require_call(OpenFile(file, OpenFile::Mode::read).flush()); }

void flush_folder(const fs::path& folder) { std::ignore = OpenFile(folder, OpenFile::Mode::read).flush(); }

Resident resident_memory() {
#ifdef __APPLE__
    task_vm_info_data_t memory{};
    mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
    task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&memory), &count);
    return {.own = static_cast<double>(memory.internal), .files = static_cast<double>(memory.external)};
#else
    double size = 0;
    double all = 0;
    double files = 0;
    std::ifstream("/proc/self/statm") >> size >> all >> files;
    const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
    return {.own = (all - files) * page, .files = files * page};
#endif
}

void fill_with_secret(std::span<unsigned char> bytes) { require_call(getentropy(bytes.data(), bytes.size()) == 0); }

} // namespace headwater

#endif
