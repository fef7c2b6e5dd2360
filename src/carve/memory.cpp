#include "carve/memory.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"

namespace headwater {
namespace {

template <typename Plain> std::uint64_t with(std::uint64_t key, const Plain& value) {
    return XXH3_64bits_withSeed(&value, sizeof(value), key);
}

/// None of these depends on how far a station is from the source.
std::vector<std::uint64_t> station_keys(const Centreline& river, std::span<const Section> sections,
                                        const Ledges& ledges) {
    const CarveSettings& settings = river.river().carve;
    const std::uint64_t style = with(0, std::array{static_cast<double>(settings.style), settings.blend_slope});
    std::vector<std::uint64_t> keys(sections.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const Station& station = river.river().stations[i];
        const Vec2 heading = heading_at(river.line().points(), i);
        keys[i] =
            with(with(style, sections[i]), std::array{station.at.x, station.at.y, station.surface, station.corridor,
                                                      static_cast<double>(station.kind), heading.x, heading.y});
    }
    for (const Ledge& ledge : ledges.all()) {
        std::uint64_t& key = keys[ledge.stations.first];
        for (const Ledge::Knot knot : ledge.knots) {
            key = with(key, std::array{knot.across, knot.shift, ledge.sheer ? ledge.drop : 0});
        }
    }
    return keys;
}

} // namespace

TileKeys tile_keys(std::span<const Centreline> rivers, std::span<const std::vector<Section>> sections,
                   std::span<const Ledges> ledges, const KeptGround& kept, std::span<const CorridorTile> tiles,
                   const Grid& grid) {
    std::vector<std::vector<std::uint64_t>> stations(rivers.size());
    std::vector<double> steps(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) {
        stations[i] = station_keys(rivers[i], sections[i], ledges[i]);
        steps[i] = std::ranges::max(sections[i], {}, [](const Section& section) { return section[0].step; })[0].step;
    });
    std::vector<std::uint64_t> keys(tiles.size());
    parallel_for(tiles.size(), [&](std::size_t t) {
        const Window tile = tiles[t].window;
        const Vec2 corner = grid.local(tile.column, tile.row);
        const Vec2 centre = mix(corner, grid.local(tile.end_column() - 1, tile.end_row() - 1), 0.5);
        const double radius = distance(corner, centre) + grid.cell();
        double widest = 0;
        for (const std::size_t i : tiles[t].rivers) {
            double corridor = 0;
            for (const std::size_t segment : rivers[i].covering(centre, radius)) {
                const auto& all = rivers[i].river().stations;
                corridor = std::max({corridor, all[segment].corridor, all[segment + 1].corridor});
            }
            widest = std::max(widest, corridor);
            const double reach = radius + shaping_reach(corridor, steps[i], grid.cell());
            for (const std::size_t segment :
                 corridor > 0 ? rivers[i].line().segments_within(centre, reach) : std::vector<std::size_t>()) {
                keys[t] = with(keys[t], std::array{stations[i][segment], stations[i][segment + 1]});
            }
        }
        const KeptGround::Nearby nearby = kept.around(centre, radius, widest);
        keys[t] = with(keys[t], kept.holds(centre));
        for (const KeptGround::Edge* edge : nearby.edges()) {
            keys[t] = with(keys[t], std::array{edge->from.x, edge->from.y, edge->to.x, edge->to.y, edge->radius});
        }
    });
    TileKeys found;
    for (std::size_t t = 0; t < tiles.size(); ++t) {
        found.emplace(std::pair(tiles[t].window.row, tiles[t].window.column), keys[t]);
    }
    return found;
}

bool CarveMemory::restore(Window tile, const TileKeys& now, Draft& into) const {
    const auto before = keys.find({tile.row, tile.column});
    if (!draft || before == keys.end() || before->second != now.at(before->first)) {
        return false;
    }
    into.heights.copy_tile(draft->heights, tile.column, tile.row);
    into.beyond_edge.copy_tile(draft->beyond_edge, tile.column, tile.row);
    return true;
}

void CarveMemory::keep(TileKeys now, std::span<const CorridorTile> shaped, const Draft& from) {
    keys.clear();
    Draft& kept = draft ? *draft : draft.emplace(*from.ground);
    for (const CorridorTile& tile : shaped) {
        kept.heights.copy_tile(from.heights, tile.window.column, tile.window.row);
        kept.beyond_edge.copy_tile(from.beyond_edge, tile.window.column, tile.window.row);
    }
    keys = std::move(now);
    sections.forget_unasked();
}

} // namespace headwater
