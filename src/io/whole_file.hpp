#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

// Small files in one call. Each function throws `InputError` with the file and the cause.
namespace headwater {

/// Refuses a file of more than `most_megabytes`.
[[nodiscard]] std::string read_whole_file(const std::filesystem::path& file, std::uintmax_t most_megabytes);
/// Likewise, for one that is read bit by bit.
[[nodiscard]] std::ifstream open_to_read(const std::filesystem::path& file, std::uintmax_t most_megabytes);

/// Never overwrites, and leaves nothing if it fails.
void create_file(const std::filesystem::path& file, std::string_view bytes);

/// An earlier file of that name stays until the new one is whole.
void replace_file(const std::filesystem::path& file, std::string_view bytes);

/// The same for a file that is the user's own: links to it and its permissions stay, and it survives a power cut.
void save_file(const std::filesystem::path& file, std::string_view bytes);

} // namespace headwater
