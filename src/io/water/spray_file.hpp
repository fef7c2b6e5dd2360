#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "headwater/water.hpp"

namespace headwater {

[[nodiscard]] std::string spray_csv(std::span<const Patch> patches);

/// Only each patch's place and radius. Throws `InputError`.
[[nodiscard]] std::vector<Patch> read_spray(const std::filesystem::path& file);

} // namespace headwater
