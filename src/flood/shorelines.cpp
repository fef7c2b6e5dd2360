#include "flood/shorelines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "core/parallel.hpp"
#include "core/polyline.hpp"
#include "water/lake_shape.hpp"
#include "water/shores.hpp"

namespace headwater {
namespace {

// In cells. A shore keeps so far from every sample that dropping points cannot make it meet another.
constexpr double shore_off_samples = 0.1;
constexpr double shore_tolerance = 0.06;
constexpr std::size_t longest_shore_chord = 32;

/// `trace_shores` joins what touches at a corner, and water does not pass there. So it is the land that is traced.
std::vector<std::vector<Crossing>> flood_crossings(const FloodDepths& depths) {
    std::vector<Window> parts = depths.tiles();
    for (Window& part : parts) {
        part = part.grown(1);
    }
    auto shores = trace_shores(depths.extent().grown(1), parts,
                               [&depths](int column, int row) { return depths.at(column, row) <= 0; });
    for (std::vector<Crossing>& shore : shores) {
        std::ranges::reverse(shore);
        for (Crossing& crossing : shore) {
            const auto [east, south] = Crossing::sides.at(crossing.side);
            crossing = {crossing.column + east, crossing.row + south, (crossing.side + 2) % 4};
        }
    }
    return shores;
}

/// The shores at the two ends of a run of wet samples belong to one sheet.
std::vector<std::size_t> sheets_of(const std::vector<std::vector<Crossing>>& shores) {
    std::vector<std::tuple<int, int, std::size_t>> ends;
    for (std::size_t i = 0; i < shores.size(); ++i) {
        for (const Crossing crossing : shores[i]) {
            if (crossing.side % 2 == 0) {
                ends.emplace_back(crossing.row, 2 * crossing.column + (crossing.side == 0 ? 1 : 0), i);
            }
        }
    }
    std::ranges::sort(ends);
    std::vector<std::size_t> sheets(shores.size());
    std::iota(sheets.begin(), sheets.end(), 0);
    const auto root = [&sheets](std::size_t i) {
        while (sheets[i] != i) {
            i = sheets[i] = sheets[sheets[i]];
        }
        return i;
    };
    for (std::size_t i = 0; i < ends.size(); i += 2) {
        const std::size_t west = root(std::get<2>(ends[i]));
        const std::size_t east = root(std::get<2>(ends[i + 1]));
        sheets[std::max(west, east)] = std::min(west, east);
    }
    for (std::size_t& sheet : sheets) {
        sheet = sheets[sheet];
    }
    return sheets;
}

/// Drops the points that the chord past them fits, in plan and in level.
std::vector<Vec3> thinned_shore(std::vector<Vec3> ring, double within) {
    ring.push_back(ring.front());
    std::vector<Vec3> kept{ring.front()};
    for (std::size_t from = 0, to = 2; to < ring.size(); ++to) {
        const double leeway =
            flood_level_tolerance + std::abs(ring[to].z - ring[from].z) / static_cast<double>(to - from);
        const auto fits = [&](Vec3 point) {
            const double t = nearest_share(ring[from].plan(), ring[to].plan(), point.plan());
            const Vec3 gap = ring[from] + (ring[to] - ring[from]) * t - point;
            return length(gap.plan()) <= within && std::abs(gap.z) <= leeway / 2;
        };
        if (to - from > longest_shore_chord || !std::ranges::all_of(std::span(ring).subspan(from, to - from), fits)) {
            from = to - 1;
            kept.push_back(ring[from]);
        }
    }
    return kept;
}

} // namespace

std::vector<Shoreline> shorelines_of(const Heightmap& ground, const FloodDepths& depths) {
    const auto crossings = flood_crossings(depths);
    const std::vector<std::size_t> sheets = sheets_of(crossings);
    std::vector<Shoreline> shores(crossings.size());
    parallel_for(shores.size(), [&](std::size_t i) {
        std::vector<Vec3> ring;
        ring.reserve(crossings[i].size());
        for (const Crossing at : crossings[i]) {
            const double level = static_cast<double>(ground.at(at.column, at.row)) + depths.at(at.column, at.row);
            ring.push_back(lifted(shore_at(at, ground, level, shore_off_samples), level));
        }
        const double cell = std::min(ground.grid().cell_x, ground.grid().cell_y);
        shores[i] = {thinned_shore(std::move(ring), shore_tolerance * cell), sheets[i]};
    });
    return shores;
}

std::vector<Polygon> flood_outlines(const World& world, const FloodDepths& depths) {
    const Grid& grid = world.ground.grid();
    // Short decimals, though never so coarse that two shores meet.
    double parts = 1000;
    while (parts * std::min(grid.cell_x, grid.cell_y) < 500) {
        parts *= 10;
    }
    std::map<std::size_t, Polygon> sheets;
    for (const Shoreline& shore : shorelines_of(world.ground, depths)) {
        Ring ring;
        ring.reserve(shore.points.size());
        for (const Vec3 point : shore.points) {
            const Vec2 scaled = (point.plan() + grid.origin()) * parts;
            ring.push_back(Vec2{std::round(scaled.x), std::round(scaled.y)} / parts);
        }
        Polygon& sheet = sheets[shore.sheet];
        Ring& place = signed_area(ring) > 0 ? sheet.outline : sheet.holes.emplace_back();
        place = std::move(ring);
    }
    std::vector<Polygon> outlines;
    outlines.reserve(sheets.size());
    for (auto& [number, sheet] : sheets) {
        outlines.push_back(std::move(sheet));
    }
    return outlines;
}

} // namespace headwater
