#pragma once

#include <numbers>
#include <span>
#include <vector>

#include "headwater/hex_map.hpp"

// The land as it would stand without valleys, and the rain on it.
namespace headwater {

/// A hex's height, but clear of the sea's level on its own side of the coast. NaN off the map.
[[nodiscard]] double ground_of(const HexMap& map, Hex hex);
/// Metres that the hills of a hex rise and fall: more where its neighbours differ more.
[[nodiscard]] double hills_of(const HexMap& map, Hex hex);
/// How far under the upland a main river runs.
constexpr double incision_of(double hills) { return 2 + 0.75 * hills; }

struct Upland {
    double height = 0;
    double hills = 0;
};

/// The hexes' heights, weighed by inverse distance, plus noise. Each value depends on its own point alone.
[[nodiscard]] std::vector<Upland> upland_at(const HexMap& map, std::span<const Vec2> points);

constexpr double area_of_hex(double width) { return std::numbers::sqrt3 / 2 * width * width; }
/// Cubic metres a second from some square metres.
[[nodiscard]] double runoff_of(const HexSettings& settings, double area);
[[nodiscard]] bool makes_stream(const HexSettings& settings, double discharge);

} // namespace headwater
