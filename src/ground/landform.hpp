#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "headwater/relief.hpp"

namespace headwater {

/// A unit vector.
[[nodiscard]] Vec2 seeded_heading(std::uint64_t seed);

/// How a kind of land wears.
struct Wear {
    double creep = 0;    ///< As in `ErosionStep`.
    double hillside = 0; ///< Likewise.
    double steepest = 0; ///< Likewise.
    double alluvium = 0; ///< The thickness of the valleys' floors, as a share of the uplift.
    /// How long the first streams compete for the land. Old land has even slopes to each side of a divide; young land
    /// keeps its winding rivers and its escarpments.
    double age = 0;
    /// The most uplift, as a share of the relief. Slides keep some land lower than the relief, however fast it rises.
    double most_uplift = 3;
    double valleys = 0; ///< The share of the relief that the sketched valleys are shaped for.
};

[[nodiscard]] Wear wear_of(Landform form);

/// The land before erosion, at some points.
struct Tectonics {
    std::vector<float> uplift; ///< Above 0, and about 1 at most.
    std::vector<float> inland; ///< 0 on the coast, about 1 farthest from it, and negative at sea. 1 with no coast.
};

/// A function of the seed and each point alone. Islands fit inside `map`. Where `sketched`, which runs from 0 to 1,
/// says that a sketch is near, there is land, and it rises enough to hold the sketch's valley.
[[nodiscard]] Tectonics tectonics_at(std::span<const Vec2> points, std::span<const float> sketched, Landform form,
                                     const Box& map, std::uint64_t seed);

/// On an island, each sketch that joins no other is cut back or drawn on to the coast.
[[nodiscard]] std::vector<Sketch> ending_at_the_coast(std::span<const Sketch> sketches, Landform form, const Box& map,
                                                      std::uint64_t seed);

} // namespace headwater
