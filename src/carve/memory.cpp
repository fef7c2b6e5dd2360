#include "carve/memory.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "carve/zones.hpp"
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
    const std::uint64_t style = with(0, std::array{static_cast<double>(settings.style), settings.blend_slope,
                                                   static_cast<double>(river.river().mouth.into)});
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

CarveMemory::Tiles CarveMemory::stale_tiles(const Solution& solution, const Grid& grid) const {
    TileKeys differing;
    std::ranges::set_symmetric_difference(keys_, new_keys_, std::inserter(differing, differing.end()));
    Tiles stale;
    for (const auto& [corner, key] : differing) {
        stale.insert(corner);
    }
    const auto add = [&](const Ring& ring) {
        const Window window = grid.samples_in(box_of(ring, solution.origin).grown(2 * grid.cell()));
        for_each_tile_part(whole_squares(window, tile_side), grid.whole(),
                           [&](Window tile) { stale.emplace(tile.row, tile.column); });
    };
    const auto add_others = [&](const std::vector<Lake>& lakes, const std::vector<Lake>& others) {
        for (const Lake& lake : lakes) {
            if (std::ranges::find(others, lake) == others.end()) {
                add(lake.outline);
            }
        }
    };
    add_others(lakes_, solution.lakes);
    add_others(solution.lakes, lakes_);
    // A road's earthworks feel rivers from afar, and are small.
    for (const std::vector<Grading>* gradings : {&gradings_, &solution.gradings}) {
        std::ranges::for_each(*gradings, add, &Grading::footprint);
    }
    return stale;
}

std::vector<CorridorTile> CarveMemory::begin(std::vector<CorridorTile> tiles, TileKeys now, const Solution& solution,
                                             Draft& draft) {
    new_keys_ = std::move(now);
    const Grid& grid = draft.ground->grid();
    const auto steps =
        static_cast<int>(std::ceil(mending_reach(grid.cell()) / (tile_side * std::min(grid.cell_x, grid.cell_y))));
    const auto grown = [&](const Tiles& some) {
        Tiles all;
        for (const auto& [row, column] : some) {
            for_each_sample(Window{0, 0, 1, 1}.grown(steps), [&, row = row, column = column](int across, int down) {
                all.emplace(row + down * tile_side, column + across * tile_side);
            });
        }
        return all;
    };
    mended_ = grown(stale_tiles(solution, grid));
    const Tiles read = grown(mended_);
    std::erase_if(tiles, [&](const CorridorTile& tile) {
        const std::pair corner(tile.window.row, tile.window.column);
        const auto known = keys_.find(corner);
        if (!shaped_ || known == keys_.end() || known->second != new_keys_.at(corner)) {
            return false;
        }
        if (!changes_ || read.contains(corner)) {
            draft.heights.copy_tile(shaped_->heights, tile.window.column, tile.window.row);
            draft.beyond_edge.copy_tile(shaped_->beyond_edge, tile.window.column, tile.window.row);
        }
        return true;
    });
    return tiles;
}

void CarveMemory::keep(std::span<const CorridorTile> shaped, const Draft& from) {
    Draft& kept = shaped_ ? *shaped_ : shaped_.emplace(*from.ground);
    for (const CorridorTile& tile : shaped) {
        keys_[{tile.window.row, tile.window.column}] = 0; // Stale, if the carve stops before it is complete.
        kept.heights.copy_tile(from.heights, tile.window.column, tile.window.row);
        kept.beyond_edge.copy_tile(from.beyond_edge, tile.window.column, tile.window.row);
    }
    sections.forget_unasked();
}

void CarveMemory::complete(SparseHeights& changes, const Solution& solution) {
    keys_.clear();
    if (std::optional<SparseHeights> all = std::exchange(changes_, std::nullopt)) {
        for (const auto& [row, column] : mended_) {
            if (all->extent().contains(column, row)) {
                all->copy_tile(changes, column, row);
            }
        }
        changes = std::move(*all);
    }
    changes_ = changes;
    lakes_ = solution.lakes;
    gradings_ = solution.gradings;
    keys_ = std::move(new_keys_);
}

} // namespace headwater
