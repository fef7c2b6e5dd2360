#pragma once

#include <cstdint>
#include <filesystem>

#include "headwater/planet.hpp"
#include "headwater/recipe.hpp"

// Where planets come from: a recipe, or the folder that a bake of one wrote. Each function throws `InputError`.
namespace headwater {

/// The recipe must have a `[planet]`. This reads its raster and its disks.
[[nodiscard]] Planet make_planet(const Recipe& recipe, const Context& context = {});

/// Whether a whole planet was baked into the folder. A patch's folder is a flat world's.
[[nodiscard]] bool holds_planet(const std::filesystem::path& folder);

/// The planet that was baked there, to the bit. It needs neither the recipe nor its files.
[[nodiscard]] Planet open_planet(const std::filesystem::path& folder, const Context& context = {});

/// The same from the folder's `planet.json`, which must have been made from this recipe's planet.
[[nodiscard]] Planet saved_planet(const Recipe& recipe, const std::filesystem::path& record,
                                  const Context& context = {});

/// A hash of all that shapes its heights and its strip.
[[nodiscard]] std::uint64_t world_id(const Planet& planet);

} // namespace headwater
