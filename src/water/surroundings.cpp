#include "water/surroundings.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/extent.hpp"
#include "core/hashed_memo.hpp"
#include "core/parallel.hpp"

namespace headwater {
namespace {

Window tiles_of(Window samples) {
    const Window whole = whole_squares(samples, tile_side);
    return {whole.column / tile_side, whole.row / tile_side, whole.columns / tile_side, whole.rows / tile_side};
}

/// Of what gives a river its rank and its UVs.
std::uint64_t identity_of(const River& river) {
    std::uint64_t hash = folded(static_cast<std::uint64_t>(river.mouth.into),
                                {river.stations.front().surface, river.run_before, river.fall_before});
    for (const std::string* name : {&river.name, &river.mouth.name, &river.parent}) {
        hash = XXH3_64bits_withSeed(name->data(), name->size(), hash);
    }
    return hash;
}

std::uint64_t station_hash(const Centreline& river, std::size_t i) {
    const Station& station = river.river().stations[i];
    const Vec2 at = river.line().points()[i];
    const std::vector<double>& runs = river.river().texture_runs;
    return folded(runs.empty() ? 0 : folded(0, {runs[i]}),
                  {at.x, at.y, station.surface, station.width, station.depth, station.velocity, station.discharge,
                   static_cast<double>(station.kind), river.heading(i).x, river.heading(i).y, river.line().along()[i]});
}

} // namespace

Surroundings::Surroundings(const Scene& scene, const TileHashes& carved)
    : scene_(&scene),
      everywhere_(folded(scene.solution->seed, {scene.solution->sea_level.value_or(std::numeric_limits<double>::max()),
                                                scene.settings.sea ? 1.0 : 0.0})),
      layout_(tiles_of(scene.ground->window())), tiles_(layout_.size()) {
    for (const auto& [corner, hash] : carved) {
        tiles_[layout_.slot(corner.second / tile_side, corner.first / tile_side)].land = hash;
    }
    std::vector<std::uint64_t> rivers(scene.rivers.size());
    identities_.resize(rivers.size());
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        identities_[i] = identity_of(scene.rivers[i].river());
        while (!numbers_.emplace(identities_[i], i).second) {
            ++identities_[i]; // Two rivers share a name.
        }
        rivers[i] = add_river(i);
    }
    const std::vector<Window> wet = scene.still.tiles();
    parallel_for(wet.size(), [&](std::size_t i) { add_still_water(wet[i], rivers); });
}

Window Surroundings::tiles_under(const Box& box) const {
    const Grid& grid = scene_->ground->grid();
    const auto tile = [](double index, int first, int end) {
        return static_cast<int>(std::clamp<double>(index / tile_side, first, end - 1));
    };
    const Vec2 first = grid.index({box.low.x, box.high.y});
    const Vec2 last = grid.index({box.high.x, box.low.y});
    const int column = tile(first.x, layout_.column, layout_.end_column());
    const int row = tile(first.y, layout_.row, layout_.end_row());
    return {column, row, tile(last.x, layout_.column, layout_.end_column()) - column + 1,
            tile(last.y, layout_.row, layout_.end_row()) - row + 1};
}

std::uint64_t Surroundings::add_river(std::size_t river) {
    const Centreline& line = scene_->rivers[river];
    const auto& points = line.line().points();
    const double length = line.line().length();
    std::uint64_t whole = 0;
    std::uint64_t previous = station_hash(line, 0);
    for (std::size_t i = 1; i < points.size(); ++i) {
        const std::uint64_t next = station_hash(line, i);
        // The flow fades towards the mouth.
        const bool near_mouth = length - line.line().along()[i] < 2 * line.widest();
        const std::uint64_t segment = folded(folded(std::exchange(previous, next), next), {near_mouth ? length : 0});
        whole = folded(whole, segment);
        Box box{points[i], points[i]};
        box.include(points[i - 1]);
        for_each_sample(tiles_under(box.grown(0.6 * line.widest())), [&](int column, int row) {
            auto& rivers = tiles_[layout_.slot(column, row)].rivers;
            if (rivers.empty() || rivers.back().first != river) {
                rivers.emplace_back(river, 0);
            }
            rivers.back().second = folded(rivers.back().second, segment);
        });
    }
    return whole;
}

void Surroundings::add_still_water(Window samples, std::span<const std::uint64_t> rivers) {
    Tile& tile = tiles_[layout_.slot(samples.column / tile_side, samples.row / tile_side)];
    const StillWater& still = scene_->still;
    StillWater::Body last = StillWater::dry;
    for_each_sample(samples, [&](int column, int row) {
        const StillWater::Body body = still.at(column, row);
        if (std::exchange(last, body) == body) {
            return;
        }
        tile.land = folded(tile.land, samples.slot(column, row));
        if (const auto river = still.river_of(body)) {
            // A broad takes its level from the nearest part of its river, however far off.
            tile.land = folded(tile.land, identities_[*river]);
            if (const std::pair entry(*river, rivers[*river]); std::ranges::count(tile.rivers, entry) == 0) {
                tile.rivers.push_back(entry);
            }
        } else if (body != StillWater::dry) {
            tile.land = folded(tile.land, {still.level(body, {})});
        }
    });
}

std::uint64_t Surroundings::hash(const Box& box) const {
    std::uint64_t sum = everywhere_;
    std::map<std::size_t, std::uint64_t> rivers;
    for_each_sample(tiles_under(box.grown(2 * bank_reach(scene_->cell) + scene_->cell)), [&](int column, int row) {
        const Tile& tile = tiles_[layout_.slot(column, row)];
        sum = folded(sum, tile.land);
        for (const auto& [river, part] : tile.rivers) {
            rivers[river] = folded(rivers[river], part);
        }
    });
    for (const auto& [river, parts] : rivers) {
        sum = folded(folded(sum, identities_[river]), parts);
    }
    return sum;
}

} // namespace headwater
