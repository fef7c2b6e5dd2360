#pragma once

#include <filesystem>
#include <vector>

#include "io/document/field.hpp"

namespace headwater {

/// The recipe's `disks`.
[[nodiscard]] std::vector<std::filesystem::path> disk_folders(const Field& field);

} // namespace headwater
