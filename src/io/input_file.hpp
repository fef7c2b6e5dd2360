#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace headwater {

/// Throws `InputError`: the file's name, then `problem`.
[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view problem);

/// `reason` is empty, or in brackets after a space.
[[noreturn]] void refuse_damaged(const std::filesystem::path& file, const std::string& reason);

/// Refuses a path that is missing, unreadable, empty, or neither a file nor a folder.
void require_readable(const std::filesystem::path& file);

/// Changes ASCII letters only.
[[nodiscard]] std::string lower_case(std::string text);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

} // namespace headwater
