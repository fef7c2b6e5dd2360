#include "water/flood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/block_distances.hpp"
#include "core/sample_mask.hpp"

namespace headwater {
namespace {

bool in_any_channel(Vec2 point, std::span<const Centreline* const> rivers, double margin) {
    return std::ranges::any_of(rivers, [&](const Centreline* other) {
        return other->line().bounds().grown(other->widest() + margin).contains(point) &&
               other->beyond_edge(other->line().nearest(point)) < margin;
    });
}

/// All that the water may reach, or may try to.
Box spread_of(const Centreline& river, const FloodRules& rules, double cell) {
    double limit = 0;
    for (const Station& station : river.river().stations) {
        limit = std::max(limit, rules.limit(station));
    }
    return river.line().bounds().grown(limit + 2 * cell);
}

std::vector<const Centreline*> others_in(const Box& box, const Centreline& river, std::span<const Centreline> all) {
    std::vector<const Centreline*> near;
    for (const Centreline& other : all) {
        if (&other.river() != &river.river() && other.line().bounds().grown(other.widest()).overlaps(box)) {
            near.push_back(&other);
        }
    }
    return near;
}

/// The nearest place on a line to each sample of a window, found a block at a time as they are asked for.
class NearestPlaces {
  public:
    NearestPlaces(const Polyline& line, const Grid& grid, Window window)
        : line_(&line), grid_(&grid), known_(window, {.distance = -1}) {}

    [[nodiscard]] Polyline::Nearest at(int column, int row) {
        if (known_.at(column, row).distance < 0) {
            constexpr int side = CorridorBlock::side;
            const Window extent = known_.extent();
            const Window block{column - (column - extent.column) % side, row - (row - extent.row) % side, side, side};
            const BlockPoints points(*grid_, block);
            const BlockNearest nearest(*line_, may_be_nearest(*line_, block_at(block, *grid_)), points);
            for_each_sample(block.clipped(extent), [&](int c, int r) { known_(c, r) = nearest[points.slot(c, r)]; });
        }
        return known_.at(column, row);
    }

  private:
    const Polyline* line_;
    const Grid* grid_;
    SparseGrid<Polyline::Nearest> known_;
};

/// Halfway to a lower arm of the same river, the water does not step down to that arm's level: it spills. This is the
/// step from one place to the next, whose `station` is given, or NaN if there is none.
double step_down(const Centreline& river, Place from, Place to, const Station& station, const FloodRules& rules) {
    if (river.line().along(to) - river.line().along(from) <= 3 * station.width) {
        return no_data;
    }
    const double step = river.station(from).surface - station.surface;
    return step > rules.greatest_step ? step : no_data;
}

FloodedSample deeper_of(const FloodedSample& a, const FloodedSample& b) { return a.depth >= b.depth ? a : b; }

bool lies_in(Run reach, Place place) {
    return place.segment + (place.t == 1 ? 1 : 0) >= reach.first && place.segment + (place.t > 0 ? 1 : 0) <= reach.last;
}

} // namespace

Flood flood_round(const Centreline& river, Run reach, const Heightmap& ground, const FloodRules& rules) {
    const Grid& grid = ground.grid();
    const double bank = bank_reach(grid.cell());
    const Box spread = spread_of(river, rules, grid.cell());
    const std::vector<const Centreline*> others = others_in(spread.grown(bank), river, rules.rivers);
    Flood flood;
    SparseGrid<std::uint8_t> seen(nearest_samples(grid, spread).grown(1).clipped(ground.window().grown(1)), 0);
    NearestPlaces places(river.line(), grid, seen.extent());
    struct Arrival {
        int column = 0;
        int row = 0;
        Place from; ///< On the river, nearest to the sample that the water comes from.
    };
    std::vector<Arrival> pending;
    const auto visit = [&](int column, int row, Place from) {
        if (seen.extent().contains(column, row) && std::exchange(seen(column, row), 1) == 0) {
            pending.push_back({column, row, from});
        }
    };
    const auto escape = [&](const FloodedSample& sample) {
        flood.escape = deeper_of(flood.escape.value_or(sample), sample);
        if (rules.ends_at_escape) {
            pending.clear();
        }
    };
    for (std::size_t i = reach.first; i <= reach.last; ++i) {
        const Vec2 index = grid.index(grid.local_bounds().clamp(river.line().points()[i]));
        visit(static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y)),
              river.line().place_at(river.line().along()[i]));
    }
    while (!pending.empty()) {
        const auto [column, row, from] = pending.back();
        pending.pop_back();
        const Vec2 point = grid.local(column, row);
        const auto nearest = places.at(column, row);
        const Station station = river.station(nearest.place);
        const double beyond = nearest.distance - station.width / 2;
        const bool own = lies_in(reach, nearest.place) && station.kind != Kind::underground;
        FloodedSample sample{column, row, nearest, station.surface - ground.at(column, row)};
        if (const double depth = step_down(river, from, nearest.place, station, rules) + sample.depth;
            depth > rules.shallowest) {
            sample.depth = depth;
            escape(sample);
            continue;
        }
        const bool off_map = std::isnan(sample.depth);
        const bool dry = sample.depth <= rules.shallowest && (!own || beyond >= 0);
        if (dry || (beyond < bank && (!own || off_map)) || in_any_channel(point, others, bank)) {
            continue;
        }
        if (off_map || nearest.distance > rules.limit(station)) {
            sample.depth = off_map ? rules.shallowest : sample.depth;
            escape(sample);
            continue;
        }
        flood.samples.push_back(sample);
        visit(column - 1, row, nearest.place);
        visit(column + 1, row, nearest.place);
        visit(column, row - 1, nearest.place);
        visit(column, row + 1, nearest.place);
    }
    return flood;
}

std::vector<Run> reaches_of(const River& river, Kind kind) {
    return runs_where(river.stations.size(), [&](std::size_t i) { return river.stations[i].kind == kind; });
}

} // namespace headwater
