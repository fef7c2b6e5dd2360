#include "headwater/hex_map.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "core/hashed_memo.hpp"
#include "hexes/lattice.hpp"
#include "hexes/routes.hpp"

namespace headwater {

float HexHeights::at(Hex hex) const {
    return range.contains(hex.q, hex.r) ? heights[range.slot(hex.q, hex.r)] : no_data;
}

bool HexHeights::has(Hex hex) const { return !std::isnan(at(hex)); }

HexFlow HexMap::flow(Hex hex) const {
    return heights.range.contains(hex.q, hex.r) ? flows[slot_of(heights, hex)] : HexFlow();
}

std::optional<EdgeCrossing> exit_of(const HexMap& map, Hex hex) {
    return map.flow(hex).river != 0 ? std::optional(HexLattice(map).gate(hex).crossing) : std::nullopt;
}

std::string river_name(const HexMap& map, Hex hex) {
    const std::size_t number = map.flow(hex).river;
    if (number <= map.fixed.size()) {
        return number == 0 ? "" : map.fixed[number - 1].name;
    }
    const Window range = map.heights.range;
    const auto slot = static_cast<int>(number - map.fixed.size() - 1);
    const Hex source{range.column + slot % range.columns, range.row + slot / range.columns};
    // A lake parts a fixed river in two.
    const auto parted = std::ranges::find_if(map.fixed, [&](const FixedRiver& river) {
        return std::find(river.hexes.begin(), river.hexes.end() - 1, source) != river.hexes.end() - 1;
    });
    return fmt::format("{}_{}_{}", parted != map.fixed.end() ? parted->name : "river", source.q, source.r);
}

std::uint64_t world_id(const HexMap& map) {
    const HexSettings& s = map.settings;
    const Window range = map.heights.range;
    std::uint64_t id =
        folded(s.seed, {s.layout.width, s.layout.flat_top ? 1.0 : 0.0, s.cell_size, s.exponent, s.roughness,
                        s.sea_level.value_or(no_data), s.min_catchment, s.rainfall, s.runoff, s.exaggeration,
                        s.lake_depth, static_cast<double>(s.carve.style), s.carve.bank_slope, s.carve.blend_slope,
                        s.carve.freeboard.value_or(-1), s.carve.berm.value_or(-1), 1.0 * range.column, 1.0 * range.row,
                        1.0 * range.columns});
    for (const FixedRiver& river : map.fixed) {
        id = XXH3_64bits_withSeed(river.hexes.data(), std::span(river.hexes).size_bytes(),
                                  folded(id, {river.discharge}));
    }
    id = XXH3_64bits_withSeed(map.heights.heights.data(), std::span(map.heights.heights).size_bytes(), id);
    return std::max<std::uint64_t>(id, 1);
}

Grid grid_of(const HexMap& map) {
    const HexLayout& layout = map.settings.layout;
    Box centres;
    for_each_hex(map.heights, [&](Hex hex) { centres.include(layout.centre(hex)); });
    Box box;
    for (const Vec2 corner : layout.corners({})) {
        box.include(centres.low + corner);
        box.include(centres.high + corner);
    }
    const double cell = map.settings.cell_size;
    const Vec2 low{std::floor(box.low.x / cell), std::floor(box.low.y / cell)};
    const Vec2 high{std::ceil(box.high.x / cell), std::ceil(box.high.y / cell)};
    return {.columns = static_cast<int>(high.x - low.x) + 1,
            .rows = static_cast<int>(high.y - low.y) + 1,
            .west = (low.x - 0.5) * cell,
            .north = (high.y + 0.5) * cell,
            .cell_x = cell,
            .cell_y = cell};
}

Window window_of(const HexLayout& layout, const Grid& grid, Hex hex) {
    Box box;
    for (const Vec2 corner : layout.corners(hex)) {
        box.include(corner - grid.origin());
    }
    return grid.samples_in(box.grown(grid.cell() / 1000));
}

} // namespace headwater
