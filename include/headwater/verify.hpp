#pragma once

#include <cstdint>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"

namespace headwater {

/// Enough about one square of the ground outside the corridors to tell whether it changed, where and by how much.
struct Fingerprint {
    std::uint64_t hash = 0;
    double sum = 0;           ///< Of the heights.
    double column_moment = 0; ///< Of each height times its column in the square.
    double row_moment = 0;
};
/// Samples along a side of the square.
inline constexpr int fingerprint_size = 128;

/// One for each square of the whole map, row by row.
[[nodiscard]] std::vector<Fingerprint> fingerprints_of(const Heightmap& ground, const Solution& solution);

/// A heightmap that came back from an editor, on the bake's grid.
struct EditedGround {
    Heightmap heights;
    double step = 0; ///< Metres between two heights that its format can store.
};

/// Measures a finished world against its promises. `uncarved` holds the fingerprints of its ground before the carve.
/// With `edited`, the checks measure that instead of the world's own ground.
[[nodiscard]] std::vector<Check> verify(const World& world, const std::vector<Fingerprint>& uncarved,
                                        const EditedGround* edited = nullptr, const Context& context = {});

/// The checks that a solution must pass before it can be carved at all.
[[nodiscard]] std::vector<Check> validate(const Solution& solution, const Heightmap& ground);

[[nodiscard]] Figures measure(const World& world);

} // namespace headwater
