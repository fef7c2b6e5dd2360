#include "flood/rising.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/bilinear.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"

namespace headwater {
namespace {

/// The reference level is found for a square of this many samples at a time, when the water first reaches it.
constexpr int survey_side = 32;
/// Away from the water it is smooth, so it is read at every so many samples.
constexpr int survey_step = 4;
// In cells from the water: each sample has its own reading out to the first, and none from the second.
constexpr double own_reading_within = 3;
constexpr double own_reading_until = 6;
/// Metres. Dry ground that lies under the water's level beside it floods at this rise, since at 0 it is dry.
constexpr float least_rise = 0.001F;
/// Metres of rise by which a tile may run ahead of the others.
constexpr float tile_lead = 1;
constexpr int flood_tile = SparseHeights::tile_size;

/// The lowest rise at which water that has reached a sample stands over it; infinite or NaN if none does.
float rise_to_cover(const FirstFlood& map, int column, int row, double ground) {
    if (depth_under(map, column, row, ground, least_rise) > 0) {
        return least_rise;
    }
    auto rise = static_cast<float>((ground - map.reference.at(column, row)) / map.share.at(column, row));
    while (rise <= map.greatest + 1 && depth_under(map, column, row, ground, rise) <= 0) {
        rise = std::nextafter(rise, std::numeric_limits<float>::infinity());
    }
    return rise;
}

} // namespace

Rising::Rising(const World& world, double greatest, const Context& context)
    : world_(&world), context_(&context), map_(own_water(world, context)) {
    map_.greatest = greatest;
    const Grid& grid = world.ground.grid();
    tiles_ = {0, 0, grid.columns / flood_tile + 1, grid.rows / flood_tile + 1};
    waiting_.resize(tiles_.size());
    std::vector<Gauge> gauges = gauges_of(world, map_, context);
    SparseGrid<std::uint8_t> banks(grid.whole(), 0);
    for (const Gauge& gauge : gauges) {
        if (gauge.share > 0) {
            const Vec2 index = grid.index(gauge.at);
            const Front front{0, static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y))};
            wait(front);
            banks.reserve({front.column, front.row, 1, 1});
        }
    }
    if (lowest_.empty()) {
        return;
    }
    gauges_ = std::make_unique<Gauges>(std::move(gauges), grid.cell());
    runoff_ = std::make_unique<Runoff>(world.ground, map_, context);
    // Every flood needs the land beside the water, and here all threads can share the work.
    const std::vector<Window> tiles = banks.tiles();
    parallel_for(tiles.size(), context, "Levelling the banks", [&](std::size_t i) { survey(tiles[i]); });
}

Gauges::Reading Rising::reading_at(int column, int row) const {
    const Grid& grid = world_->ground.grid();
    const int c = std::min(column, grid.columns - 1);
    const int r = std::min(row, grid.rows - 1);
    const double height = map_.rise.at(c, r) == 0 ? map_.reference.at(c, r) : runoff_->rest(c, r);
    return gauges_->read(lifted(grid.local(column, row), height));
}

void Rising::survey(Window square) {
    const Window nodes{0, 0, (square.columns - 1) / survey_step + 2, (square.rows - 1) / survey_step + 2};
    std::vector<Gauges::Reading> readings(nodes.size());
    for_each_sample(nodes, [&](int across, int down) {
        readings[nodes.slot(across, down)] =
            reading_at(square.column + across * survey_step, square.row + down * survey_step);
    });
    const double cell = world_->ground.grid().cell();
    for_each_sample(square, [&](int column, int row) {
        if (map_.rise.at(column, row) == 0 || std::isnan(world_->ground.at(column, row))) {
            return;
        }
        const Vec2 index = Vec2{1.0 * (column - square.column), 1.0 * (row - square.row)} / survey_step;
        Gauges::Reading reading;
        for (const auto [across, down, weight] : samples_round(index)) {
            const Gauges::Reading& node = readings[nodes.slot(across, down)];
            reading = {reading.level + weight * node.level, reading.share + weight * node.share,
                       reading.distance + weight * node.distance};
        }
        if (const double own = smoothstep(own_reading_until, own_reading_within, reading.distance / cell); own > 0) {
            const Gauges::Reading exact = reading_at(column, row);
            reading = {mix(reading.level, exact.level, own), mix(reading.share, exact.share, own)};
        }
        map_.reference(column, row) = static_cast<float>(std::min(reading.level, runoff_->ceiling(column, row)));
        map_.share(column, row) = static_cast<float>(reading.share);
    });
}

void Rising::spill_from(Front front) {
    for (const auto [east, south] : flood_steps) {
        const int column = front.column + east;
        const int row = front.row + south;
        const float ground = world_->ground.at(column, row);
        const float known = map_.rise.at(column, row);
        if (std::isnan(ground) || known <= front.rise) {
            continue;
        }
        if (std::isnan(map_.reference.at(column, row))) {
            survey(Window{column - column % survey_side, row - row % survey_side, survey_side, survey_side}.clipped(
                map_.rise.extent()));
        }
        const Front next{std::max(rise_to_cover(map_, column, row, ground), front.rise), column, row};
        if (std::isnan(next.rise) || next.rise > static_cast<float>(map_.greatest) || next.rise >= known) {
            continue;
        }
        map_.rise(column, row) = next.rise;
        if (&tile_of(next) != &tile_of(front)) {
            wait(next);
        } else if (next.rise > front.rise) {
            tile_of(next).push(next);
        } else {
            running_.push_back(next);
        }
    }
}

Rising::Fronts& Rising::tile_of(Front front) {
    return waiting_[tiles_.slot(front.column / flood_tile, front.row / flood_tile)];
}

void Rising::wait(Front front) {
    Fronts& tile = tile_of(front);
    if (tile.empty() || tile.top() > front) {
        lowest_.push(front);
    }
    tile.push(front);
}

void Rising::run_tile(Front lowest) {
    Fronts& tile = tile_of(lowest);
    if (tile.empty() || tile.top() > lowest) {
        return;
    }
    context_->progress("Flooding", lowest.rise / std::max<double>(map_.greatest, least_rise));
    while (!tile.empty() && tile.top().rise <= lowest.rise + tile_lead) {
        running_.push_back(tile.top());
        tile.pop();
        while (!running_.empty()) {
            const Front front = running_.back();
            running_.pop_back();
            if (map_.rise.at(front.column, front.row) == front.rise) {
                spill_from(front);
            }
        }
    }
    if (!tile.empty()) {
        lowest_.push(tile.top());
    }
}

void Rising::raise_to(double rise) {
    while (!lowest_.empty() && lowest_.top().rise <= static_cast<float>(rise)) {
        const Front lowest = lowest_.top();
        lowest_.pop();
        run_tile(lowest);
    }
}

FirstFlood first_flood(const World& world, double greatest, const Context& context) {
    if (std::isnan(greatest) || greatest < 0 || greatest > highest_rise_allowed) {
        throw InputError(
            fmt::format("a rise of {} m cannot be mapped: give 0 to {} m", greatest, highest_rise_allowed));
    }
    Rising rising(world, greatest, context);
    rising.raise_to(greatest);
    return std::move(rising).map();
}

void require_mapped(double rise, double greatest) {
    if (std::isnan(rise) || rise < 0 || rise > greatest) {
        throw InputError(fmt::format("a rise of {} m is not in the first-flood map: give 0 to {} m, or a greater map",
                                     rise, greatest));
    }
}

FloodDepths flood_by_rise(const World& world, const FirstFlood& first, double rise) {
    require_mapped(rise, first.greatest);
    FloodDepths depths(world.ground.grid().whole(), 0);
    const std::vector<Window> tiles = first.rise.tiles();
    parallel_for(tiles.size(), [&, metres = static_cast<float>(rise)](std::size_t i) {
        for_each_sample(tiles[i], [&](int column, int row) {
            if (first.rise.at(column, row) <= metres) {
                depths(column, row) =
                    static_cast<float>(depth_under(first, column, row, world.ground.at(column, row), metres));
            }
        });
    });
    for (const Window tile : first.standing.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (const float depth = first.standing.at(column, row) - world.ground.at(column, row);
                depth > depths.at(column, row)) {
                depths(column, row) = depth;
            }
        });
    }
    return depths;
}

} // namespace headwater
