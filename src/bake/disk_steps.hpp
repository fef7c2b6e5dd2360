#pragma once

#include "bake/inputs.hpp"

// A flat bake's steps that have to do with disks.
namespace headwater {

/// It shares `earlier` if those are still the disks that the recipe describes.
[[nodiscard]] std::shared_ptr<const OpenDisks> open_disks(const Recipe& recipe, const Context& context,
                                                          std::shared_ptr<const OpenDisks> earlier);

/// In map points. `terrain` is null for generated ground.
[[nodiscard]] std::vector<Disk> disks_on_map(const OpenDisks& opened, const Terrain* terrain);

/// Throws the solver's error with the recipe's name, and the manifest of a disk's river that it mentions.
[[noreturn]] void refuse_solve(const Recipe& recipe, const Inputs& inputs, const InputError& error);

[[nodiscard]] bool asks_for_places(const Inputs& inputs);

/// Finds the disks' places and makes them the solution's, instead of any that it had from disks.
/// The world must be carved if the disks ask for any.
std::vector<FoundPlace> settle_places(World& world, const Inputs& inputs, const Context& context);

} // namespace headwater
