#include "network/overview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "core/tiles.hpp"
#include "network/memory.hpp"

namespace headwater {
namespace {

/// Far above that of the largest map.
constexpr int most_stride = 256;

int stride_for(const Land& land) {
    const auto stride_leaving = [&](double cells) {
        return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(land.grid().whole().size()) / cells)));
    };
    // A sketch only asks which basins it crosses. A stream needs its catchment resolved, and a spring has none.
    const int coarsest = stride_leaving(1.1e6);
    const int finest = stride_leaving(4.3e6);
    constexpr double cells_across_catchment = 100;
    const auto& network = land.settings.network;
    const double metres = network ? 1000 * std::sqrt(network->min_catchment) / cells_across_catchment : 0;
    if (!land.settings.springs.empty()) {
        return finest;
    }
    return network ? static_cast<int>(std::clamp<double>(metres / land.grid().cell(), finest, coarsest)) : coarsest;
}

Grid coarser(Grid grid, int stride) {
    grid.columns = (grid.columns + stride - 1) / stride;
    grid.rows = (grid.rows + stride - 1) / stride;
    grid.cell_x *= stride;
    grid.cell_y *= stride;
    return grid;
}

/// Calls `visit(cell)` for every cell, on any thread.
template <typename Visit> void for_each_cell(Window window, const Visit& visit) {
    parallel_for(static_cast<std::size_t>(window.rows), [&](std::size_t row) {
        for (int column = 0; column < window.columns; ++column) {
            visit(Cell{column, static_cast<int>(row)});
        }
    });
}

} // namespace

Overview::Overview(const Land& land)
    : land_(&land), stride_(stride_for(land)), heights_(coarser(land.grid(), stride_)) {
    std::optional<SolveMemory::LowestSamples>& known = land.memory->lowest;
    if (!known || known->stride != stride_) {
        places_ = std::make_shared<std::vector<Offset>>(window().size());
        parallel_for(static_cast<std::size_t>(window().rows),
                     [&](std::size_t row) { find_lowest(static_cast<int>(row)); });
        patch_holes();
        known = {stride_, heights_.copy(), places_};
    } else {
        heights_ = known->heights.copy();
        places_ = known->places;
    }
    for (const Road& road : land.settings.places.roads) {
        if (!road.planned) {
            open_embankment(road);
        }
    }
}

/// Of equally low samples it takes the middle one, or else the first.
void Overview::find_lowest(int row) {
    constexpr float none = std::numeric_limits<float>::infinity();
    const Heightmap& bed = land_->waters.bed();
    const Window band = Window{0, row * stride_, bed.grid().columns, stride_}.clipped(bed.window());
    // Down each column first, which vectorises.
    std::vector<float> lows(static_cast<std::size_t>(band.columns), none);
    std::vector<int> downs(lows.size());
    for (int down = 0; down < band.rows; ++down) {
        const std::span heights = row_of(bed, band, band.row + down);
        for (std::size_t i = 0; i < heights.size(); ++i) {
            downs[i] += (down - downs[i]) & -static_cast<int>(heights[i] < lows[i]);
            lows[i] = std::min(lows[i], heights[i]);
        }
    }
    for (int column = 0; column < window().columns; ++column) {
        const Window block = Window{column * stride_, band.row, stride_, stride_}.clipped(band);
        const auto own = std::span(lows).subspan(static_cast<std::size_t>(block.column), block.size() / band.rows);
        const float least = std::ranges::min(own);
        int first = std::numeric_limits<int>::max();
        for (int across = 0; across < block.columns; ++across) {
            const auto i = static_cast<std::size_t>(block.column) + static_cast<std::size_t>(across);
            first = std::min(first, lows[i] == least ? downs[i] * most_stride + across : first);
        }
        const bool middle =
            least == none || bed.at(block.column + block.columns / 2, block.row + block.rows / 2) == least;
        const Offset offset{static_cast<std::uint8_t>(middle ? block.columns / 2 : first % most_stride),
                            static_cast<std::uint8_t>(middle ? block.rows / 2 : first / most_stride)};
        (*places_)[window().slot(column, row)] = offset;
        heights_(column, row) = bed.at(block.column + offset[0], block.row + offset[1]);
    }
}

/// Water passes under a road, so its embankment is no dam. Across it, no cell stays over the higher of its two feet.
void Overview::open_embankment(const Road& road) {
    constexpr double widest_slope = 12;
    const Heightmap& bed = land_->waters.bed();
    const Grid& grid = bed.grid();
    const double pace = std::min(grid.cell_x, grid.cell_y) / 2;
    const int probes = static_cast<int>(std::ceil((road.width / 2 + widest_slope + 2 * grid.cell()) / pace));
    for (const auto& part : parts_within(shifted(road.points, grid.origin() * -1), grid.local_bounds())) {
        const std::vector<Vec2> points = subdivided(part, stride_ * pace);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec2 across = left_of(heading_at(points, i)) * pace;
            const auto height = [&](int probe) { return bed.at_local(points[i] + across * probe); };
            const auto foot = [&](int side) {
                int lowest = 0;
                for (int probe = side; probe * side <= probes; probe += side) {
                    lowest = height(probe) < height(lowest) ? probe : lowest;
                }
                return lowest;
            };
            const int right = foot(-1);
            const int left = foot(1);
            const auto level = static_cast<float>(std::max(height(right), height(left)));
            for (int probe = right; right < 0 && left > 0 && probe <= left; ++probe) {
                const Cell cell = cell_at(points[i] + across * probe);
                heights_(cell.column, cell.row) = std::min(heights_.at(cell.column, cell.row), level);
            }
        }
    }
}

/// A small hole in the data is no way off the map, so it takes the height of its lowest neighbour.
void Overview::patch_holes() {
    constexpr std::size_t largest_hole = 400;
    std::vector<bool> seen(window().size());
    for_each_sample(window(), [&](int column, int row) {
        if (!std::isnan(heights_(column, row))) {
            return;
        }
        std::vector<Cell> hole;
        float rim = no_data;
        bool enclosed = true;
        const auto visit = [&](int c, int r) {
            if (!window().contains(c, r)) {
                enclosed = false;
            } else if (!std::isnan(heights_.at(c, r))) {
                rim = std::fmin(rim, heights_.at(c, r));
            } else if (!seen[window().slot(c, r)]) {
                seen[window().slot(c, r)] = true;
                hole.push_back({c, r});
            }
        };
        visit(column, row);
        for (std::size_t i = 0; i < hole.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
            for_each_sample(Window{hole[i].column, hole[i].row, 1, 1}.grown(1), visit);
        }
        for (std::size_t i = 0; enclosed && hole.size() <= largest_hole && i < hole.size(); ++i) {
            heights_(hole[i].column, hole[i].row) = rim;
        }
    });
}

Cell Overview::cell_at(Vec2 point) const {
    const Vec2 index = land_->grid().index(land_->grid().local_bounds().clamp(point));
    return {static_cast<int>(std::lround(index.x)) / stride_, static_cast<int>(std::lround(index.y)) / stride_};
}

Cell Overview::lowest_sample(Cell cell) const {
    const Offset offset = (*places_)[window().slot(cell.column, cell.row)];
    return {cell.column * stride_ + offset[0], cell.row * stride_ + offset[1]};
}

Vec2 Overview::point(Cell cell) const {
    const Cell sample = lowest_sample(cell);
    return land_->grid().local(sample.column, sample.row);
}

Waters::Id Overview::water_at(Cell cell) const {
    if (!window().contains(cell.column, cell.row)) {
        return Waters::dry;
    }
    const Cell sample = lowest_sample(cell);
    return land_->waters.at(sample.column, sample.row);
}

Heightmap Overview::with_sinks(const std::vector<Cell>& drains) const {
    Heightmap heights = heights_.copy();
    const bool any_closed = std::ranges::any_of(land_->waters.bodies(), &Body::closed);
    for_each_cell(any_closed ? window() : Window{}, [&](Cell cell) {
        if (land_->waters.body(water_at(cell)).closed()) {
            heights(cell.column, cell.row) = sink;
        }
    });
    for (const Cell cell : drains) {
        if (!std::isnan(heights.at(cell.column, cell.row))) {
            heights(cell.column, cell.row) = sink;
        }
    }
    return heights;
}

Heightmap Overview::runoff() const {
    Heightmap amounts(heights_.grid());
    const auto& network = land_->settings.network;
    const auto amount = [&](double rain) {
        return static_cast<float>(per_second(rain) * (network ? network->runoff : 0) * cell_area());
    };
    if (!network || !network->rainfall_map) {
        std::ranges::fill(amounts.samples(), amount(network ? network->rainfall : 0));
        return amounts;
    }
    const Heightmap& rain = *network->rainfall_map;
    const auto across = [&](int index, int samples, int map_samples) {
        return std::clamp((index + 0.5) * stride_ / samples * map_samples - 0.5, 0.0, map_samples - 1.0);
    };
    for_each_cell(window(), [&](Cell cell) {
        const Vec2 index{across(cell.column, land_->grid().columns, rain.grid().columns),
                         across(cell.row, land_->grid().rows, rain.grid().rows)};
        amounts(cell.column, cell.row) =
            amount(bilinear(index, [&](int column, int row) { return rain.at(column, row); }));
    });
    return amounts;
}

std::optional<Cell> downstream(const Drainage& drainage, Cell cell) {
    const std::uint8_t direction = drainage.directions[drainage.grid.whole().slot(cell.column, cell.row)];
    if (direction >= Drainage::steps.size()) {
        return std::nullopt;
    }
    return Cell{cell.column + Drainage::steps.at(direction)[0], cell.row + Drainage::steps.at(direction)[1]};
}

std::string place_name(std::string_view kind, Vec2 local) {
    return fmt::format("{}-{:.0f}-{:.0f}", kind, local.x, local.y);
}

} // namespace headwater
