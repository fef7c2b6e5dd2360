#include "hexes/valley_sides.hpp"

#include <cmath>
#include <limits>

#include "core/maths.hpp"

namespace headwater {
namespace {

/// Calls `visit(slot, point)` for at least the nodes within some metres of a piece's plain.
template <typename Visit>
void for_each_node_near(const Heightmap& nodes, const ValleyPiece& piece, double metres, const Visit& visit) {
    const double cell = nodes.grid().cell();
    const Box box = box_round(piece, metres);
    const Window near{static_cast<int>(std::floor(box.low.x / cell)), static_cast<int>(std::floor(-box.high.y / cell)),
                      static_cast<int>((box.high.x - box.low.x) / cell) + 2,
                      static_cast<int>((box.high.y - box.low.y) / cell) + 2};
    for_each_sample(near.clipped(nodes.window()), [&](int column, int row) {
        visit(nodes.window().slot(column, row), Vec2{column * cell, -row * cell});
    });
}

/// The water's level, as far as a piece can tell it for a point. Past its ends, the next pieces know better.
double level_beside(const ValleyPiece& piece, const Thalweg& bottom, Vec2 point) {
    const double metres = distance(piece.from.at, piece.to.at);
    const double ahead = std::abs(dot(point - bottom.at, piece.to.at - piece.from.at)) / metres;
    return bottom.level - ahead * (0.02 + 2 * std::abs(piece.from.level - piece.to.level) / metres);
}

/// Where a river cannot run under the upland, the land rises widely round it, so that it is on no ridge.
void raise_round_rivers(Heightmap& nodes, std::span<const ValleyPiece> pieces, const HexLattice& lattice) {
    const Heightmap upland = nodes.copy();
    const double sea = lattice.map().settings.sea_level.value_or(-std::numeric_limits<double>::infinity());
    const double reach = valley_side_reach * lattice.spacing();
    for (const ValleyPiece& piece : pieces) {
        const double brim = incision_of(0);
        const auto raise = [&](std::size_t slot, Vec2 point) {
            const double height = upland.samples()[slot];
            if (height < std::max(piece.from.level, piece.to.level) + brim && height > sea) {
                const Thalweg bottom = nearest_on(piece, point);
                const double share =
                    smoothstep(reach, reach / 3, distance(point, bottom.at)) * std::min(1.0, height - sea);
                const double raised = mix(height, level_beside(piece, bottom, point) + brim, share);
                nodes.samples()[slot] = std::max(nodes.samples()[slot], static_cast<float>(raised));
            }
        };
        if (piece.holds == HexValley::Holds::river && piece.from.at != piece.to.at) {
            for_each_node_near(nodes, piece, reach, raise);
        }
    }
}

/// A deep valley's side may have cut the land from under a higher river. This gives that its own valley back.
void shore_up_rivers(Heightmap& nodes, std::span<const ValleyPiece> pieces, const HexLattice& lattice) {
    const double spacing = lattice.spacing();
    const double reach = valley_side_reach * spacing;
    const auto for_each_river = [&](const auto& visit) {
        for (const ValleyPiece& piece : pieces) {
            if (piece.holds == HexValley::Holds::river && piece.from.at != piece.to.at) {
                for_each_node_near(nodes, piece, reach,
                                   [&](std::size_t slot, Vec2 point) { visit(piece, nodes.samples()[slot], point); });
            }
        }
    };
    // Each slope ends in a wall at the limit of its reach, where no land is likely to meet it.
    const auto slope_over = [&](double metres, double slope) {
        return slope * metres * (1 + square(metres) / (reach * std::max(reach - metres, 1e-9)) / 4);
    };
    for_each_river([&](const ValleyPiece& piece, float& height, Vec2 point) {
        const bool tidal = piece.to.level - incision_of(0) < lattice.map().settings.sea_level;
        if (height < piece.from.level + incision_of(0) && !tidal) {
            const Thalweg bottom = nearest_on(piece, point);
            const double beyond = std::max(0.0, distance(point, bottom.at) - bottom.plain);
            const double shoulder = level_beside(piece, bottom, point) + std::min(0.03 * beyond, incision_of(0)) -
                                    std::max(0.0, slope_over(beyond, 0.4) - 0.3 * spacing);
            height = beyond < reach ? std::max(height, static_cast<float>(shoulder)) : height;
        }
    });
    for_each_river([&](const ValleyPiece& piece, float& height, Vec2 point) {
        if (height > piece.to.level + 0.9 * (distance(point, piece.to.at) - piece.to.plain - spacing / 2)) {
            const Thalweg bottom = nearest_on(piece, point);
            const double beyond = std::max(0.0, distance(point, bottom.at) - bottom.plain);
            height =
                beyond < reach ? std::min(height, static_cast<float>(bottom.level + slope_over(beyond, 0.9))) : height;
        }
    });
}

} // namespace

std::vector<ValleyPiece> pieces_in(std::span<const HexBasin> basins, const Box& box) {
    std::vector<ValleyPiece> pieces;
    for (const HexBasin& basin : basins) {
        for (const HexValley& valley : basin.valleys) {
            for (std::size_t i = 1; i < valley.points.size(); ++i) {
                if (const ValleyPiece piece{valley.points[i - 1], valley.points[i], valley.holds};
                    box_round(piece, 0).overlaps(box)) {
                    pieces.push_back(piece);
                }
            }
        }
    }
    return pieces;
}

void sink_valleys(Heightmap& nodes, std::span<const ValleyPiece> pieces, const HexLattice& lattice) {
    constexpr double side_slope = 0.3;
    const double spacing = lattice.spacing();
    raise_round_rivers(nodes, pieces, lattice);
    const Heightmap upland = nodes.copy();
    // A deeper valley is wider.
    const auto side_for = [&](double depth) {
        return std::min(valley_side_reach * spacing, 1.1 * spacing + depth / side_slope);
    };
    for (const ValleyPiece& piece : pieces) {
        const double lowest = std::min(piece.from.level, piece.to.level);
        const double extent = distance(piece.from.at, piece.to.at) + std::max(piece.from.plain, piece.to.plain);
        for_each_node_near(nodes, piece, valley_side_reach * spacing, [&](std::size_t slot, Vec2 point) {
            float& height = nodes.samples()[slot];
            const Vec2 offset = point - piece.from.at;
            if (height <= lowest || dot(offset, offset) > square(extent + side_for(upland.samples()[slot] - lowest))) {
                return;
            }
            const Thalweg bottom = nearest_on(piece, point);
            const double depth = upland.samples()[slot] - bottom.level;
            const double t = std::max(0.0, distance(point, bottom.at) - bottom.plain) / side_for(depth);
            if (depth > 0 && t < 1) {
                height = std::min(height, static_cast<float>(bottom.level + depth * t * (2 - t)));
            }
        });
    }
    shore_up_rivers(nodes, pieces, lattice);
}

} // namespace headwater
