#include "hexes/floors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "core/polyline.hpp"

namespace headwater {
namespace {

/// In spacings: how far past its plain a river holds the land.
constexpr double floor_reach = 0.55;
/// Metres of a floor over its river.
constexpr double floor_height = 0.45;

Box box_round(const ValleyPiece& piece, double metres) {
    Box box = Box::around(piece.from.at, 0);
    box.include(piece.to.at);
    return box.grown(metres + std::max(piece.from.plain, piece.to.plain));
}

Thalweg nearest_on(const ValleyPiece& piece, Vec2 point) {
    const double t = nearest_share(piece.from.at, piece.to.at, point);
    return {mix(piece.from.at, piece.to.at, t), mix(piece.from.level, piece.to.level, t),
            mix(piece.from.plain, piece.to.plain, t)};
}

/// The most that a valley's side may have risen this far from its floor. It starts level, and ends steep.
double side_height(double metres, double foot) { return 1.1 * square(metres) / (metres + foot); }

/// Like `std::clamp`, with its corners rounded over `soft` metres.
double eased_between(double height, double lowest, double highest, double soft) {
    soft = std::min(soft, highest - lowest) + 1e-9;
    height = std::max(height, lowest) + square(std::max(0.0, soft - std::abs(height - lowest))) / (4 * soft);
    return std::min(height, highest) - square(std::max(0.0, soft - std::abs(height - highest))) / (4 * soft);
}

double beside_lake(double height, const HexBasin& basin, double ashore, double spacing) {
    constexpr double beach = 0.07;
    const double level = basin.lake.level;
    if (ashore < 0) {
        const double deepest = 2 + 0.03 * basin.tarn.value().longest_radius();
        return level + deepest * beach * ashore / length(Vec2{deepest, beach * ashore});
    }
    const double lowest = level + beach * ashore * 20 / (ashore + 20);
    const double highest = level + beach * ashore + 0.7 * side_height(ashore, spacing / 3);
    return mix(eased_between(height, lowest, highest, 2), height,
               smoothstep(0.4 * spacing, lakeside * spacing, ashore));
}

/// The rivers near a point, the nearest weighing by far the most.
struct RiversNear {
    double weight = 0;
    double level = 0;
    double banked = 0;
    double gap = std::numeric_limits<double>::infinity();   ///< Metres to the nearest plain.
    double away = std::numeric_limits<double>::infinity();  ///< Metres to the nearest line.
    double inlet = std::numeric_limits<double>::infinity(); ///< The highest that the ground may be beside the sea's.
    double inlet_gap = std::numeric_limits<double>::infinity();

    void add(const ValleyPiece& piece, Vec2 point, double reach, const HexSettings& settings) {
        const Thalweg near = nearest_on(piece, point);
        const double metres = distance(point, near.at);
        const double beyond = std::max(0.0, metres - near.plain);
        if (beyond >= reach) {
            return;
        }
        if (piece.holds == HexValley::Holds::sea) {
            // It fades by rising out of the land's reach.
            inlet = std::min(inlet, near.level + side_height(beyond, reach / 3) * reach / (reach - beyond));
            return;
        }
        const double closeness =
            square(1 - beyond / reach) / square(square(square(metres) + square(2 * settings.cell_size + 2)));
        const double share = closeness * distance(piece.from.at, piece.to.at);
        weight += share;
        level += share * near.level;
        banked += share * (near.level == settings.sea_level ? 0 : 1);
        gap = std::min(gap, beyond);
        away = std::min(away, metres);
    }

    [[nodiscard]] double hold(double height, double reach, double strength) const {
        if (!(weight > 0)) {
            return std::min(height, inlet);
        }
        const double floor = level / weight + floor_height + 0.012 * std::min(away - gap, reach);
        const double held =
            eased_between(height, floor + 0.06 * gap, floor + 0.06 * gap + side_height(gap, reach / 3), 3);
        // Where a river lies at the sea's level, the land only gives way.
        const double wanted = mix(std::min({held, height, inlet}), held, banked / weight);
        return mix(std::min(height, inlet), wanted, strength * smoothstep(reach, 0.3 * reach, gap));
    }
};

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

void sink_valleys(Heightmap& nodes, std::span<const ValleyPiece> pieces, double spacing) {
    constexpr double side_slope = 0.3;
    const Heightmap upland = nodes.copy();
    const double cell = nodes.grid().cell();
    for (const ValleyPiece& piece : pieces) {
        const Box box = box_round(piece, valley_side_reach * spacing);
        const Window near{static_cast<int>(std::floor(box.low.x / cell)),
                          static_cast<int>(std::floor(-box.high.y / cell)),
                          static_cast<int>((box.high.x - box.low.x) / cell) + 2,
                          static_cast<int>((box.high.y - box.low.y) / cell) + 2};
        const double lowest = std::min(piece.from.level, piece.to.level);
        for_each_sample(near.clipped(nodes.window()), [&](int column, int row) {
            float& height = nodes(column, row);
            if (height <= lowest) {
                return;
            }
            const Vec2 point{column * cell, -row * cell};
            const Thalweg bottom = nearest_on(piece, point);
            const double depth = upland.at(column, row) - bottom.level;
            // A deeper valley is wider.
            const double side = std::min(valley_side_reach * spacing, 1.1 * spacing + depth / side_slope);
            const double t = std::max(0.0, distance(point, bottom.at) - bottom.plain) / side;
            if (depth > 0 && t < 1) {
                height = std::min(height, static_cast<float>(bottom.level + depth * t * (2 - t)));
            }
        });
    }
}

void lay_floors(Heightmap& ground, Window block, std::span<const ValleyPiece> pieces,
                std::span<const HexBasin* const> lakes, const HexLattice& lattice) {
    const HexSettings& settings = lattice.map().settings;
    const Grid& grid = ground.grid();
    const double reach = floor_reach * lattice.spacing();
    const Box box = box_of(grid, block);
    const Vec2 middle = mix(box.low, box.high, 0.5);
    std::vector<ValleyPiece> near;
    std::ranges::copy_if(pieces, std::back_inserter(near), [&](const ValleyPiece& piece) {
        return box_round(piece, reach).overlaps(box) &&
               distance(nearest_on(piece, middle).at, middle) <
                   reach + std::max(piece.from.plain, piece.to.plain) + distance(middle, box.low) + 1;
    });
    for_each_sample(block, [&](int column, int row) {
        const Vec2 point = grid.origin() + grid.local(column, row);
        double height = ground(column, row);
        double strength = 1;
        for (const HexBasin* basin : lakes) {
            const Tarn& tarn = basin->tarn.value();
            if (distance(point, tarn.middle()) < tarn.longest_radius() + lakeside * lattice.spacing()) {
                const double ashore = tarn.ashore(point);
                height = beside_lake(height, *basin, ashore, lattice.spacing());
                strength *= smoothstep(0, 4 * settings.cell_size + 6, ashore);
            }
        }
        RiversNear rivers;
        for (const ValleyPiece& piece : near) {
            rivers.add(piece, point, reach, settings);
        }
        ground(column, row) = static_cast<float>(rivers.hold(height, reach, strength));
    });
}

} // namespace headwater
