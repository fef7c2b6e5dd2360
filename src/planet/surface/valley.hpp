#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "headwater/context.hpp"
#include "planet/continents.hpp"
#include "planet/surface/arc.hpp"
#include "planet/surface/ball_tree.hpp"

// A river is refined in two steps. Its *valley* is a smooth line with levels and sizes, worked out for the whole planet
// at once. Its *channel* winds about that line, and is worked out only where it is asked for.
namespace headwater {

/// A control point of a valley's line. Lengths are metres unless they say otherwise.
struct Knot {
    Vec3 at;
    double gauge = 0; ///< The unit of the river's bends: its width, or less where the cube's faces shear little.
    double along = 0; ///< Gauges from the source.
    double width = 0;
    double level = 0;
    double slope = 0;
    double depth = 0;
    double flow = 0;          ///< The discharge, evened out over junctions.
    double own_discharge = 0; ///< These two leave the tributaries out.
    double own_catchment = 0;
    double swing = 0;  ///< The most turns by which the channel may head off this line.
    double drift = 0;  ///< The most gauges by which a train of bends may lie off it.
    double follow = 0; ///< The share of the bends that the valley's floor makes too.
    double bank = 0;   ///< From the water up to the flood plain.
    double plain = 0;  ///< Half the flood plain's width.
    double belt = 0;   ///< From this line to the farthest that the flood plain goes.
    double reach = 0;  ///< From this line to the top of the valley's sides.

    void add(const Knot& other, double weight);
};

/// Where a tributary ends.
struct Join {
    std::size_t tributary = 0;
    double along = 0; ///< The trunk's gauges from its source.
    double discharge = 0;
    double catchment = 0;
};

struct Valley {
    std::uint64_t seed = 0;
    std::vector<Knot> knots; ///< Three or more, closer together near junctions and ends.
    std::vector<Join> joins; ///< From source to mouth.
    std::optional<std::size_t> trunk;
    double joins_at = 0; ///< Its trunk's gauges from the source.

    [[nodiscard]] std::size_t arcs() const { return knots.size() - 2; }
    [[nodiscard]] Controls<Knot> controls(std::size_t arc) const {
        return {std::span(knots).subspan(arc).first<3>(), arc == 0, arc + 1 == arcs()};
    }

    struct Place {
        Knot knot;
        Vec3 heading;
    };
    /// At this `along`, or the nearer end.
    [[nodiscard]] Place place_at(double along) const;
    /// Metres from the source to each knot.
    [[nodiscard]] std::vector<double> metres() const;
};

/// Indexes each arc with the greatest `reach_of` its knots.
[[nodiscard]] BallTree index_of(std::span<const Valley> valleys, double (*reach_of)(const Knot&));

/// One for each course, with its line, widths and flows.
[[nodiscard]] std::vector<Valley> lay_valleys(const Continents& continents, const Context& context);
/// Gives them their levels, depths, meanders and cross-sections.
void grade_valleys(std::span<Valley> valleys, const Continents& continents, const Context& context);

/// Calls `visit(river)` for all, side by side, but for none until its trunk is done.
void from_trunks_up(std::span<const Valley> valleys, const Context& context,
                    const std::function<void(std::size_t)>& visit);

} // namespace headwater
