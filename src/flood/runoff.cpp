#include "flood/runoff.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"

namespace headwater {
namespace {

constexpr int most_blocks_a_side = 512;
/// Metres that the reference level may stand over the level at which the ground drains.
constexpr double held_back = 1;
/// Metres of depth that a spill may lose in a metre, so that it thins out and does not end in a face of water.
constexpr double fastest_thinning = 0.1;
constexpr float unknown_level = -1e30F;

/// A square of samples.
struct RunoffBlock {
    float land = no_data;  ///< Its lowest dry sample.
    float water = no_data; ///< Its lowest level of water.
    float water_top = no_data;
    float brim = no_data; ///< The level to which it fills before it drains.
    std::size_t next = 0; ///< The block that it drains to; itself at an outlet.
    float step = 0;       ///< Metres to there.
};

struct RunoffOverview {
    Window window;
    Vec2 spacing;
    std::vector<RunoffBlock> blocks;

    /// Calls `visit(slot, metres)` for each block round one.
    template <typename Visit> void round(std::size_t slot, const Visit& visit) const {
        const int column = static_cast<int>(slot) % window.columns;
        const int row = static_cast<int>(slot) / window.columns;
        for_each_sample(Window{column, row, 1, 1}.grown(1).clipped(window), [&](int c, int r) {
            if (c != column || r != row) {
                visit(window.slot(c, r), length(Vec2{(c - column) * spacing.x, (r - row) * spacing.y}));
            }
        });
    }

    /// Raises each value until none lies more than `slope` a metre under another.
    void spread(std::vector<float>& values, double slope) const {
        const auto raise = [&](std::size_t slot) {
            round(slot, [&](std::size_t other, double metres) {
                values[slot] = std::max(values[slot], static_cast<float>(values[other] - slope * metres));
            });
        };
        for (std::size_t slot = 0; slot < values.size(); ++slot) {
            raise(slot);
        }
        for (std::size_t slot = values.size(); slot-- > 0;) {
            raise(slot);
        }
    }

    /// The greatest value in and round each block, so that no sample reads less than its own block's.
    [[nodiscard]] std::vector<float> widened(const std::vector<float>& values) const {
        std::vector<float> wider = values;
        for (std::size_t slot = 0; slot < values.size(); ++slot) {
            round(slot, [&](std::size_t other, double) { wider[slot] = std::max(wider[slot], values[other]); });
        }
        return wider;
    }
};

RunoffBlock survey_block(const Heightmap& ground, const FirstFlood& own, Window samples) {
    RunoffBlock block;
    const bool has_water = own.rise.touches(samples);
    float land = std::numeric_limits<float>::infinity();
    for_each_sample(samples, [&](int column, int row) {
        if (has_water && own.rise.at(column, row) == 0) {
            block.water = std::fmin(block.water, own.reference.at(column, row));
            block.water_top = std::fmax(block.water_top, own.reference.at(column, row));
        } else {
            land = std::min(land, ground.at(column, row));
        }
    });
    block.land = std::isinf(land) ? block.water : land;
    return block;
}

/// Fills the hollows, from the water and the map's edge inwards. Blocks that NoData cuts off keep no brim.
void find_brims(RunoffOverview& map) {
    using Entry = std::pair<float, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> pending;
    for_each_sample(map.window, [&](int column, int row) {
        const std::size_t slot = map.window.slot(column, row);
        RunoffBlock& block = map.blocks[slot];
        block.next = slot;
        block.brim = std::isnan(block.water) && !map.window.grown(-1).contains(column, row) ? block.land : block.water;
        if (!std::isnan(block.brim)) {
            pending.emplace(block.brim, slot);
        }
    });
    while (!pending.empty()) {
        const Entry lowest = pending.top();
        pending.pop();
        map.round(lowest.second, [&](std::size_t other, double metres) {
            RunoffBlock& block = map.blocks[other];
            if (std::isnan(block.brim) && !std::isnan(block.land)) {
                block.brim = std::max(block.land, lowest.first);
                block.next = lowest.second;
                block.step = static_cast<float>(metres);
                pending.emplace(block.brim, other);
            }
        });
    }
}

/// Filling leads each block to its lowest neighbour, which is mostly a diagonal one. Water takes the steepest way.
void lead_downhill(RunoffOverview& map) {
    for (std::size_t slot = 0; slot < map.blocks.size(); ++slot) {
        RunoffBlock& block = map.blocks[slot];
        double steepest = 0;
        map.round(slot, [&](std::size_t other, double metres) {
            if (const double slope = (block.brim - map.blocks[other].brim) / metres;
                slope > steepest && std::isnan(block.water)) {
                steepest = slope;
                block.next = other;
                block.step = static_cast<float>(metres);
            }
        });
    }
}

/// The level that water reaches from each block, by running downhill for as far as it has come from the rivers.
/// Beside a river that is the river's own; past a saddle it falls faster than the ground, so the spill dies out.
std::vector<float> drain_levels_of(const RunoffOverview& map, const Context& context) {
    std::vector<float> nearness(map.blocks.size());
    std::ranges::transform(map.blocks, nearness.begin(),
                           [](const RunoffBlock& block) { return std::isnan(block.water) ? unknown_level : 0; });
    map.spread(nearness, 1);
    std::vector<float> levels(map.blocks.size());
    parallel_for(static_cast<std::size_t>(map.window.rows), context, "Finding the runoff", [&](std::size_t line) {
        for_each_sample({0, static_cast<int>(line), map.window.columns, 1}, [&](int column, int row) {
            const std::size_t slot = map.window.slot(column, row);
            std::size_t end = slot;
            for (float left = -nearness[slot]; left > 0 && map.blocks[end].next != end; end = map.blocks[end].next) {
                left -= map.blocks[end].step;
            }
            const float reached = std::fmax(map.blocks[end].brim, map.blocks[end].water_top);
            levels[slot] = std::fmax(unknown_level, std::min(reached - map.blocks[slot].brim, 0.0F));
        });
    });
    // So far, each is measured from its block's brim.
    map.spread(levels, fastest_thinning);
    for (std::size_t slot = 0; slot < levels.size(); ++slot) {
        const RunoffBlock& block = map.blocks[slot];
        levels[slot] = std::fmax(unknown_level, std::fmax(block.brim + levels[slot], block.water_top));
    }
    return levels;
}

} // namespace

Runoff::Runoff(const Heightmap& ground, const FirstFlood& own, const Context& context)
    : ground_(&ground), stride_((std::max(ground.grid().columns, ground.grid().rows) - 1) / most_blocks_a_side + 1),
      overview_{0, 0, (ground.grid().columns - 1) / stride_ + 1, (ground.grid().rows - 1) / stride_ + 1} {
    const Grid& grid = ground.grid();
    RunoffOverview map{overview_, Vec2{grid.cell_x, grid.cell_y} * stride_, std::vector<RunoffBlock>(overview_.size())};
    parallel_for(static_cast<std::size_t>(overview_.rows), context, "Finding the runoff", [&](std::size_t line) {
        for_each_sample({0, static_cast<int>(line), overview_.columns, 1}, [&](int column, int row) {
            map.blocks[overview_.slot(column, row)] = survey_block(
                ground, own, Window{column * stride_, row * stride_, stride_, stride_}.clipped(grid.whole()));
        });
    });
    find_brims(map);
    lead_downhill(map);
    std::vector<float> ponds(map.blocks.size());
    std::ranges::transform(map.blocks, ponds.begin(),
                           [](const RunoffBlock& block) { return std::fmax(0.0F, block.brim - block.land); });
    pond_depths_ = map.widened(ponds);
    drain_levels_ = map.widened(drain_levels_of(map, context));
}

double Runoff::read(const std::vector<float>& values, int column, int row) const {
    const auto index = [this](int sample, int blocks) {
        return std::clamp((sample + 0.5) / stride_ - 0.5, 0.0, blocks - 1.0);
    };
    return bilinear({index(column, overview_.columns), index(row, overview_.rows)},
                    [&](int c, int r) { return values[overview_.slot(c, r)]; });
}

double Runoff::rest(int column, int row) const { return ground_->at(column, row) + read(pond_depths_, column, row); }

double Runoff::ceiling(int column, int row) const {
    return std::min(rest(column, row), read(drain_levels_, column, row)) + held_back;
}

} // namespace headwater
