#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "headwater/water.hpp"

namespace headwater {

/// Quoted and on one line. An apostrophe keeps a spreadsheet from taking it for a formula.
[[nodiscard]] std::string text_cell(const std::string& text);

[[nodiscard]] std::string spray_csv(std::span<const Patch> patches);

/// Only each patch's place and radius must be there. Throws `InputError`.
[[nodiscard]] std::vector<Patch> read_spray(const std::filesystem::path& file);

} // namespace headwater
