#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "carve/draft.hpp"
#include "carve/profile.hpp"
#include "core/along.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "core/tiles.hpp"
#include "headwater/water.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

/// The line is probed this many times in each cell.
constexpr double probes_per_cell = 4;

struct Edit {
    int column = 0;
    int row = 0;
    float height = 0;
};

/// Adds the least edits that move the ground at a point by `change`, using only the samples that `movable` allows.
template <typename Movable>
void move_ground(const Draft& draft, Vec2 point, double change, const Movable& movable, std::vector<Edit>& edits) {
    auto samples = samples_round(draft.ground->grid().index(point));
    double leverage = 0;
    for (WeightedSample& sample : samples) {
        sample.weight = movable(draft.beyond_edge.at(sample.column, sample.row)) ? sample.weight : 0;
        leverage += square(sample.weight);
    }
    for (const auto& [column, row, weight] : samples) {
        if (weight > 0 && leverage > 0.1) {
            edits.push_back({column, row, static_cast<float>(draft.at(column, row) + change * weight / leverage)});
        }
    }
}

/// Only those near ground that was shaped, which may be a part of all.
std::vector<Place> probes_of(const Centreline& river, const Draft& draft) {
    const Grid& grid = draft.ground->grid();
    const auto& stations = river.river().stations;
    const auto& along = river.line().along();
    std::vector<Place> places;
    for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
        const double metres = along[i + 1] - along[i];
        const double reach = std::max(stations[i].width, stations[i + 1].width) / 2 + 2 * bank_reach(grid.cell());
        if (!draft.beyond_edge.touches(grid.samples_in(Box::around(river.line().points()[i], metres + reach)))) {
            continue;
        }
        const int parts = std::max(1, static_cast<int>(std::ceil(metres / (grid.cell() / probes_per_cell))));
        for (int part = 0; part < parts; ++part) {
            places.push_back({i, static_cast<double>(part) / parts});
        }
        if (i + 2 == stations.size()) {
            places.push_back({i, 1});
        }
    }
    return places;
}

/// All edits are planned on the same draft and the boldest for each sample wins, so their order is immaterial. Later
/// rounds look again only where the last one had to act.
template <typename Plan, typename Pick>
void repair(Draft& draft, std::span<const Centreline> rivers, int rounds, const Plan& plan, const Pick& pick) {
    std::vector<std::vector<Place>> places(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) { places[i] = probes_of(rivers[i], draft); });
    constexpr std::size_t batch = 4096;
    std::vector<std::pair<std::size_t, std::span<Place>>> batches;
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        for (std::size_t first = 0; first < places[i].size(); first += batch) {
            batches.emplace_back(i, std::span(places[i]).subspan(first, std::min(batch, places[i].size() - first)));
        }
    }
    for (int round = 0; round < rounds; ++round) {
        std::vector<std::vector<Edit>> edits(batches.size());
        parallel_for(batches.size(), [&](std::size_t i) {
            auto& [river, pending] = batches[i];
            std::size_t acted = 0;
            for (const Place place : pending) {
                const std::size_t before = edits[i].size();
                plan(rivers[river], place, round + 1 == rounds, edits[i]);
                pending[acted] = place;
                acted += edits[i].size() > before ? 1 : 0;
            }
            pending = pending.first(acted);
        });
        for (const auto& planned : edits) {
            for (const Edit& edit : planned) {
                float& height = draft.heights(edit.column, edit.row);
                height = pick(height, edit.height);
            }
        }
    }
}

/// The water's surface this many probes downstream.
double surface_after(const Centreline& river, Place place, double probes, double cell) {
    const auto& along = river.line().along();
    const auto& stations = river.river().stations;
    const double metres = summable_along(river.line(), place) + summable(probes * cell / probes_per_cell);
    std::size_t i = place.segment;
    while (i > 0 && metres < along[i]) {
        --i;
    }
    while (i + 2 < along.size() && metres > along[i + 1]) {
        ++i;
    }
    return mix(stations[i].surface, stations[i + 1].surface,
               std::clamp((metres - along[i]) / (along[i + 1] - along[i]), 0.0, 1.0));
}

/// Beside a waterfall the ground falls away too, and no bank could hold the water at its lip.
bool on_brink(const Centreline& river, Place place, double cell) {
    return surface_after(river, place, -2 * probes_per_cell, cell) -
               surface_after(river, place, 2 * probes_per_cell, cell) >=
           waterfall_height;
}

/// Where a cell straddles a cliff, its upper side must not make up for its lower.
void cap(std::span<Edit> edits, double height) {
    for (Edit& edit : edits) {
        edit.height = std::min(edit.height, static_cast<float>(height));
    }
}

/// The change at each sample of a tile and one more all round; NaN in the channels and their banks.
std::vector<float> changes_round(const Draft& draft, Window tile, double banks_end) {
    const auto change = [&](float beyond, float height, float old) {
        const float within = (std::isnan(height) ? old : height) - old;
        const float anywhere = std::isinf(beyond) ? 0 : within;
        return beyond >= banks_end ? anywhere : no_data;
    };
    const Window area = tile.grown(1);
    const Window inner = draft.beyond_edge.touches(tile) ? tile.clipped(draft.ground->window()) : Window{};
    std::vector<float> changes(area.size());
    for (int row = area.row; row < area.end_row(); ++row) {
        for (int column = area.column; column < area.end_column();) {
            if (!inner.contains(column, row)) {
                changes[area.slot(column, row)] = change(draft.beyond_edge.at(column, row),
                                                         draft.heights.at(column, row), draft.ground->at(column, row));
                ++column;
                continue;
            }
            const std::span beyond = row_of(draft.beyond_edge, inner, row);
            const std::span heights = row_of(draft.heights, inner, row);
            const std::span old = row_of(*draft.ground, inner, row);
            for (std::size_t k = 0; k < old.size(); ++k) {
                changes[area.slot(column, row) + k] = change(beyond[k], heights[k], old[k]);
            }
            column = inner.end_column();
        }
    }
    return changes;
}

/// The samples of a tile whose change differs from a neighbour's by enough to make a cliff.
std::vector<std::array<int, 2>> steepened(const Draft& draft, Window tile, double banks_end) {
    const Window area = tile.grown(1);
    const std::vector<float> changes = changes_round(draft, tile, banks_end);
    const auto most =
        static_cast<float>(0.9 * steepest_change * std::min(draft.ground->grid().cell_x, draft.ground->grid().cell_y));
    std::vector<std::array<int, 2>> found;
    for_each_sample(tile, [&](int column, int row) {
        const auto change = [&](int east, int south) { return changes[area.slot(column + east, row + south)]; };
        const float limit = change(0, 0) + most;
        if (change(1, 0) > limit || change(-1, 0) > limit || change(0, 1) > limit || change(0, -1) > limit) {
            found.push_back({column, row});
        }
    });
    return found;
}

constexpr std::array<std::array<int, 2>, 4> settling_steps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

/// The least height that leaves no new cliff up to a neighbour.
float settled_height(const Draft& draft, int column, int row, double banks_end) {
    const Grid& grid = draft.ground->grid();
    float least = draft.at(column, row);
    const float beyond = draft.beyond_edge.at(column, row);
    if (beyond < banks_end || std::isinf(beyond)) {
        return least;
    }
    for (const auto [across, down] : settling_steps) {
        const double old_step = std::abs(draft.ground->at(column + across, row + down) - draft.ground->at(column, row));
        const double allowed = old_step + steepest_change * (across != 0 ? grid.cell_x : grid.cell_y);
        if (draft.beyond_edge.at(column + across, row + down) >= banks_end && !std::isnan(allowed)) {
            least = std::max(least, static_cast<float>(draft.at(column + across, row + down) - allowed));
        }
    }
    return least;
}

/// Square to the line is ambiguous on a bend, and down a slope the two readings meet different ground. A closed end has
/// a bank beyond it too.
void find_ways_to_banks(const Centreline& river, Place place, std::vector<Vec2>& ways) {
    const auto& points = river.line().points();
    const Vec2 of_segment = left_of(unit(points[place.segment + 1] - points[place.segment]));
    const Vec2 left = river.left(place);
    ways = {left, left * -1, of_segment, of_segment * -1};
    if (place.segment == 0 && place.t == 0) {
        ways.push_back(left_of(left));
    } else if (place.t == 1 && river.river().mouth.into == Mouth::Into::end) {
        ways.push_back(left_of(left) * -1);
    }
}

bool is_on_land(float beyond) { return beyond >= 0 && !std::isinf(beyond); }

/// The highest point of a bank that may be raised, if all of the bank is under a level.
std::optional<Vec3> crest_under(double level, const Draft& draft, const Station& station, Vec2 outward) {
    const Grid& grid = draft.ground->grid();
    std::optional<Vec3> crest;
    for (const double share : {0.75, 1.0, 0.5, 0.25}) {
        const Vec2 point = station.at + outward * (station.width / 2 + share * bank_reach(grid.cell()));
        const double height = draft.at_local(point);
        if (!(height < level)) {
            return std::nullopt;
        }
        if ((!crest || height > crest->z) &&
            std::ranges::all_of(samples_round(grid.index(point)), [&](const WeightedSample& sample) {
                return is_on_land(draft.beyond_edge.at(sample.column, sample.row));
            })) {
            crest = lifted(point, height);
        }
    }
    return crest;
}

} // namespace

void deepen_beds(Draft& draft, std::span<const Centreline> rivers) {
    const double cell = draft.ground->grid().cell();
    const auto plan = [&](const Centreline& river, Place place, bool /*last*/, std::vector<Edit>& edits) {
        const Station station = river.station(place);
        if (station.kind == Kind::underground) {
            return;
        }
        const double surface = surface_after(river, place, 0.5, cell);
        const Vec2 left = river.left(place);
        const auto keep_under = [&](double across, double depths) {
            const Vec2 point = station.at + left * (across * station.width);
            const double excess = draft.at_local(point) - (surface - depths * station.depth);
            if (excess > 0) {
                // A pool that widens at once under a fall takes in samples that count as the bank of its narrow lip.
                const double farthest = station.kind == Kind::fall && across != 0 ? station.width / 4 : 0;
                move_ground(draft, point, -excess, [farthest](float beyond) { return beyond < farthest; }, edits);
            }
        };
        keep_under(0, 0.62);
        if (station.width > 3.9 * cell) {
            keep_under(-0.25, 0.1);
            keep_under(0.25, 0.1);
        }
    };
    repair(draft, rivers, 3, plan, [](float a, float b) { return std::min(a, b); });
}

void seal_banks(Draft& draft, std::span<const Centreline> rivers, std::optional<double> sea_level) {
    const double cell = draft.ground->grid().cell();
    const auto plan = [&](const Centreline& river, Place place, bool last, std::vector<Edit>& edits) {
        const Station station = river.station(place);
        if (!needs_banks(station, sea_level) || (station.kind == Kind::fall && on_brink(river, place, cell))) {
            return;
        }
        const double needed = surface_after(river, place, -1, cell) + 0.03;
        thread_local std::vector<Vec2> ways;
        find_ways_to_banks(river, place, ways);
        for (const Vec2 outward : ways) {
            const std::optional<Vec3> crest = crest_under(needed, draft, station, outward);
            if (crest && last) {
                for (const WeightedSample& sample : samples_round(draft.ground->grid().index(crest->plan()))) {
                    edits.push_back({sample.column, sample.row, static_cast<float>(needed)});
                }
            } else if (crest) {
                const std::size_t first = edits.size();
                move_ground(draft, crest->plan(), needed - crest->z, is_on_land, edits);
                cap(std::span(edits).subspan(first), needed + waterfall_height);
            }
        }
    };
    // A capped edit does only a part of its job, so over a steep slope the last round raises the crest's whole cell.
    repair(draft, rivers, 5, plan, [](float a, float b) { return std::max(a, b); });
}

void keep_lakes(Draft& draft, const Solution& solution) {
    const Grid& grid = draft.ground->grid();
    for (const Lake& lake : solution.lakes) {
        const auto sink = [&](int column, int row) {
            const float highest = std::max(draft.ground->at(column, row), static_cast<float>(lake.level - 0.1));
            if (draft.at(column, row) > highest && draft.beyond_edge.at(column, row) > bank_reach(grid.cell())) {
                draft.heights(column, row) = highest;
            }
        };
        for (const Window run : runs_inside(lake.outline, lake.islands, grid, draft.ground->window())) {
            for_each_tile_part(run, draft.heights.extent(), [&](Window part) {
                for_each_sample(draft.heights.touches(part) ? part : Window{}, sink);
            });
        }
        for (const Vec2 point : shore_of(lake, solution.origin, grid.cell())) {
            for_each_sample(grid.samples_in(Box::around(point, 1.5 * grid.cell())), [&](int column, int row) {
                const float old = draft.ground->at(column, row);
                const float held = std::min(old, static_cast<float>(lake.level + 0.05));
                if (old >= lake.level - 0.01 && draft.at(column, row) < held &&
                    draft.beyond_edge.at(column, row) >= 0) {
                    draft.heights(column, row) = held;
                }
            });
        }
    }
}

void settle_cliffs(Draft& draft) {
    const Grid& grid = draft.ground->grid();
    const double banks_end = bank_reach(grid.cell()) - 0.8 * grid.cell();
    const std::vector<Window> tiles = draft.heights.tiles();
    std::vector<std::vector<std::array<int, 2>>> too_low(tiles.size());
    parallel_for(tiles.size(), [&](std::size_t i) { too_low[i] = steepened(draft, tiles[i], banks_end); });
    std::vector<std::array<int, 2>> pending;
    for (const auto& found : too_low) {
        pending.insert(pending.end(), found.begin(), found.end());
    }
    // A round plans all its edits on the same draft. So their order is immaterial, and a heap spreads by one sample.
    for (int round = 1; round * grid.cell() <= settling_reach(grid.cell()); ++round) {
        std::vector<Edit> edits;
        for (const auto [column, row] : std::exchange(pending, {})) {
            if (const float least = settled_height(draft, column, row, banks_end); least > draft.at(column, row)) {
                edits.push_back({column, row, least});
            }
        }
        for (const Edit& edit : edits) {
            if (std::exchange(draft.heights(edit.column, edit.row), edit.height) != edit.height) {
                for (const auto [across, down] : settling_steps) {
                    pending.push_back({edit.column + across, edit.row + down});
                }
            }
        }
    }
}

} // namespace headwater
