#pragma once

#include "headwater/disk.hpp"
#include "headwater/recipe.hpp"

// The two halves of `read_disks`, for a caller that keeps disks while their recipe is edited.
namespace headwater {

// Of each kind, in all of a recipe's disks together.
inline constexpr std::size_t most_forced_features = 1000;
inline constexpr std::size_t most_disk_rivers = 1000;
inline constexpr std::size_t most_wanted_places = 200;
inline constexpr std::size_t most_patch_samples = std::size_t{1} << 26U;

/// Of the recipe, it depends only on the kind of world, `[carve]` and whether there is a network.
[[nodiscard]] Disk read_disk(const std::filesystem::path& folder, const Recipe& recipe, const Context& context);

/// Refuses names that clash, a place that is near an unknown one, and more than the limits allow.
void check_disks(std::span<const Disk> disks, const Recipe& recipe);

} // namespace headwater
