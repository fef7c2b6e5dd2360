#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "water/culverts/mason.hpp"

namespace headwater {
namespace {

using Facet = std::vector<Vec3>;

/// The points whose dot product with `outward` is at most `limit`.
struct HalfSpace {
    Vec3 outward;
    double limit = 0;
};

Facet clipped(const Facet& polygon, HalfSpace space) {
    Facet inside;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3 from = polygon[i];
        const Vec3 to = polygon[(i + 1) % polygon.size()];
        const double start = dot(from, space.outward) - space.limit;
        const double end = dot(to, space.outward) - space.limit;
        if (start <= 0) {
            inside.push_back(from);
        }
        if (start * end < 0) {
            inside.push_back(from + (to - from) * (start / (start - end)));
        }
    }
    return inside;
}

/// Returns the part of a polygon that is in all the spaces, and adds the others to `outside`.
Facet split(Facet polygon, std::span<const HalfSpace> spaces, std::vector<Facet>& outside) {
    for (const HalfSpace space : spaces) {
        outside.push_back(clipped(polygon, {space.outward * -1, -space.limit}));
        polygon = clipped(polygon, space);
    }
    return polygon;
}

struct HoleCell {
    bool has_ground = false;
    bool open = false;
    std::vector<Facet> kept; ///< Its ground, less what lies in the barrel.
};

/// Some engines can only drop all four cells round a sample, so each open cell is made one of such four.
void open_in_fours(std::vector<HoleCell>& cells, Window window) {
    const auto worth = [&](Window four) {
        int open = four.clipped(window) == four ? 0 : -4;
        for_each_sample(four.clipped(window), [&](int column, int row) {
            const HoleCell& cell = cells[window.slot(column, row)];
            open += cell.has_ground ? static_cast<int>(cell.open) : -4;
        });
        return open;
    };
    for_each_sample(window, [&](int c, int r) {
        if (!cells[window.slot(c, r)].open) {
            return;
        }
        const Window best =
            std::ranges::max({Window{c, r, 2, 2}, {c - 1, r, 2, 2}, {c, r - 1, 2, 2}, {c - 1, r - 1, 2, 2}}, {}, worth);
        for_each_sample(worth(best) > 0 ? best : Window{},
                        [&](int column, int row) { cells[window.slot(column, row)].open = true; });
    });
}

} // namespace

void open_ground(Culvert& culvert, const Portal& portal, const Heightmap& ground) {
    // The cut ends inside the walls and the deck, which hide its edges.
    const double half = (culvert.span + wall_thickness) / 2;
    const double back = culvert.length + wall_thickness / 2;
    const std::array<HalfSpace, 5> barrel{{{{1, 0, 0}, half},
                                           {{-1, 0, 0}, half},
                                           {{0, 1, 0}, back},
                                           {{0, -1, 0}, 0},
                                           {{0, 0, 1}, (culvert.soffit + culvert.deck) / 2}}};
    // The foot of a bank may stay in the barrel.
    const double clear = 0.35 * culvert.span;
    const std::array<HalfSpace, 3> passage{
        {{{1, 0, 0}, clear}, {{-1, 0, 0}, clear}, {{0, 0, -1}, -culvert.at.z - 0.1}}};
    const Grid& grid = ground.grid();
    Box bounds;
    for (const Vec2 corner : {Vec2{-half, 0}, Vec2{half, 0}, Vec2{-half, back}, Vec2{half, back}}) {
        bounds.include(portal.local(corner));
    }
    const Window window = grid.samples_in(bounds.grown(2 * grid.cell()));
    std::vector<HoleCell> cells(window.size());
    for_each_sample(window, [&](int column, int row) {
        const auto corner = [&](int east, int south) {
            return portal.own(lifted(grid.local(column + east, row + south), ground.at(column + east, row + south)));
        };
        const std::array corners{corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)};
        if (std::ranges::any_of(corners, [](Vec3 point) { return std::isnan(point.z); })) {
            return;
        }
        HoleCell& cell = cells[window.slot(column, row)];
        cell.has_ground = true;
        for (const std::size_t i : {1U, 2U}) {
            const Facet within = split({corners[0], corners.at(i), corners.at(i + 1)}, barrel, cell.kept);
            std::vector<Facet> beside;
            cell.open = cell.open || split(within, passage, beside).size() > 2;
            // The bed runs on under the water.
            cell.kept.push_back(clipped(within, {{0, 0, 1}, culvert.floor}));
        }
    });
    open_in_fours(cells, window);
    for_each_sample(window, [&](int column, int row) {
        if (const HoleCell& cell = cells[window.slot(column, row)]; cell.open) {
            culvert.hole.push_back({column, row});
            for (const Facet& polygon : cell.kept) {
                add_face(culvert.paving, portal, polygon);
            }
        }
    });
}

} // namespace headwater
