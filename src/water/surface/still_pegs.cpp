#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "water/shores.hpp"
#include "water/surface/pegs.hpp"

namespace headwater {
namespace {

// In cells.
constexpr double shore_tolerance = 0.2;
constexpr std::size_t longest_shore = 12;
constexpr int smallest_block = 4;
/// The water passes under an island with a shorter shore.
constexpr std::size_t smallest_island = 16;
/// Closer to a channel than this, the river pegs the water.
constexpr double river_margin = 0.75;

bool in_river(const Scene& scene, Vec2 point) { return !scene.channels.near(point, river_margin * scene.cell).empty(); }

Peg peg_on(const Scene& scene, StillWater::Body body, Vec2 point) {
    Peg peg{.at = lifted(point, scene.still.level(body, point))};
    if (const auto river = scene.still.river_of(body)) {
        peg.owner = static_cast<std::uint32_t>(*river);
        peg.course = course_of(scene, *river, point);
    }
    return peg;
}

/// The water is on the line's left. If the line is `closed`, its last point repeats its first.
void peg_shore(Pegs& pegs, const Scene& scene, std::span<const Vec2> traced, bool closed) {
    std::vector<Vec2> line = simplified(traced, shore_tolerance * scene.cell, longest_shore);
    if (closed && line.size() < 4) {
        line.assign(traced.begin(), traced.end());
    }
    const std::size_t last = line.size() - 1;
    const auto outward = [&](std::size_t segment) { return left_of(unit(line[segment] - line[segment + 1])); };
    Pegs::Id last_edge;
    Pegs::Id last_rim;
    for (std::size_t i = 0; i <= last; ++i) {
        const Peg peg = peg_on(scene, scene.still.beside(line[i]), line[i]);
        const Pegs::Id edge = pegs.add(peg);
        pegs.tie(std::exchange(last_edge, edge), edge);
        const Vec2 before = outward(i > 0 ? i - 1 : (last - 1) * static_cast<std::size_t>(closed));
        const Vec2 after = outward(i < last ? i : (last - 1) * static_cast<std::size_t>(!closed));
        // Round the tip of an inlet, one rim would cut the corner.
        const bool tip = dot(before, after) < 0.3 && cross(before, after) >= 0;
        const Vec2 middle = tip ? unit(left_of(before) - left_of(after)) : unit(before + after);
        for (const Vec2 way : tip ? std::vector{before, middle, after} : std::vector{middle}) {
            const Pegs::Id rim = add_rim(pegs, scene, peg, way, peg.at.z);
            pegs.tie(std::exchange(last_rim, rim), rim);
        }
    }
}

Pegs peg_ring(const Scene& scene, std::span<const Crossing> shore) {
    std::vector<Vec2> ring;
    ring.reserve(shore.size() + 1);
    double turning = 0;
    for (const Crossing crossing : shore) {
        const Vec2 wet = scene.ground->grid().local(crossing.column, crossing.row);
        const double level = scene.still.level(scene.still.at(crossing.column, crossing.row), wet);
        ring.push_back(shore_at(crossing, *scene.ground, level, 0.05));
        turning += ring.size() > 1 ? cross(ring[ring.size() - 2] - ring.front(), ring.back() - ring.front()) : 0;
    }
    Pegs pegs;
    if (turning < 0 && ring.size() < smallest_island) {
        return pegs;
    }
    const auto mouth = std::ranges::find_if(ring, [&](Vec2 point) { return in_river(scene, point); });
    const bool closed = mouth == ring.end();
    std::ranges::rotate(ring, mouth);
    ring.push_back(ring.front());
    for (const Run run : runs_where(ring.size(), [&](std::size_t i) { return closed || !in_river(scene, ring[i]); })) {
        if (run.last > run.first) {
            peg_shore(pegs, scene, std::span(ring).subspan(run.first, run.last - run.first + 1), closed);
        }
    }
    return pegs;
}

struct Sounding {
    std::size_t wet = 0;
    float lowest = std::numeric_limits<float>::infinity();
    float highest = -std::numeric_limits<float>::infinity();
    int column = 0; ///< Of the lowest.
    int row = 0;
};

Sounding sound(const Scene& scene, Window block) {
    Sounding found;
    for_each_sample(block, [&](int column, int row) {
        if (scene.still.at(column, row) != StillWater::dry) {
            const float bed = scene.ground->at(column, row);
            ++found.wet;
            found.highest = std::max(found.highest, bed);
            if (bed < found.lowest) {
                found = {found.wet, bed, found.highest, column, row};
            }
        }
    });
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
    constexpr int whole = SparseGrid<float>::tile_size;
    for (std::vector<Window> blocks{{tile.column, tile.row, whole, whole}}; !blocks.empty();) {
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
    const auto shores = trace_shores(scene.ground->grid().whole(), tiles, [&](int column, int row) {
        return scene.still.at(column, row) != StillWater::dry;
    });
    std::vector<Pegs> parts(shores.size() + tiles.size());
    parallel_for(parts.size(), [&](std::size_t i) {
        if (i < shores.size()) {
            parts[i] = peg_ring(scene, shores[i]);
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
