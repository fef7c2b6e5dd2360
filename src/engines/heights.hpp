#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "headwater/world.hpp"
#include "water/maps.hpp"

// The ground as an engine stores it: 16 bits a sample, over a window that may reach past the map, with holes.
namespace headwater {

inline constexpr int highest_stored = 65535;

/// Metres = low + step × value.
struct HeightCoding {
    double low = 0;
    double step = 1;

    [[nodiscard]] static HeightCoding spanning(double low, double high) { return {low, (high - low) / highest_stored}; }
    [[nodiscard]] double high() const { return low + step * highest_stored; }
    [[nodiscard]] std::uint16_t stored(double metres) const {
        return static_cast<std::uint16_t>(std::clamp((metres - low) / step + 0.5, 0.0, 1.0 * highest_stored));
    }
    friend bool operator==(HeightCoding, HeightCoding) = default;
};

/// `wanted` if it holds every height. Otherwise it grows to whole metres on the side that is short. With `layered`, it
/// also holds the uncarved ground, and half of it the deepest cut.
[[nodiscard]] HeightCoding coding_for(const World& world, std::optional<HeightCoding> wanted, bool layered = false);

/// A copy in which each sample with no height takes that of the nearest in its row, or else of the nearest row.
[[nodiscard]] Heightmap without_voids(const Heightmap& ground);

/// Row-major, north first. Past the map, its edge is repeated. `ground` has no voids.
[[nodiscard]] std::vector<std::uint16_t> stored_heights(const Heightmap& ground, Window window, HeightCoding coding);

/// The cells of a window that an engine must leave out, each by its north-west sample: those of `culverts`, and those
/// with a corner that has no height or lies past the map.
[[nodiscard]] Mask hole_cells(const Heightmap& ground, const Mask& culverts, Window samples);

/// For each sample beside a hole, `shade(holes, cells, leads)`: how many of the cells round it are holes, how many
/// there are, and whether the one to its south-east is a hole.
[[nodiscard]] Mask hole_samples(const Mask& cells, std::uint8_t (*shade)(int, int, bool));

} // namespace headwater
