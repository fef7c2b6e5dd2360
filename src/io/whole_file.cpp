#include "io/whole_file.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>
#include <tuple>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "headwater/error.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t megabyte = 1'000'000;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code try_to_create(const fs::path& file, std::string_view bytes) {
    // Streams cannot open a file on condition that it is new.
    std::FILE* stream = std::fopen(file.string().c_str(), "wbx");
    if (stream == nullptr) {
        return last_error();
    }
    std::error_code error;
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size()) {
        error = last_error();
    }
    if (std::fclose(stream) != 0) {
        error = last_error();
    }
    if (error) {
        std::error_code ignored;
        fs::remove(file, ignored);
    }
    return error;
}

[[noreturn]] void refuse_to_write(const fs::path& file, std::error_code error) {
    throw InputError(fmt::format("{}: cannot be written ({}). {}", file.string(), error.message(),
                                 error == std::errc::file_exists
                                     ? "Choose another name, or move that file away."
                                     : "Choose a folder that exists, is writable and has room."));
}

[[noreturn]] void refuse_to_read(const fs::path& file, std::error_code error) {
    throw InputError(
        fmt::format("{}: cannot be read ({}). Check the path and its permissions.", file.string(), error.message()));
}

std::uintmax_t size_within(const fs::path& file, std::uintmax_t most_megabytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) {
        refuse_to_read(file, error);
    }
    if (size > most_megabytes * megabyte) {
        throw InputError(fmt::format("{}: the file is over the limit of {} MB. Check that it is the one you meant.",
                                     file.string(), most_megabytes));
    }
    return size;
}

fs::path draft_beside(const fs::path& file) {
    return file.parent_path() / fmt::format(".headwater-{:08x}", std::random_device{}());
}

void put_in_place(const fs::path& draft, const fs::path& file, std::error_code error) {
    if (!error) {
        fs::rename(draft, file, error);
    }
    if (error) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        refuse_to_write(file, error);
    }
}

/// Also where the last link leads nowhere.
fs::path end_of_links(fs::path file) {
    constexpr int most_links = 40;
    for (int links = 0; fs::is_symlink(file); ++links) {
        if (links == most_links) {
            refuse_to_write(file, std::make_error_code(std::errc::too_many_symbolic_link_levels));
        }
        file = file.parent_path() / fs::read_symlink(file);
    }
    return file;
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

} // namespace

std::ifstream open_to_read(const fs::path& file, std::uintmax_t most_megabytes) {
    size_within(file, most_megabytes);
    std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        refuse_to_read(file, last_error());
    }
    return stream;
}

std::string read_whole_file(const fs::path& file, std::uintmax_t most_megabytes) {
    std::string bytes(size_within(file, most_megabytes), '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        refuse_to_read(file, last_error());
    }
    return bytes;
}

void create_file(const fs::path& file, std::string_view bytes) {
    if (const std::error_code error = try_to_create(file, bytes)) {
        refuse_to_write(file, error);
    }
}

void replace_file(const fs::path& file, std::string_view bytes) {
    const fs::path draft = draft_beside(file);
    if (const std::error_code error = try_to_create(draft, bytes)) {
        refuse_to_write(file, error);
    }
    put_in_place(draft, file, {});
}

void save_file(const fs::path& file, std::string_view bytes) {
    const fs::path target = end_of_links(file);
    struct stat old{};
    const bool is_there = stat(target.c_str(), &old) == 0;
    if (is_there && access(target.c_str(), W_OK) != 0) {
        throw InputError(fmt::format("{}: it is read-only. Make it writable, and save again.", file.string()));
    }
    const fs::path draft = draft_beside(target);
    const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_there ? 0600 : 0666);
    if (descriptor < 0) {
        refuse_to_write(file, last_error());
    }
    if (is_there) {
        // Only root may give a file away, and some file systems have no permissions. Neither should stop a save.
        std::ignore = fchown(descriptor, geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
        std::ignore = fchmod(descriptor, old.st_mode & 07777U);
    }
    const std::error_code error =
        write_all(descriptor, bytes) && fsync(descriptor) == 0 ? std::error_code() : last_error();
    close(descriptor);
    put_in_place(draft, target, error);
}

} // namespace headwater
