#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "water/surface/pegs.hpp"
#include "water/surface/plots.hpp"

namespace headwater {
namespace {

/// In cells.
constexpr int smallest_block = 4;

struct Sounding {
    std::size_t wet = 0;
    float lowest = std::numeric_limits<float>::infinity();
    float highest = -std::numeric_limits<float>::infinity();
    int column = 0; ///< Of the lowest.
    int row = 0;
};

/// The block lies in one of the still water's tiles.
Sounding sound(const Scene& scene, Window block) {
    Sounding found;
    const Window part = block.clipped(scene.ground->window());
    for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
        const std::span bodies = row_of(scene.still.bodies(), part, row);
        const std::span beds = row_of(*scene.ground, part, row);
        for (std::size_t i = 0; i < beds.size(); ++i) {
            if (bodies[i] != StillWater::dry) {
                ++found.wet;
                found.highest = std::max(found.highest, beds[i]);
                if (beds[i] < found.lowest) {
                    found = {found.wet, beds[i], found.highest, part.column + static_cast<int>(i), row};
                }
            }
        }
    }
    return found;
}

/// Whether a sample has shores close on both sides, which would otherwise leave the water between them no depth.
bool in_narrows(const Scene& scene, int column, int row) {
    const auto shore_towards = [&](int east, int south) {
        bool found = false;
        for (int i = 1; i <= smallest_block; ++i) {
            found = found || scene.still.at(column + i * east, row + i * south) == StillWater::dry;
        }
        return found;
    };
    return (shore_towards(1, 0) && shore_towards(-1, 0)) || (shore_towards(0, 1) && shore_towards(0, -1));
}

/// One peg for each block of open water. Blocks shrink towards shores, and where the depth changes fast.
void peg_open_water(Pegs& pegs, const Scene& scene, Window tile) {
    const Grid& grid = scene.ground->grid();
    std::vector<Window> blocks;
    for (int row = tile.row; row < tile.end_row(); row += plot_side) {
        for (int column = tile.column; column < tile.end_column(); column += plot_side) {
            blocks.push_back({column, row, plot_side, plot_side});
        }
    }
    while (!blocks.empty()) {
        const Window block = blocks.back();
        blocks.pop_back();
        const Sounding found = sound(scene, block);
        if (found.wet == 0) {
            continue;
        }
        const int half = block.columns / 2;
        const bool full = found.wet == block.size();
        const Vec2 point =
            full ? grid.local(block.column + half - 0.5, block.row + half - 0.5) : grid.local(found.column, found.row);
        const Peg peg = peg_on(scene, scene.still.beside(point), point);
        const bool uneven = found.highest - found.lowest > 1 + peg.at.z - found.highest && half > smallest_block;
        if (uneven || (!full && half >= smallest_block)) {
            for (const int corner : {0, 1, 2, 3}) {
                blocks.push_back({block.column + corner % 2 * half, block.row + corner / 2 * half, half, half});
            }
        } else if ((full || in_narrows(scene, found.column, found.row)) && !in_river(scene, point)) {
            pegs.add(peg);
        }
    }
}

} // namespace

Pegs peg_still_water(const Scene& scene) {
    const std::vector<Window> tiles = scene.still.tiles();
    const auto shores = shore_stretches(scene);
    std::vector<Pegs> parts(shores.size() + tiles.size());
    parallel_for(parts.size(), [&](std::size_t i) {
        if (i < shores.size()) {
            parts[i] = peg_shore(scene, shores[i]);
        } else {
            peg_open_water(parts[i], scene, tiles[i - shores.size()]);
        }
    });
    Pegs pegs;
    for (const Pegs& part : parts) {
        pegs.append(part);
    }
    return pegs;
}

} // namespace headwater
