#pragma once

#include "headwater/hex_recipe.hpp"
#include "io/document/field.hpp"

namespace headwater {

/// The greatest coordinate, so that the index of any sample of the map fits an `int`.
inline constexpr int farthest_hex = 30'000;
inline constexpr Range hex_height_range{-20'000, 20'000, "metres"};
inline constexpr std::uintmax_t most_hex_file_megabytes = 500;

/// Throws `InputError` with the row and the remedy, or `Cancelled`.
[[nodiscard]] HexHeights read_hex_heights(const HexFile& source, const HexLayout& layout, const Context& context = {});

} // namespace headwater
