#include "io/whole_file.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

#include <fmt/core.h>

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

} // namespace

std::string read_whole_file(const fs::path& file, std::uintmax_t most_megabytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) {
        refuse_to_read(file, error);
    }
    if (size > most_megabytes * megabyte) {
        throw InputError(fmt::format("{}: the file is over the limit of {} MB. Check that it is the one you meant.",
                                     file.string(), most_megabytes));
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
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
    const fs::path draft = file.parent_path() / fmt::format(".headwater-{:08x}", std::random_device{}());
    std::error_code error = try_to_create(draft, bytes);
    if (error) {
        refuse_to_write(file, error);
    }
    fs::rename(draft, file, error);
    if (error) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        refuse_to_write(file, error);
    }
}

} // namespace headwater
