#pragma once

#include <limits>
#include <string>
#include <vector>

#include "core/polyline.hpp"
#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"
#include "headwater/settings.hpp"

namespace headwater {

/// Metres along the guide.
struct Stretch {
    double from = 0;
    double to = 0;
};

/// What the solver is asked for one river: its sketch, made local, turned downstream and fitted to the map.
struct Brief {
    Sketch sketch;
    SolveSettings settings;
    double cell = 0;
    Polyline guide;               ///< The sketch, bent through its pins and run out past the edges that it meets.
    std::vector<double> stops;    ///< Metres along the guide to each point that the line must pass through.
    std::vector<Stretch> off_map; ///< Where the river is meant to be off the map.
    bool enters = false;          ///< It flows in over an edge, instead of rising at a spring.
    bool leaves = false;          ///< It flows out over an edge.

    /// At an end that lies in another river, that river's width. No end may be wider than the channel it is in.
    Taper widest_ends{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

    /// No station is narrower than this.
    [[nodiscard]] double floor_width() const { return std::max(2 * cell, 1.5 * settings.texel_size); }
    [[nodiscard]] double narrowest() const;
    [[nodiscard]] double widest() const;
    [[nodiscard]] double meander() const { return sketch.meander.value_or(natural() ? 1 : 0); }
    [[nodiscard]] double variation() const { return sketch.variation.value_or(natural() ? 1 : 0); }
    [[nodiscard]] bool natural() const { return sketch.carve.style == BankStyle::natural; }

    /// How far the line may stray from the guide. It closes in on each stop, so that the line sweeps through.
    [[nodiscard]] double corridor_at(double along) const;
    /// Whether the line may lie at or past the map's edge, this far along and off the guide.
    [[nodiscard]] bool may_leave_map(double along, double offset) const;
    /// "river 'name': text".
    [[nodiscard]] std::string about(const std::string& text) const;
};

/// The sketch in local points, without repeats or loops, with its source first. Throws `InputError`.
[[nodiscard]] Sketch downstream_sketch(const Sketch& drawn, const Heightmap& ground, const Context& context);

/// `sketch` comes from `downstream_sketch`.
[[nodiscard]] Brief brief_for(Sketch sketch, const Heightmap& ground, const SolveSettings& settings);

} // namespace headwater
