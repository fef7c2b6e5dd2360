#include "io/whole_file.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

#include <fmt/core.h>

#include "headwater/error.hpp"
#include "io/system/system.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t megabyte = 1'000'000;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code try_to_create(const fs::path& file, std::string_view bytes) {
    std::FILE* stream = create_stream(file);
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
    std::error_code unknown;
    const bool is_there = fs::exists(target, unknown);
    if (is_there && !may_write(target)) {
        throw InputError(fmt::format("{}: it is read-only. Make it writable, and save again.", file.string()));
    }
    const fs::path draft = draft_beside(target);
    OpenFile fresh;
    try {
        fresh = OpenFile(draft, is_there ? OpenFile::Mode::create_private : OpenFile::Mode::create);
    } catch (const std::system_error& failure) {
        refuse_to_write(file, failure.code());
    }
    fresh.take_access_of(target, fs::perms::mask);
    const std::error_code error =
        fresh.write_at(0, bytes) == bytes.size() && fresh.flush() ? std::error_code() : last_system_error();
    fresh = OpenFile();
    put_in_place(draft, target, error);
}

} // namespace headwater
