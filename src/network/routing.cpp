#include "network/routing.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace headwater {
namespace {

/// Metres of swell, which decide where water gathers on a plain.
constexpr double swell = 0.15;
/// Of a cell's own drop: enough to choose between two directions, and too little to leave a channel.
constexpr double jitter = 0.6;
constexpr double lake_deepening = 1;

/// On even ground, steepest descent gives parallel lines along the grid that never meet. Real ground is never
/// even, so water is routed over a copy with some unevenness.
Heightmap roughened(const Land& land, const Overview& overview, const std::vector<Cell>& drains) {
    const Heightmap even = overview.with_sinks(drains);
    Heightmap rough(even.grid());
    const std::uint64_t seed = stir(land.settings.seed, 5);
    const double stream_size = 1000 * std::sqrt(land.settings.network.value_or(NetworkSettings{}).min_catchment);
    const double size = std::max(0.6 * stream_size, 12 * overview.step());
    parallel_for(static_cast<std::size_t>(even.grid().rows), [&](std::size_t line) {
        for_each_sample({0, static_cast<int>(line), even.grid().columns, 1}, [&](int column, int row) {
            const float height = even.at(column, row);
            float drop = 0;
            for (const auto [across, down] : Drainage::steps) {
                drop = std::max(drop, height - overview.heights().at(column + across, row + down));
            }
            const Vec2 at = even.grid().local(column, row);
            double change =
                swell * (noise(seed, at, size) + 0.4 * noise(seed + 1, {at.x + at.y, at.y - at.x}, 0.53 * size)) +
                (jitter * std::min<double>(drop, 0.05 * overview.step()) + 1e-4 * overview.step()) *
                    random_at(seed, column, row);
            // However shallow its parts, a lake is one basin, with one outlet.
            change -= overview.water_at({column, row}) != Waters::dry ? lake_deepening : 0;
            rough(column, row) = static_cast<float>(height + change);
        });
    });
    return rough;
}

} // namespace

Routing::Routing(const Land& land, const Overview& overview, const std::vector<Cell>& drains,
                 const std::vector<std::pair<Cell, double>>& sources, const Context& context)
    : drainage_(drain(roughened(land, overview, drains), context)),
      runoff_(accumulate(drainage_, overview.runoff(), context)), rank_(overview.window(), 0) {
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
