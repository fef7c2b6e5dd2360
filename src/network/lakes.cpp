#include "network/lakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/centreline.hpp"
#include "core/parallel.hpp"
#include "core/tile_layout.hpp"
#include "network/memory.hpp"
#include "solve/edges.hpp"

namespace headwater {
namespace {

constexpr double square_metres = 1e6;
/// Less is no lake at all, whatever the rule.
constexpr std::size_t fewest_samples = 12;

double area_of(const Depression& depression, const Grid& grid) {
    return static_cast<double>(depression.cells.size()) * grid.cell_x * grid.cell_y;
}

/// Floods from a sample, and keeps the lake if it is large enough.
Waters::Id try_lake(Land& land, Cell sample, double level, double least_area) {
    Waters& waters = land.waters;
    const Waters::Id id = waters.add_lake(sample.column, sample.row, level);
    if (waters.area(id) < least_area || waters.body(id).samples < fewest_samples) {
        waters.remove(id);
        return Waters::dry;
    }
    waters.body(id).name = place_name("lake", land.grid().local(sample.column, sample.row));
    return id;
}

/// On the map itself, one depression of the overview may be several lakes.
std::vector<Waters::Id> fill(Land& land, const Overview& overview, const Depression& depression, double level,
                             const LakeSettings& rule) {
    std::vector<Waters::Id> lakes;
    int failures = 0;
    for (const Cell cell : depression.cells) {
        constexpr int most_failures = 20;
        if (level - overview.heights().at(cell.column, cell.row) < rule.min_depth || failures > most_failures) {
            break;
        }
        if (overview.water_at(cell) == Waters::dry) {
            const Waters::Id id = try_lake(land, overview.lowest_sample(cell), level, rule.min_area * square_metres);
            failures += id == Waters::dry ? 1 : 0;
            lakes.push_back(id);
        }
    }
    std::erase(lakes, Waters::dry);
    return lakes;
}

std::vector<Waters::Id> waters_in(const Overview& overview, const Depression& depression) {
    std::vector<Waters::Id> ids;
    for (const Cell cell : depression.cells) {
        const Waters::Id id = overview.water_at(cell);
        if (id != Waters::dry && std::ranges::count(ids, id) == 0) {
            ids.push_back(id);
        }
    }
    return ids;
}

Cell deepest_sample(const Waters& waters, Waters::Id id) {
    Cell deepest;
    float least = std::numeric_limits<float>::infinity();
    for_each_sample(waters.body(id).window, [&](int column, int row) {
        if (waters.at(column, row) == id && waters.bed().at(column, row) < least) {
            least = waters.bed().at(column, row);
            deepest = {column, row};
        }
    });
    return deepest;
}

/// Lowers a lake to `level`, or further to where evaporation takes all its inflow. Returns whether it changed.
bool lower(Land& land, Waters::Id id, double level, double inflow) {
    Waters& waters = land.waters;
    const LakeSettings& rule = land.settings.lakes;
    const auto loss = [&](Waters::Id lake) { return per_second(rule.evaporation) * waters.area(lake); };
    if (level >= waters.body(id).level && loss(id) < inflow) {
        waters.body(id).evaporated = loss(id) / inflow;
        return false;
    }
    const Cell pit = deepest_sample(waters, id);
    waters.remove(id);
    const auto dries_up = [&](double at) {
        const Waters::Id trial = waters.add_lake(pit.column, pit.row, at);
        const bool dry = loss(trial) > inflow;
        waters.remove(trial);
        return dry;
    };
    const double floor = waters.bed().at(pit.column, pit.row);
    const bool closed = rule.evaporation > 0 && dries_up(level);
    constexpr double precision = 0.005;
    for (double low = floor; closed && level - low > precision;) {
        const double middle = mix(low, level, 0.5);
        (dries_up(middle) ? level : low) = middle;
    }
    if (closed || level - floor >= rule.min_depth) {
        if (const Waters::Id lake = try_lake(land, pit, level, closed ? 0 : rule.min_area * square_metres);
            lake != Waters::dry) {
            waters.body(lake).evaporated = closed ? 1 : loss(lake) / inflow;
        }
    }
    return true;
}

/// Whether a lake is some twenty-five times as long as it is wide, or more.
bool is_trench(const Waters& waters, Waters::Id id) {
    double shore = 0;
    for_each_sample(waters.body(id).window.grown(1), [&](int column, int row) {
        const bool wet = waters.at(column, row) == id;
        shore +=
            (wet != (waters.at(column + 1, row) == id) ? 1 : 0) + (wet != (waters.at(column, row + 1) == id) ? 1 : 0);
    });
    constexpr double thinnest = 160;
    return shore * shore > thinnest * static_cast<double>(waters.body(id).samples);
}

/// A dam is a barrier that is thinner than the valley behind it is long. A sketch drawn through one is meant to
/// pass it, whereas the far side of a bowl is always at least as long as its near side.
bool is_dammed(std::span<const double> bed, std::span<const double> along, Run crossing, double level) {
    std::size_t deepest = crossing.first;
    for (std::size_t i = crossing.first; i <= crossing.last; ++i) {
        deepest = bed[i] <= bed[deepest] ? i : deepest;
    }
    std::size_t head = crossing.first;
    while (head < deepest && bed[head] >= level) {
        ++head;
    }
    std::size_t past = crossing.last;
    while (past < bed.size() && !(bed[past] < bed[deepest])) {
        ++past;
    }
    return past < bed.size() && along[past] - along[deepest] < along[deepest] - along[head];
}

/// The longest cut that may drain a depression.
double longest_cut(const Depression& depression, const Grid& grid, const Land& land) {
    // A barrier of a few samples is most often a gorge or a culvert that the data missed.
    constexpr double unresolved_cells = 8;
    const double cell = land.settings.source_cell.value_or(land.grid().cell());
    // A long, narrow hollow is a river's valley, so the river may cut further. A round one gains nothing by this.
    constexpr double round_diagonal = 1.7;
    Box extent;
    for (const Cell wet : depression.cells) {
        extent.include(grid.local(wet.column, wet.row));
    }
    const double side = std::sqrt(static_cast<double>(depression.cells.size()) * grid.cell_x * grid.cell_y);
    return land.settings.lakes.max_cut.value_or(unresolved_cells * cell) +
           std::max(0.0, distance(extent.low, extent.high) - round_diagonal * side) / 2;
}

/// Whether a short enough cut would let the water out, down to `floor`.
bool is_easily_drained(const Depression& depression, double floor, const Heightmap& heights, const Drainage& drainage,
                       const Land& land) {
    const LakeSettings& rule = land.settings.lakes;
    double left = longest_cut(depression, heights.grid(), land);
    bool outside = false;
    Cell cell = depression.cells.front();
    for (auto next = downstream(drainage, cell); next && left > 0; next = downstream(drainage, cell)) {
        const float height = heights.at(next->column, next->row);
        outside = outside || height >= depression.level;
        if (outside && height < floor) {
            break;
        }
        if (height > floor + rule.min_depth / 2) {
            left -=
                distance(heights.grid().local(cell.column, cell.row), heights.grid().local(next->column, next->row));
        }
        cell = *next;
    }
    return left > 0;
}

/// No lake that nobody asked for may drown kept ground, so it stays under the lowest of it. For a road alone it sinks
/// only a little, since a lower outlet may have to tunnel for kilometres.
void keep_under_kept_ground(Depression& depression, const Heightmap& heights, const KeptGround& areas,
                            const Land& land) {
    if (land.kept.empty()) {
        return;
    }
    constexpr double freeboard = 0.5;
    constexpr double most_for_road = 1.5;
    const Grid& grid = land.grid();
    const double stride = std::round(heights.grid().cell_x / grid.cell_x);
    const double reach = heights.grid().cell() + bank_reach(grid.cell());
    const auto level_under = [&](const KeptGround& kept) {
        const auto lowest = std::ranges::find_if(depression.cells, [&](Cell cell) {
            return kept.gap(grid.local((cell.column + 0.5) * stride, (cell.row + 0.5) * stride), reach) < reach;
        });
        return lowest != depression.cells.end() ? heights.at(lowest->column, lowest->row) - freeboard
                                                : depression.level;
    };
    const double under_all = level_under(land.kept);
    depression.level = under_all >= depression.level - most_for_road ? under_all : level_under(areas);
    std::erase_if(depression.cells, [&](Cell cell) { return heights.at(cell.column, cell.row) >= depression.level; });
}

/// Gives a depression its lakes. Returns the flow that evaporates from them.
double settle(Land& land, const Overview& overview, const Depression& depression, double inflow) {
    const LakeSettings& rule = land.settings.lakes;
    const double rate = per_second(rule.evaporation);
    std::vector<Waters::Id> lakes = waters_in(overview, depression);
    const double full_area = static_cast<double>(depression.cells.size()) * overview.cell_area();
    bool closed = land.settings.sea_level && depression.level <= *land.settings.sea_level;
    if (!lakes.empty()) {
        const Body& first = land.waters.body(lakes.front());
        closed = closed || (first.declared && depression.level - first.level > rule.min_depth);
    } else if (rate * full_area > inflow) {
        const Cell shore = depression.cells.at(static_cast<std::size_t>(inflow / rate / overview.cell_area()));
        lakes = fill(land, overview, depression, overview.heights().at(shore.column, shore.row),
                     {.min_area = 0, .min_depth = 0.01});
        closed = true;
    } else {
        lakes = fill(land, overview, depression, depression.level, rule);
    }
    double lost = 0;
    for (const Waters::Id id : lakes) {
        const double loss = rate * land.waters.area(id);
        const double share = loss > 0 ? std::min(1.0, loss / inflow) : 0;
        land.waters.body(id).evaporated = closed ? 1 : share;
        lost += land.waters.body(id).evaporated * inflow;
    }
    return std::min(lost, inflow);
}

/// The cells of each hollow that is deep and large enough for a lake, in no order.
std::vector<Depression> flooded_hollows(const Heightmap& heights, Heightmap levels, const LakeSettings& rule) {
    std::vector<Depression> hollows;
    for_each_sample(heights.window(), [&](int column, int row) {
        if (!(levels(column, row) - heights.at(column, row) >= rule.min_depth)) {
            return;
        }
        Depression found{.level = levels.at(column, row)};
        const auto visit = [&](int c, int r) {
            if (levels.at(c, r) == found.level && heights.at(c, r) < found.level) {
                levels(c, r) = no_data;
                found.cells.push_back({c, r});
            }
        };
        visit(column, row);
        for (std::size_t i = 0; i < found.cells.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
            for_each_sample(Window{found.cells[i].column, found.cells[i].row, 1, 1}.grown(1), visit);
        }
        if (area_of(found, heights.grid()) >= rule.min_area * square_metres) {
            hollows.push_back(std::move(found));
        }
    });
    return hollows;
}

void put_lowest_first(std::vector<Cell>& cells, const Heightmap& heights) {
    std::vector<std::pair<float, Cell>> ranked(cells.size());
    std::ranges::transform(cells, ranked.begin(),
                           [&](Cell cell) { return std::pair(heights.at(cell.column, cell.row), cell); });
    std::ranges::sort(ranked, [](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : a.second < b.second;
    });
    std::ranges::transform(ranked, cells.begin(), [](const auto& entry) { return entry.second; });
}

const Hollows& hollows_left(const Land& land, const Overview& overview, Hollows::Given given, const Context& context) {
    std::optional<Hollows>& known = land.memory->hollows;
    if (!known || known->given != given) {
        const Heightmap heights = overview.with_sinks(given.drains);
        Drainage drainage = drain(heights, context);
        std::vector<Depression> depressions;
        Heightmap flows = overview.runoff();
        for (const auto& [cell, discharge] : given.springs) {
            flows(cell.column, cell.row) += static_cast<float>(discharge);
        }
        side_by_side({[&] { depressions = depressions_of(heights, drainage, spill_levels(drainage, heights), land); },
                      [&] { flows = accumulate(drainage, std::move(flows), context); }});
        known = {std::move(given), std::move(drainage), std::move(depressions), std::move(flows)};
    }
    return *known;
}

} // namespace

std::vector<Depression> depressions_of(const Heightmap& heights, const Drainage& drainage, Heightmap spills,
                                       const Land& land) {
    const LakeSettings& rule = land.settings.lakes;
    const KeptGround areas({.areas = land.settings.places.areas}, {}, land.grid());
    std::vector<Depression> depressions = flooded_hollows(heights, std::move(spills), rule);
    parallel_for(depressions.size(), [&](std::size_t i) {
        Depression& found = depressions[i];
        put_lowest_first(found.cells, heights);
        keep_under_kept_ground(found, heights, areas, land);
        if (found.cells.empty()) {
            return;
        }
        // One deep pit does not make a lake of a wide, shallow hollow.
        const Cell low = found.cells[found.cells.size() / 10];
        const double floor = heights.at(low.column, low.row);
        if (area_of(found, heights.grid()) < rule.min_area * square_metres || found.level - floor < rule.min_depth ||
            is_easily_drained(found, floor, heights, drainage, land)) {
            found.cells.clear();
        }
    });
    std::erase_if(depressions, [](const Depression& found) { return found.cells.empty(); });
    std::ranges::stable_sort(depressions, std::greater{}, &Depression::level);
    return depressions;
}

void add_declared_lakes(Land& land) {
    for (const DeclaredLake& lake : land.settings.declared_lakes) {
        const Vec2 local = lake.at - land.grid().origin();
        const std::string name = lake.name.empty() ? place_name("lake", local) : lake.name;
        const auto refusal = [&](const std::string& why) {
            return InputError(fmt::format("lake '{}' at ({:.1f}, {:.1f}): {}", name, lake.at.x, lake.at.y, why));
        };
        if (std::isnan(land.ground().at_local(local))) {
            throw refusal("the point is off the map or on NoData. Move it into the basin");
        }
        const Vec2 index = land.grid().index(local);
        const Cell sample{static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y))};
        if (land.waters.at(local) != Waters::dry) {
            throw refusal("the point is in another lake or the sea. Remove one of the two");
        }
        if (const float ground = land.ground().at(sample.column, sample.row); ground >= lake.level) {
            throw refusal(fmt::format("the ground there is at {:.2f} m, not under the level of {:.2f} m. Raise the "
                                      "level, or move the point",
                                      ground, lake.level));
        }
        const Waters::Id id = land.waters.add_lake(sample.column, sample.row, lake.level);
        land.waters.body(id).name = name;
        land.waters.body(id).declared = true;
        if (land.waters.body(id).leaks) {
            const Heightmap& bed = land.waters.bed();
            if (is_large(bed.window())) { // Draining all of it, to find the spill, would take too much memory.
                throw refusal(fmt::format(
                    "water at {:.2f} m runs out of the basin, or meets other water. Lower the level", lake.level));
            }
            throw refusal(fmt::format("water at {:.2f} m runs out of the basin, which spills at {:.2f} m or meets "
                                      "other water first. Lower the level",
                                      lake.level, spill_levels(drain(bed), bed).at(sample.column, sample.row)));
        }
    }
}

std::vector<Waters::Id> fill_crossed(Land& land, const Overview& overview, const std::vector<Depression>& depressions,
                                     const Polyline& line) {
    SparseGrid<std::uint8_t> crossed(overview.window(), 0);
    const Box map = land.grid().local_bounds();
    for (const Stretch stretch : stretches_on_map(line, land.waters.bed())) {
        for (int i = 0; stretch.from + i * overview.step() / 2 < stretch.to; ++i) {
            const Cell cell =
                overview.cell_at(map.clamp(line.point(line.place_at(stretch.from + i * overview.step() / 2))));
            crossed(cell.column, cell.row) = 1;
        }
    }
    std::vector<Waters::Id> lakes;
    const LakeSettings& rule = land.settings.lakes;
    for (const Depression& depression : depressions) {
        const auto well_inside = [&](Cell cell) {
            return crossed.at(cell.column, cell.row) != 0 &&
                   depression.level - overview.heights().at(cell.column, cell.row) >= rule.min_depth / 2;
        };
        if (std::ranges::any_of(depression.cells, well_inside) && waters_in(overview, depression).empty()) {
            std::ranges::copy(fill(land, overview, depression, depression.level, rule), std::back_inserter(lakes));
        }
    }
    return lakes;
}

bool settle_crossed(Land& land, const Line& line, const std::vector<Waters::Id>& lakes, double discharge) {
    const LakeSettings& rule = land.settings.lakes;
    const std::vector<Vec2> points = points_of(line);
    const std::vector<double> along = distances_along(points);
    std::vector<double> bed;
    std::vector<Waters::Id> ids;
    for (const Vec2 point : points) {
        bed.push_back(land.waters.bed().at_local(point));
        ids.push_back(land.waters.at(point));
    }
    std::vector<Waters::Id> missed = lakes;
    bool changed = false;
    double ceiling = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < points.size(); ++i) {
        // A river may stand a little over low ground upstream of a lake, but not over its own source.
        const bool source = std::isinf(ceiling);
        if (std::erase(missed, ids[i]) > 0) {
            const Run crossing{
                i,
                static_cast<std::size_t>(std::ranges::find(ids.rbegin(), ids.rend(), ids[i]).base() - ids.begin()) - 1};
            const bool ends_in = ids.back() == ids[i];
            double level = std::fmin(land.waters.body(ids[i]).level, source ? bed[i] : ceiling);
            if (source && ends_in && land.settings.lakes.evaporation == 0) { // It must not drown all that was drawn.
                level = std::min(bed.back() + land.settings.lakes.min_depth, mix(bed.back(), level, 0.5));
            }
            // A sketch that simply stops in a long trench asks for a river in it.
            if ((ends_in && !land.settings.network && is_trench(land.waters, ids[i])) ||
                is_dammed(bed, along, crossing, level)) {
                land.waters.remove(ids[i]);
                changed = true;
            } else {
                changed = lower(land, ids[i], level, discharge) || changed;
            }
        }
        const bool wet = land.waters.at(points[i]) != Waters::dry;
        ceiling = std::fmin(ceiling, land.ground().at_local(points[i]) + (source || wet ? 0 : rule.min_depth / 2));
    }
    for (const Waters::Id id : missed) {
        land.waters.remove(id);
    }
    return changed;
}

void fill_depressions(Land& land, const Overview& overview, const std::vector<Cell>& drains,
                      const std::vector<std::pair<Cell, double>>& springs, const Context& context) {
    const auto closed_count = [&] {
        return std::ranges::count_if(land.waters.lakes(), [&](Waters::Id id) { return land.waters.body(id).closed(); });
    };
    // A closed lake is a new way out, which may leave other hollows in its basin.
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds; ++round) {
        const auto closed_before = closed_count();
        const auto& [given, drainage, depressions, all_flows] =
            hollows_left(land, overview, {drains, springs, land.waters.closed_bodies()}, context);
        if (depressions.empty()) {
            break;
        }
        Heightmap flows = all_flows.copy();
        const auto flow = [&](Cell cell) { return flows.at(cell.column, cell.row); };
        for (const Depression& depression : depressions) {
            const Cell exit = std::ranges::max(depression.cells, {}, flow);
            const bool reached = land.settings.network || flow(exit) > 0;
            const double lost = reached ? settle(land, overview, depression, flow(exit)) : 0;
            for (auto cell = downstream(drainage, exit); cell && lost > 0; cell = downstream(drainage, *cell)) {
                flows(cell->column, cell->row) = std::max(0.0F, flow(*cell) - static_cast<float>(lost));
            }
        }
        if (closed_count() == closed_before) {
            break;
        }
    }
}

} // namespace headwater
