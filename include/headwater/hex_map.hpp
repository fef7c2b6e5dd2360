#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "headwater/hex.hpp"
#include "headwater/relief.hpp"
#include "headwater/solution.hpp"

// A hex world: a height for each hex, a cheap solve of where water goes between them, and the detail of any part.
namespace headwater {

/// The most hexes in the q and r range of a map, counting those that it lacks.
inline constexpr std::size_t most_hexes = 16'000'000;

/// A height for each hex of a map of any outline.
struct HexHeights {
    Window range;               ///< Its columns are q and its rows are r.
    std::vector<float> heights; ///< Metres, by `range.slot(q, r)`; `no_data` where the map has no hex.

    friend bool operator==(const HexHeights&, const HexHeights&) = default;
    [[nodiscard]] float at(Hex hex) const;
    [[nodiscard]] bool has(Hex hex) const;
};

/// Heights from a seed, for the hexes within `rings` steps of 0,0.
struct HexRelief {
    int rings = 2;       ///< 0 to 1,999.
    double relief = 300; ///< Metres from the lowest hexes to the highest, 0 to 5,000.
    Landform landform = Landform::hills;

    friend bool operator==(const HexRelief&, const HexRelief&) = default;
};

[[nodiscard]] HexHeights generate_hexes(const HexRelief& relief, const HexLayout& layout, std::uint64_t seed);

struct HexSettings {
    std::uint64_t seed = 0;
    HexLayout layout;     ///< Its width is 500 to 20,000 m.
    double cell_size = 2; ///< Metres, such that a hex is 128 to 8,192 cells wide.
    double exponent = 3;  ///< Of the inverse distance that weighs the hexes' heights, 1 to 8.
    double roughness = 1; ///< Scales the hills between the rivers, 0 to 3.
    std::optional<double> sea_level;
    double min_catchment = 0.25; ///< Square kilometres that start a stream. These four are as in `NetworkSettings`.
    double rainfall = 800;
    double runoff = 0.5;
    double exaggeration = 10;
    double lake_depth = 2; ///< Metres that a hex must lie under its pass to hold a lake.
    CarveSettings carve;

    friend bool operator==(const HexSettings&, const HexSettings&) = default;
};

/// A river that the user fixes.
struct FixedRiver {
    std::string name;
    std::vector<Hex> hexes; ///< From its source. Each is a neighbour of the last. The last may be off the map.
    double discharge = 0;   ///< Cubic metres a second that rise at its source, beside the rain.

    friend bool operator==(const FixedRiver&, const FixedRiver&) = default;
};

enum class HexWater : std::uint8_t {
    river, ///< A river leaves it, or a dry valley if it drains too little.
    lake,  ///< Likewise, out of a lake.
    sea,
    none, ///< The map has no such hex.
};

/// What the coarse solve fixes for one hex.
struct HexFlow {
    float level = 0;         ///< Of the water where it leaves.
    float discharge = 0;     ///< Cubic metres a second that leave.
    std::uint32_t river = 0; ///< Which river leaves: see `river_name`. 0 for none.
    std::uint8_t exit = 0;   ///< The side by which it leaves.
    HexWater water = HexWater::none;

    friend bool operator==(const HexFlow&, const HexFlow&) = default;
};

/// The coarse solve. It is all that any hex is made from.
struct HexMap {
    HexSettings settings;
    HexHeights heights;
    std::vector<FixedRiver> fixed;
    std::vector<HexFlow> flows; ///< As `heights.heights`.

    [[nodiscard]] HexFlow flow(Hex hex) const;
};

/// Throws `InputError` for fixed rivers that cannot flow, naming the river, the hex and the remedy.
[[nodiscard]] HexMap solve_hexes(HexHeights heights, const HexSettings& settings, std::vector<FixedRiver> fixed,
                                 const Context& context = {});

/// Where a river passes from one hex to the next, or off the map.
struct EdgeCrossing {
    Vec2 at;
    Vec2 heading; ///< A unit vector.
    double level = 0;
    double discharge = 0;
};

/// Where a hex's water leaves it; unset for the sea, and where too little leaves to make a river.
[[nodiscard]] std::optional<EdgeCrossing> exit_of(const HexMap& map, Hex hex);
/// Of the river that leaves a hex.
[[nodiscard]] std::string river_name(const HexMap& map, Hex hex);
/// A hash of all that shapes its heights.
[[nodiscard]] std::uint64_t world_id(const HexMap& map);

/// The whole map's grid, however large. Its samples lie at multiples of the cell size.
[[nodiscard]] Grid grid_of(const HexMap& map);
/// The least window of that grid that holds a hex's samples.
[[nodiscard]] Window window_of(const HexLayout& layout, const Grid& grid, Hex hex);

/// The land with its valleys but no channels, and NoData where the map has no hex. `map` must outlive it.
/// A window costs what its own size does, whatever the map's.
[[nodiscard]] std::unique_ptr<Ground> hex_ground(const HexMap& map);

/// The rivers and lakes that come near a window of `grid_of(map)`, as `neighbourhood_of` needs them.
/// It reads no ground. A river that leaves that region and returns is listed twice, under one name.
[[nodiscard]] Solution hex_rivers(const HexMap& map, Window window, const Context& context = {});

} // namespace headwater
