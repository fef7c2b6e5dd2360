#pragma once

#include "headwater/bake.hpp"
#include "headwater/hex_recipe.hpp"

namespace headwater {

/// `bake`, for a recipe with `[hexes]` or with a hex asked for.
[[nodiscard]] Report bake_hexes(const Recipe& recipe, const BakeOptions& options, const Context& caller);

/// Bakes one hex of a recipe's map that is open already.
[[nodiscard]] Report bake_hex(const HexMap& map, const Recipe& recipe, Hex hex, const std::filesystem::path& out,
                              const Context& context);

} // namespace headwater
