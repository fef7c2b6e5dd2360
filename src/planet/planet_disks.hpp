#pragma once

#include <span>
#include <vector>

#include "headwater/planet.hpp"
#include "planet/continents.hpp"

// Disks on a planet, in the order in which they act. Each function throws `InputError` with the disk and the line.
namespace headwater {

/// Adds the disks' patches and hills to the ground.
void lay_features(Continents& continents, std::span<const Disk> disks);

/// As `find_courses`, with the disks' rivers among them.
[[nodiscard]] std::vector<RiverCourse> force_courses(const Continents& continents, std::span<const Disk> disks,
                                                     const Context& context = {});

/// Each is searched for in a patch round it. Their points are longitude, latitude and height.
[[nodiscard]] std::vector<FoundPlace> find_planet_places(const Planet& planet, std::span<const Disk> disks,
                                                         const Context& context = {});

} // namespace headwater
