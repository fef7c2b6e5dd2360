#include <algorithm>
#include <array>
#include <cmath>

#include "core/maths.hpp"
#include "water/culverts/mason.hpp"

namespace headwater {
namespace {

// In metres, whatever the arch's size.
constexpr double parapet_height = 1;
constexpr double coping_height = 0.1;
constexpr double overhang = 0.05;
constexpr double ring_depth = 0.33;
constexpr double bar_size = 0.1;
constexpr double bar_spacing = 0.5;
constexpr double bars_inside = 1.5;
constexpr int ring_segments = 16;

/// A half ellipse on upright sides.
struct Arch {
    double middle = 0;
    double half_span = 0;
    double springing = 0;
    double rise = 0;

    /// From the left springing to the right one, `out` metres outside the opening and `inside` metres into the hill.
    [[nodiscard]] Vec3 point(int segment, double out, double inside) const {
        const double turns = 0.5 * segment / ring_segments;
        return {middle - (half_span + out) * sine_of_turns(turns + 0.25), inside,
                springing + (rise + out) * sine_of_turns(turns)};
    }
    [[nodiscard]] double height_at(double x) const {
        return springing + rise * std::sqrt(std::max(0.0, 1 - square((x - middle) / half_span)));
    }
};

/// The front of the wall, from a line of (x, height) up to the coping. It is one skin, just proud of the blocks behind
/// it, whose joints would show as hairlines.
void add_facing(Culvert& culvert, const Portal& portal, Vec2 from, Vec2 to) {
    constexpr double y = -0.03;
    const double top = culvert.deck + parapet_height - coping_height;
    add_face(culvert.masonry, portal,
             std::array<Vec3, 4>{{{from.x, y, from.y}, {to.x, y, to.y}, {to.x, y, top}, {from.x, y, top}}});
}

/// The vault, the ring of upright bricks round its mouth, and the wall above it.
void add_arch(Culvert& culvert, const Portal& portal, const Arch& arch) {
    const double back = culvert.length;
    double round = 0;
    for (int i = 0; i < ring_segments; ++i) {
        const Vec3 from = arch.point(i, 0, 0);
        const Vec3 to = arch.point(i + 1, 0, 0);
        const double next = round + length(to - from);
        const auto band = [&](std::array<Vec3, 4> corners, double width) {
            add_face(culvert.masonry, portal, corners,
                     std::array<Vec2, 4>{{{0, round}, {0, next}, {width, next}, {width, round}}});
        };
        const auto corner = [&](int segment, double out, double inside) {
            return arch.point(i + segment, out, inside);
        };
        band({corner(0, 0, back), corner(1, 0, back), corner(1, 0, -overhang), corner(0, 0, -overhang)},
             back + overhang);
        band({corner(0, 0, -overhang), corner(1, 0, -overhang), corner(1, ring_depth, -overhang),
              corner(0, ring_depth, -overhang)},
             ring_depth);
        band({corner(0, ring_depth, -overhang), corner(1, ring_depth, -overhang), corner(1, ring_depth, 0),
              corner(0, ring_depth, 0)},
             overhang);
        add_facing(culvert, portal, {from.x, from.z}, {to.x, to.z});
        round = next;
    }
}

void add_bars(Culvert& culvert, const Portal& portal, const Arch& arch) {
    const int each_side = static_cast<int>((arch.half_span - 1.5 * bar_size) / bar_spacing);
    for (int i = -each_side; i <= each_side; ++i) {
        const double x = arch.middle + i * bar_spacing;
        add_box(culvert.bars, portal, {x - bar_size / 2, bars_inside - bar_size / 2, culvert.floor},
                {x + bar_size / 2, bars_inside + bar_size / 2, arch.height_at(x) + 2 * bar_size});
    }
}

} // namespace

void build_structure(Culvert& culvert, const Portal& portal, const Arches& arches, double footing) {
    const double half = culvert.span / 2;
    const double outer = half + wall_thickness;
    const double back = culvert.length;
    const double deck = culvert.deck;
    const auto [left, right] = culvert.wings;
    const auto wall = [&](Vec3 low, Vec3 high) { add_box(culvert.masonry, portal, low, high); };
    for (int i = 0; i < arches.count; ++i) {
        const double start = -half + i * (arches.span + arches.pier);
        const Arch arch{start + arches.span / 2, arches.span / 2, culvert.at.z + arches.springing,
                        arches.soffit - arches.springing};
        add_arch(culvert, portal, arch);
        add_bars(culvert, portal, arch);
        wall({i > 0 ? start - arches.pier : -outer, 0, footing}, {start, back, deck});
        add_facing(culvert, portal, {i > 0 ? start - arches.pier : -left, footing}, {start, footing});
        const double end = start + arches.span;
        add_face(culvert.masonry, portal,
                 std::array<Vec3, 4>{{{start, 0, deck}, {end, 0, deck}, {end, back, deck}, {start, back, deck}}});
        wall({start, 0, footing}, {end, back, culvert.floor});
    }
    add_facing(culvert, portal, {half, footing}, {right, footing});
    wall({half, 0, footing}, {outer, back, deck});
    wall({-outer, back, footing}, {outer, back + wall_thickness, deck});
    wall({-left, 0, footing}, {-outer, wall_thickness, deck});
    wall({outer, 0, footing}, {right, wall_thickness, deck});
    const double coping = deck + parapet_height - coping_height;
    wall({-left, 0, deck}, {right, wall_thickness, coping});
    wall({-left - overhang, -overhang, coping}, {right + overhang, wall_thickness + overhang, coping + coping_height});

    const double dark = back - overhang;
    add_face(culvert.darkness, portal,
             std::array<Vec3, 4>{{{-half, dark, culvert.floor},
                                  {half, dark, culvert.floor},
                                  {half, dark, culvert.soffit},
                                  {-half, dark, culvert.soffit}}});
    // It stops under the soffit, so that the deck stays clear to walk on.
    add_box(culvert.blocker, portal, {-half, bars_inside - bar_size, culvert.floor},
            {half, bars_inside + bar_size, culvert.soffit - bar_size});
}

} // namespace headwater
