#include "io/recipe_disks.hpp"

#include <algorithm>
#include <iterator>

#include "io/recipe_parts.hpp"

namespace headwater {

std::vector<std::filesystem::path> disk_folders(const Field& field) {
    constexpr std::size_t most_disks = 100;
    std::vector<std::filesystem::path> folders;
    std::ranges::transform(field.is<std::string>() ? std::vector{field} : field.items(most_disks),
                           std::back_inserter(folders), existing_file);
    return folders;
}

} // namespace headwater
