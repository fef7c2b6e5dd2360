#include "network/routing.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/tiles.hpp"
#include "network/memory.hpp"
#include "solve/brief.hpp"

namespace headwater {
namespace {

/// Metres of swell, which decide where water gathers on a plain.
constexpr double swell = 0.15;
/// Of a cell's own drop: enough to choose between two directions, and too little to leave a channel.
constexpr double jitter = 0.6;
constexpr double lake_deepening = 1;

/// Whether a cell lies on the map's edge where the ground slopes off it. Left to itself, its water would run along
/// the edge to the next lower cell, and gather into a moat.
bool sheds_off_map(const Heightmap& heights, int column, int row, double drop) {
    return !heights.window().grown(-1).contains(column, row) &&
           std::ranges::any_of(std::array{0U, 2U, 4U, 6U}, [&](std::size_t direction) {
               const auto [across, down] = Drainage::steps.at(direction);
               const double outward = heights.at(column - across, row - down) - heights.at(column, row);
               return !heights.window().contains(column + across, row + down) &&
                      outward > std::max(0.2 * drop, 0.002 * heights.grid().cell());
           });
}

/// To the lowest neighbour, or 0.
float drop_from(const Heightmap& heights, int column, int row) {
    const Window round = Window{column, row, 1, 1}.grown(1).clipped(heights.window());
    const float height = heights.at(column, row);
    float lowest = height;
    for (int line = round.row; line < round.end_row(); ++line) {
        for (const float other : row_of(heights, round, line)) {
            lowest = other < lowest ? other : lowest;
        }
    }
    return lowest < height ? height - lowest : 0;
}

/// On even ground, steepest descent gives parallel lines along the grid that never meet. Real ground is never
/// even, so water is routed over a copy with some unevenness. Only the cells whose water has changed are made anew.
const Heightmap& roughened(const Land& land, const Overview& overview) {
    using Wetness = RoughGround::Wetness;
    const Heightmap& even = overview.heights();
    std::optional<RoughGround>& rough = land.memory->rough;
    if (!rough) {
        rough = {Heightmap(even.grid()), std::vector(even.window().size(), Wetness::unknown)};
    }
    const std::uint64_t seed = stir(land.settings.seed, 5);
    const double stream_size = 1000 * std::sqrt(land.settings.network.value_or(NetworkSettings{}).min_catchment);
    const double size = std::max(0.6 * stream_size, 12 * overview.step());
    parallel_for(static_cast<std::size_t>(even.grid().rows), [&](std::size_t line) {
        NoiseWalk broad(seed, size);
        NoiseWalk fine(seed + 1, 0.53 * size);
        for_each_sample({0, static_cast<int>(line), even.grid().columns, 1}, [&](int column, int row) {
            const Waters::Id water = overview.water_at({column, row});
            const Wetness wet = land.waters.body(water).closed() ? Wetness::closed : Wetness::lake;
            const Wetness wetness = water == Waters::dry ? Wetness::dry : wet;
            if (std::exchange(rough->wetness[even.window().slot(column, row)], wetness) == wetness) {
                return;
            }
            const float height = even.at(column, row);
            const float drop = drop_from(even, column, row);
            const Vec2 at = even.grid().local(column, row);
            double change = swell * (broad.at(at) + 0.4 * fine.at({at.x + at.y, at.y - at.x})) +
                            (jitter * std::min<double>(drop, 0.05 * overview.step()) + 1e-4 * overview.step()) *
                                random_at(seed, column, row);
            // However shallow its parts, a lake is one basin, with one outlet.
            change -= wetness != Wetness::dry ? lake_deepening : 0;
            const bool sheds = wetness == Wetness::dry && sheds_off_map(even, column, row, drop);
            rough->heights(column, row) =
                sheds || wetness == Wetness::closed ? sink : static_cast<float>(height + change);
        });
    });
    return rough->heights;
}

/// A spring at the map's edge is a river that flows in, so its water may not leave by that edge. This finds its way
/// with that edge walled off, and makes the drainage follow, unless the land would have it climb.
void lead_inflow(Drainage& drainage, const Heightmap& rough, const Spring& spring, const Land& land,
                 const Overview& overview, const Context& context) {
    constexpr double wall = 1000;
    constexpr double most_climb = 2;
    const double width = std::max(land.floor_width(), width_for(spring.discharge));
    const Cell source = overview.cell_at(spring.at - land.grid().origin());
    const Window map = overview.window();
    const auto insets = [&](Cell cell) {
        return std::array{cell.column, cell.row, map.columns - 1 - cell.column, map.rows - 1 - cell.row};
    };
    const auto from_source = insets(source);
    const auto side = static_cast<std::size_t>(std::ranges::min_element(from_source) - from_source.begin());
    if (from_source.at(side) * overview.step() > 2 * width) {
        return;
    }
    Heightmap walled = rough.copy();
    for_each_sample(map, [&](int column, int row) {
        const int inset = insets({column, row}).at(side);
        const double ramp = std::max(0.0, 1 - inset * overview.step() / (8 * width));
        walled(column, row) = inset == 0 ? static_cast<float>(overview.heights().at(column, row) + wall)
                                         : static_cast<float>(rough.at(column, row) + ramp);
    });
    const Drainage inward = drain(walled, context);
    std::vector<Cell> path;
    const double start = overview.heights().at(source.column, source.row);
    for (std::optional cell = source; cell; cell = downstream(inward, *cell)) {
        if (overview.heights().at(cell->column, cell->row) > start + most_climb) {
            return;
        }
        path.push_back(*cell);
    }
    for (const Cell cell : path) {
        drainage.directions[map.slot(cell.column, cell.row)] = inward.directions[map.slot(cell.column, cell.row)];
    }
}

Drainage routed(const Land& land, const Overview& overview, const std::vector<Cell>& drains, const Context& context) {
    Heightmap rough = roughened(land, overview).copy();
    for (const Cell cell : drains) {
        float& height = rough(cell.column, cell.row);
        height = std::isnan(height) ? height : sink;
    }
    Drainage drainage = drain(rough, context);
    for (const Spring& spring : land.settings.springs) {
        lead_inflow(drainage, rough, spring, land, overview, context);
    }
    return drainage;
}

} // namespace

Routing::Routing(const Land& land, const Overview& overview, const std::vector<Cell>& drains,
                 const std::vector<std::pair<Cell, double>>& sources, const Context& context)
    : drainage_(routed(land, overview, drains, context)), runoff_(accumulate(drainage_, overview.runoff(), context)),
      rank_(overview.window(), 0) {
    const auto& network = land.settings.network;
    for (float& amount : runoff_.samples()) {
        amount *= static_cast<float>(network ? network->exaggeration : 1);
    }
    const Heightmap areas = catchment(drainage_, context);
    const auto mark = [&](Cell cell) {
        constexpr double tie_breaker = 1e-15;
        if (!is_stream(cell)) {
            rank_(cell.column, cell.row) =
                runoff_.at(cell.column, cell.row) + tie_breaker * areas.at(cell.column, cell.row);
        }
    };
    for_each_sample(network ? overview.window() : Window{}, [&](int column, int row) {
        if (areas.at(column, row) >= network->min_catchment * 1e6) {
            mark({column, row});
        }
    });
    for (const auto& [source, flow] : sources) {
        for (std::optional cell = source; cell; cell = next(*cell)) {
            mark(*cell);
            rank_(cell->column, cell->row) += flow;
        }
    }
}

std::vector<Cell> Routing::streams_into(Cell cell) const {
    std::vector<Cell> cells;
    for (const auto [across, down] : Drainage::steps) {
        const Cell neighbour{cell.column + across, cell.row + down};
        if (is_stream(neighbour) && next(neighbour) == cell) {
            cells.push_back(neighbour);
        }
    }
    return cells;
}

double Routing::runoff_into(Cell cell) const {
    double amount = runoff_.at(cell.column, cell.row);
    for (const Cell stream : streams_into(cell)) {
        amount -= runoff_.at(stream.column, stream.row);
    }
    return std::fmax(amount, 0.0);
}

std::vector<Cell> Routing::heads() const {
    const auto ranked = [&](Cell cell) { return std::pair(rank_.at(cell.column, cell.row), cell); };
    std::priority_queue<std::pair<double, Cell>> mouths;
    for (const Window tile : rank_.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (is_stream({column, row}) && !next({column, row})) {
                mouths.push(ranked({column, row}));
            }
        });
    }
    std::vector<Cell> heads;
    while (!mouths.empty()) {
        Cell cell = mouths.top().second;
        mouths.pop();
        for (auto above = streams_into(cell); !above.empty(); above = streams_into(cell)) {
            cell = std::ranges::max(above, {}, ranked);
            for (const Cell other : above) {
                if (other != cell) {
                    mouths.push(ranked(other));
                }
            }
        }
        heads.push_back(cell);
    }
    return heads;
}

} // namespace headwater
