#include "water/maps.hpp"

#include <algorithm>
#include <cmath>

#include "carve/sections.hpp"
#include "core/block_distances.hpp"
#include "core/corridors.hpp"
#include "core/extent.hpp"
#include "core/hydraulics.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/world.hpp"
#include "water/channels.hpp"

namespace headwater {
namespace {

constexpr std::string_view stage = "Mapping the water";

/// Calls `visit(column, row)` for each sample of the tiles, a tile to a thread.
template <typename Visit>
void in_parallel(const std::vector<Window>& tiles, const Context& context, const Visit& visit) {
    parallel_for(tiles.size(), context, stage, [&](std::size_t i) { for_each_sample(tiles[i], visit); });
}

void mark_water(WaterMaps& maps, const Heightmap& ground, const Context& context) {
    const std::vector<Window> tiles = maps.level.tiles();
    parallel_for(tiles.size(), context, stage, [&](std::size_t i) {
        const Window part = tiles[i].clipped(ground.window());
        for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
            std::ranges::transform(row_of(ground, part, row), row_of(maps.level, part, row),
                                   row_in(maps.water, part, row).begin(),
                                   [](float height, float level) { return height < level ? full_mask : 0; });
        }
    });
}

/// Dry samples that have a level, beside a wet one.
void mark_shores(WaterMaps& maps, const Heightmap& ground, Window tile) {
    const Window part = tile.clipped(ground.window());
    const Window round = part.grown(1);
    const std::vector<std::uint8_t> water = values_in(maps.water, round);
    const auto wet = [&](int column, int row) { return water[round.slot(column, row)]; };
    for_each_sample(part, [&](int column, int row) {
        if ((wet(column - 1, row) | wet(column + 1, row) | wet(column, row - 1) | wet(column, row + 1)) >
                wet(column, row) &&
            ground.at(column, row) >= maps.level.at(column, row)) {
            maps.bank(column, row) = full_mask;
        }
    });
}

void mark_flow(WaterMaps& maps, const Grid& grid, Window window, std::span<const Centreline> rivers) {
    std::vector<double> reach(rivers.size());
    std::ranges::transform(rivers, reach.begin(),
                           [](const Centreline& river) { return flow_reach * river.widest() / 2; });
    for_each_block_beside(rivers, reach, grid, window, [&](const CorridorBlock& block) {
        const BlockPoints points(grid, block.window);
        BlockOf<FlowSum> sums;
        for (const auto& cover : block.covers) {
            const BlockNearest nearest(rivers[cover.river].line(), cover.segments, points);
            for (std::size_t slot = 0; slot < sums.size(); ++slot) {
                if (nearest.distance[slot] < reach[cover.river]) {
                    sums[slot].add(rivers[cover.river], nearest[slot]);
                }
            }
        }
        for_each_sample(block.window, [&](int column, int row) {
            const Vec2 flow = sums[points.slot(column, row)].flow();
            if (flow != Vec2{} && !std::isnan(maps.level.at(column, row))) {
                maps.flow(column, row) = {static_cast<float>(flow.x), static_cast<float>(flow.y)};
            }
        });
    });
}

/// The farthest from its line that a river's bank ends.
double widest_bank(const River& river, double cell) {
    double widest = 0;
    for (const Station& station : river.stations) {
        widest = std::max(widest, station.width / 2 + middle_of_berm(station, river.carve, cell));
    }
    return widest;
}

void mark_channel(WaterMaps& maps, const Heightmap& ground, const Centreline& river, const Polyline::Nearest& nearest,
                  int column, int row) {
    const Station station = river.station(nearest.place);
    if (station.kind == Kind::underground || station.kind == Kind::lake || std::isnan(ground.at(column, row))) {
        return;
    }
    const double beyond = nearest.distance - station.width / 2;
    if (beyond <= 0) {
        maps.bed(column, row) = full_mask;
    } else if (beyond <= middle_of_berm(station, river.river().carve, ground.grid().cell())) {
        maps.bank(column, row) = full_mask;
    }
}

void mark_beds_and_banks(WaterMaps& maps, const Heightmap& ground, Window wanted, std::span<const Centreline> rivers,
                         const Context& context) {
    const Grid& grid = ground.grid();
    std::vector<double> reach;
    reach.reserve(rivers.size());
    for (const Centreline& river : rivers) {
        reach.push_back(widest_bank(river.river(), grid.cell()));
    }
    for_each_block_beside(rivers, reach, grid, wanted, [&](const CorridorBlock& block) {
        const BlockPoints points(grid, block.window);
        for (const auto& cover : block.covers) {
            const BlockNearest nearest(rivers[cover.river].line(), cover.segments, points);
            for_each_sample(block.window, [&](int column, int row) {
                if (const auto own = nearest[points.slot(column, row)]; own.distance <= reach[cover.river]) {
                    mark_channel(maps, ground, rivers[cover.river], own, column, row);
                }
            });
        }
    });
    const std::vector<Window> tiles = maps.level.tiles();
    parallel_for(tiles.size(), context, stage, [&](std::size_t i) { mark_shores(maps, ground, tiles[i]); });
    in_parallel(maps.bank.tiles(), context, [&](int column, int row) {
        if (maps.bank.at(column, row) > 0 && (maps.water.at(column, row) > 0 || maps.bed.at(column, row) > 0)) {
            maps.bank(column, row) = 0;
        }
    });
}

std::uint8_t shade_of(double share) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(share, 0.0, 1.0) * full_mask));
}

void mark_foam(WaterMaps& maps, const Grid& grid, const Vertex& a, const Vertex& b, const Vertex& c) {
    const double area = cross(b.at.plan() - a.at.plan(), c.at.plan() - a.at.plan());
    if (area <= 0 || std::max({a.foam, b.foam, c.foam}) <= 0) {
        return;
    }
    Box box;
    for (const Vertex* corner : {&a, &b, &c}) {
        box.include(corner->at.plan());
    }
    for_each_sample(grid.samples_in(box), [&](int column, int row) {
        const Vec2 point = grid.local(column, row);
        const auto share = [&](const Vertex& from, const Vertex& to) {
            return cross(from.at.plan() - point, to.at.plan() - point) / area;
        };
        const std::array shares{share(b, c), share(c, a), share(a, b)};
        if (std::ranges::min(shares) >= 0 && maps.water.at(column, row) > 0) {
            std::uint8_t& foam = maps.foam(column, row);
            foam = std::max(foam, shade_of(shares[0] * a.foam + shares[1] * b.foam + shares[2] * c.foam));
        }
    });
}

/// A patch smaller than a cell is spread over one and thinned to match, so that it cannot fall between samples.
void mark_foam(WaterMaps& maps, const Grid& grid, const Patch& patch) {
    const Vec2 centre = patch.at.plan() - grid.origin();
    const double radius = std::max(patch.radius, grid.cell());
    const double strength = patch.opacity * square(patch.radius / radius);
    for_each_sample(grid.samples_in(Box::around(centre, radius)), [&](int column, int row) {
        const double cover = strength * (1 - square(distance(grid.local(column, row), centre) / radius));
        if (cover > 0 && maps.water.at(column, row) > 0) {
            std::uint8_t& foam = maps.foam(column, row);
            foam = shade_of(mix(static_cast<double>(foam) / full_mask, 1.0, cover));
        }
    });
}

} // namespace

WaterMaps water_maps(const Heightmap& ground, const Solution& solution, const Water& water, const Context& context) {
    return water_maps(ground, solution, water, ground.window(), context);
}

WaterMaps water_maps(const Heightmap& ground, const Solution& solution, const Water& water, Window wanted,
                     const Context& context) {
    context.progress(stage, 0);
    wanted = wanted.clipped(ground.window());
    const Grid& grid = ground.grid();
    const std::vector<Centreline> rivers = centrelines_of(solution);
    const Mask empty(tiled_extent(ground), 0);
    WaterMaps maps{.level = water_levels(ground, solution),
                   .flow = {empty.extent(), {}},
                   .water = empty,
                   .bed = empty,
                   .bank = empty,
                   .foam = empty,
                   .corridor = corridor_mask(rivers, grid, wanted),
                   .hole = empty};
    for (const Window tile : maps.corridor.tiles()) {
        for (int row = tile.row; row < tile.end_row(); ++row) {
            std::ranges::for_each(row_in(maps.corridor, tile, row), [](std::uint8_t& mark) { mark *= full_mask; });
        }
    }
    mark_water(maps, ground, context);
    mark_flow(maps, grid, wanted, rivers);
    mark_beds_and_banks(maps, ground, wanted, rivers, context);
    const std::vector<Vertex>& vertices = water.surface.vertices;
    for (const auto [a, b, c] : water.surface.triangles) {
        mark_foam(maps, grid, vertices[a], vertices[b], vertices[c]);
    }
    for (const Patch& patch : water.patches) {
        mark_foam(maps, grid, patch);
    }
    for (const Culvert& culvert : water.culverts) {
        for (const auto [column, row] : culvert.hole) {
            if (ground.window().contains(column, row)) {
                maps.hole(column, row) = full_mask;
            }
        }
    }
    return maps;
}

} // namespace headwater
