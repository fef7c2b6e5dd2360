#ifdef _WIN32

#include <windows.h>

// These need the header above.
#include <bcrypt.h>
#include <io.h>
#include <psapi.h>

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "io/system/system.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_at_once = std::size_t{1} << 30U;

HANDLE native(std::intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

/// As on POSIX, others may still read, write, rename and remove it.
std::intptr_t open_shared(const fs::path& file, DWORD access, DWORD disposition, DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    return reinterpret_cast<std::intptr_t>(CreateFileW(file.c_str(), access,
                                                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                                       disposition, flags, nullptr));
}

OVERLAPPED place_at(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    return place;
}

/// The same under every name of one file or folder.
std::string identity_of(std::intptr_t handle) {
    BY_HANDLE_FILE_INFORMATION facts{};
    require_call(GetFileInformationByHandle(native(handle), &facts) != 0);
    return fmt::format("{:x}-{:x}-{:x}", facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow);
}

} // namespace

std::error_code last_system_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

OpenFile::OpenFile(const fs::path& file, Mode mode)
    : OpenFile(open_shared(file, mode == Mode::read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE,
                           mode == Mode::read || mode == Mode::change ? OPEN_EXISTING : CREATE_NEW)) {}

OpenFile::~OpenFile() {
    if (handle_ != none) {
        CloseHandle(native(handle_));
    }
}

OpenFile OpenFile::nameless(const fs::path& folder) {
    return OpenFile(open_shared(folder / fmt::format(".headwater-{:08x}", std::random_device{}()),
                                GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE));
}

// A folder takes no lock, so the claim is an event named after it, which only this machine's jobs see.
OpenFile OpenFile::claim_on(const fs::path& folder) {
    const OpenFile opened(open_shared(folder, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS));
    const std::string name = "Global\\headwater-" + identity_of(opened.handle_);
    const HANDLE event = CreateEventA(nullptr, TRUE, FALSE, name.c_str());
    const DWORD cause = GetLastError();
    OpenFile claim;
    claim.handle_ = event != nullptr ? reinterpret_cast<std::intptr_t>(event) : none;
    // Another user's event may not be opened.
    if (cause == ERROR_ALREADY_EXISTS || cause == ERROR_ACCESS_DENIED) {
        throw std::system_error(std::make_error_code(std::errc::operation_would_block));
    }
    require_call(event != nullptr);
    return claim;
}

std::uint64_t OpenFile::size() const {
    LARGE_INTEGER bytes{};
    require_call(GetFileSizeEx(native(handle_), &bytes) != 0);
    return static_cast<std::uint64_t>(bytes.QuadPart);
}

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
    OVERLAPPED place = place_at(offset);
    DWORD count = 0;
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
    require_call(ReadFile(native(handle_), bytes.data(), wanted, &count, &place) != 0 ||
                 GetLastError() == ERROR_HANDLE_EOF);
    return count;
}

std::size_t OpenFile::write_at(std::uint64_t offset, std::string_view bytes) const {
    std::size_t done = 0;
    for (DWORD count = 1; count > 0 && done < bytes.size(); done += count) {
        OVERLAPPED place = place_at(offset + done);
        const auto wanted = static_cast<DWORD>(std::min(bytes.size() - done, most_at_once));
        if (WriteFile(native(handle_), &bytes[done], wanted, &count, &place) == 0) {
            break;
        }
    }
    return done;
}

bool OpenFile::resize(std::uint64_t size) const {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    return SetFileInformationByHandle(native(handle_), FileEndOfFileInfo, &end, sizeof(end)) != 0;
}

bool OpenFile::flush() const { return FlushFileBuffers(native(handle_)) != 0; }

// A lock keeps readers out of its bytes, so it goes on one that no file has.
bool OpenFile::try_lock(bool exclusive) const {
    OVERLAPPED place = place_at(std::uint64_t{1} << 62U);
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    const bool locked = LockFileEx(native(handle_), flags, 0, 1, 0, &place) != 0;
    require_call(locked || GetLastError() == ERROR_LOCK_VIOLATION);
    return locked;
}

bool OpenFile::is_at(const fs::path& file) const {
    OpenFile named;
    named.handle_ = open_shared(file, 0, OPEN_EXISTING);
    return named.handle_ != none && identity_of(named.handle_) == identity_of(handle_);
}

// A new file takes its access from its folder.
void OpenFile::take_access_of(const fs::path& /*model*/, fs::perms /*most*/) const {}

// An open file cannot be replaced.
bool OpenFile::stand_in_for(const OpenFile& /*old*/) const { return false; }

MappedFile::MappedFile(const OpenFile& file, std::size_t size, bool writable) : size_(size) {
    const HANDLE mapping =
        CreateFileMappingW(native(file.handle_), nullptr, writable ? PAGE_READWRITE : PAGE_READONLY, 0, 0, nullptr);
    require_call(mapping != nullptr);
    const OpenFile closer(reinterpret_cast<std::intptr_t>(mapping));
    start_ = MapViewOfFile(mapping, writable ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, size);
    require_call(start_ != nullptr);
}

MappedFile::~MappedFile() { UnmapViewOfFile(start_); }

// Unlocking pages that are not locked takes them out of the working set.
void MappedFile::give_back(std::size_t offset, std::size_t count) const {
    VirtualUnlock(static_cast<char*>(start_) + offset, count);
}

bool may_write(const fs::path& path) {
    constexpr int writing = 2;
    return _waccess(path.c_str(), writing) == 0;
}

std::FILE* create_stream(const fs::path& file) { return _wfopen(file.c_str(), L"wbx"); }

fs::path make_unique_folder(const fs::path& start) {
    for (;;) {
        if (fs::path folder = fs::path(start).concat(fmt::format("{:08x}", std::random_device{}()));
            fs::create_directory(folder)) {
            return folder;
        }
    }
}

void flush_file(const fs::path& file) { require_call(OpenFile(file, OpenFile::Mode::change).flush()); }

void flush_folder(const fs::path& folder) {
    if (const std::intptr_t handle = open_shared(folder, GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
        native(handle) != INVALID_HANDLE_VALUE) {
        FlushFileBuffers(native(handle));
        CloseHandle(native(handle));
    }
}

Resident resident_memory() {
    PROCESS_MEMORY_COUNTERS memory{};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof(memory));
    const SIZE_T own = std::min(memory.PagefileUsage, memory.WorkingSetSize);
    return {.own = static_cast<double>(own), .files = static_cast<double>(memory.WorkingSetSize - own)};
}

void fill_with_secret(std::span<unsigned char> bytes) {
    if (BCryptGenRandom(nullptr, bytes.data(), static_cast<ULONG>(bytes.size()), BCRYPT_USE_SYSTEM_PREFERRED_RNG) < 0) {
        throw std::system_error(std::make_error_code(std::errc::io_error), "no random numbers");
    }
}

} // namespace headwater

#endif
