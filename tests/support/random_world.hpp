#pragma once

#include <cstdint>
#include <vector>

#include "headwater/heightmap.hpp"
#include "headwater/settings.hpp"

namespace headwater::test {

/// Ground from level to alpine, perhaps terraced or holed, with sketches and settings that know nothing of it.
struct RandomWorld {
    Heightmap ground;
    std::vector<Sketch> sketches;
    SolveSettings settings;
};
/// It has 140 to 260 samples a side, times `scale`.
RandomWorld random_world(std::uint64_t seed, int scale = 1);
/// The same, with protected areas and roads of every kind that know nothing of the water.
RandomWorld random_settled_world(std::uint64_t seed, int scale = 1);

} // namespace headwater::test
