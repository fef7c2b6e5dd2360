#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "support/scratch.hpp"

namespace headwater::test {

using Contents = std::map<std::string, std::string>;

/// The bytes of all that is under a folder, hidden or not, by relative path. A folder has none.
inline Contents contents_of(const std::filesystem::path& folder) {
    Contents contents;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        contents[entry.path().lexically_relative(folder).string()] = entry.is_regular_file() ? bytes_of(entry) : "";
    }
    return contents;
}

} // namespace headwater::test
