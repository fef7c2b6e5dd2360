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
    for_each_sample(grid.samples_in(bounds.grown(grid.cell())), [&](int column, int row) {
        const auto corner = [&](int east, int south) {
            return portal.own(lifted(grid.local(column + east, row + south), ground.at(column + east, row + south)));
        };
        const std::array corners{corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)};
        if (std::ranges::any_of(corners, [](Vec3 point) { return std::isnan(point.z); })) {
            return;
        }
        std::vector<Facet> kept;
        bool blocks = false;
        for (const std::size_t i : {1U, 2U}) {
            const Facet within = split({corners[0], corners.at(i), corners.at(i + 1)}, barrel, kept);
            std::vector<Facet> beside;
            blocks = blocks || split(within, passage, beside).size() > 2;
            // The bed runs on under the water.
            kept.push_back(clipped(within, {{0, 0, 1}, culvert.floor}));
        }
        if (blocks) {
            culvert.hole.push_back({column, row});
            for (const Facet& polygon : kept) {
                add_face(culvert.paving, portal, polygon);
            }
        }
    });
}

} // namespace headwater
