#include "hexes/floors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/maths.hpp"

namespace headwater {
namespace {

/// In spacings: how far past its plain a river holds the land.
constexpr double floor_reach = 0.55;
/// Metres of a floor over its river.
constexpr double floor_height = 0.45;

/// The most that a valley's side may have risen this far from its floor. It starts level, and ends steep.
double side_height(double metres, double foot) { return 1.1 * square(metres) / (metres + foot); }

/// Like `std::clamp`, with its corners rounded over `soft` metres.
double eased_between(double height, double lowest, double highest, double soft) {
    soft = std::min(soft, highest - lowest) + 1e-9;
    height = std::max(height, lowest) + square(std::max(0.0, soft - std::abs(height - lowest))) / (4 * soft);
    return std::min(height, highest) - square(std::max(0.0, soft - std::abs(height - highest))) / (4 * soft);
}

double beside_lake(double height, const Tarn& tarn, double level, Vec2 point, double ashore, double spacing) {
    constexpr double beach = 0.07;
    if (ashore < 0) {
        const double deepest = 2 + 0.03 * tarn.longest_radius();
        const double shelf = beach * tarn.offshore(point);
        return level - deepest * shelf / length(Vec2{deepest, shelf});
    }
    const double lowest = level + beach * ashore * 8 / (ashore + 8);
    const double highest = level + beach * ashore + 0.7 * side_height(ashore, spacing / 3);
    return mix(eased_between(height, lowest, highest, 1), height,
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
        const double piece_length = distance(piece.from.at, piece.to.at);
        const double share = closeness * piece_length;
        weight += share;
        // Round a bend, the water is higher than beside it.
        level += share * (near.level + 0.4 * (piece.from.level - piece.to.level) / (piece_length + 1e-9) *
                                           std::min(metres, near.plain));
        banked += share * (near.level == settings.sea_level ? 0 : 1);
        gap = std::min(gap, beyond);
        away = std::min(away, metres);
    }

    [[nodiscard]] double hold(double height, double reach, double strength) const {
        if (!(weight > 0)) {
            return std::min(height, inlet);
        }
        const double floor = level / weight + floor_height + 0.004 * std::min(away, reach);
        const double held =
            eased_between(height, floor, floor + 0.01 * away + 0.05 * gap + side_height(gap, reach / 3), 1.5);
        // Where a river lies at the sea's level, the land only gives way.
        const double wanted = mix(std::min({held, height, inlet}), held, banked / weight);
        return mix(std::min(height, inlet), wanted, strength * smoothstep(reach, 0.3 * reach, gap));
    }
};

} // namespace

std::vector<ValleyPiece> pieces_holding(std::span<const ValleyPiece> pieces, const Box& box, double spacing) {
    std::vector<ValleyPiece> near;
    std::ranges::copy_if(pieces, std::back_inserter(near), [&](const ValleyPiece& piece) {
        return piece.holds != HexValley::Holds::nothing && box_round(piece, floor_reach * spacing).overlaps(box);
    });
    return near;
}

void lay_floors(Heightmap& ground, Window block, std::span<const ValleyPiece> pieces,
                std::span<const HexBasin* const> lakes, const HexLattice& lattice) {
    const HexSettings& settings = lattice.map().settings;
    const Grid& grid = ground.grid();
    const double reach = floor_reach * lattice.spacing();
    const Box box = box_of(grid, block);
    const Vec2 middle = mix(box.low, box.high, 0.5);
    std::vector<ValleyPiece> near = pieces_holding(pieces, box, lattice.spacing());
    std::erase_if(near, [&](const ValleyPiece& piece) {
        return distance(nearest_on(piece, middle).at, middle) >
               reach + std::max(piece.from.plain, piece.to.plain) + distance(middle, box.low) + 1;
    });
    for_each_sample(block, [&](int column, int row) {
        const Vec2 point = grid.origin() + grid.local(column, row);
        double height = ground(column, row);
        double strength = 1;
        for (const HexBasin* basin : lakes) {
            const std::optional<Tarn>& tarn = basin->tarn;
            if (tarn && distance(point, tarn->middle()) < tarn->longest_radius() + lakeside * lattice.spacing()) {
                const double ashore = tarn->ashore(point);
                height = beside_lake(height, *tarn, basin->lake.level, point, ashore, lattice.spacing());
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
