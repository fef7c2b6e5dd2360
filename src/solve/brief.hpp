#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/polyline.hpp"
#include "headwater/context.hpp"
#include "solve/land.hpp"

namespace headwater {

/// Metres along the guide.
struct Stretch {
    double from = 0;
    double to = 0;

    friend bool operator==(const Stretch&, const Stretch&) = default;
};

/// The flow that the catchment gives a river, in cubic metres a second at each point of a path near its line.
struct FlowPlan {
    Polyline path;
    std::vector<double> own;   ///< From its spring and the land beside it.
    std::vector<double> total; ///< With its tributaries.

    friend bool operator==(const FlowPlan&, const FlowPlan&) = default;
};

/// A place where branches take a share of the flow.
struct Split {
    Vec2 at;
    double share = 0;

    friend bool operator==(const Split&, const Split&) = default;
};

/// What the solver is asked for one river: its sketch, made local, turned downstream and fitted to the map.
struct Brief {
    Sketch sketch;
    const Land* land = nullptr;
    double cell = 0;
    Polyline guide;                ///< The sketch, bent through its pins and run out past the edges that it meets.
    std::vector<double> stops;     ///< Metres along the guide to each point that the line must pass through.
    std::vector<Stretch> off_map;  ///< Where the river is meant to be off the map.
    std::vector<Stretch> in_water; ///< Where it is meant to be in a lake or the sea.
    bool enters = false;           ///< It flows in over an edge.
    bool leaves = false;           ///< It flows out over an edge.
    std::optional<FlowPlan> flow;
    bool drawn = true;      ///< By the user, and not found by drainage.
    bool may_branch = true; ///< If it starts in another river's channel. Otherwise its source is moved clear.

    // What follows is known once the line has met the other waters.
    bool fed = false;    ///< Other water reaches its source, so it does not taper there.
    bool flares = false; ///< It ends in the sea.
    std::optional<Split> split;
    /// At an end that lies in another river, that river's width. No end may be wider than the channel it is in.
    Taper widest_ends{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    std::map<std::size_t, double> fixed_levels; ///< By station: those that share other water's surface.
    std::set<std::size_t> lake_stations;

    [[nodiscard]] double floor_width() const { return land->floor_width(); }
    [[nodiscard]] double narrowest() const;
    [[nodiscard]] double widest() const;
    [[nodiscard]] double meander() const { return sketch.meander.value_or(natural() ? 1 : 0); }
    [[nodiscard]] double variation() const { return sketch.variation.value_or(natural() ? 1 : 0); }
    [[nodiscard]] bool natural() const { return sketch.carve.style == BankStyle::natural; }

    /// How far the line may stray from the guide. It closes in on each stop, so that the line sweeps through.
    [[nodiscard]] double corridor_at(double along) const;
    /// Whether a place this far along and off the guide belongs to one of the stretches.
    [[nodiscard]] bool within(const std::vector<Stretch>& stretches, double along, double offset) const;
    /// "river 'name': text".
    [[nodiscard]] std::string about(const std::string& text) const;

    friend bool operator==(const Brief&, const Brief&) = default;
};

/// The sketch in local points, without repeats or loops, with its source first. Throws `InputError`.
[[nodiscard]] Sketch downstream_sketch(const Sketch& drawn, const Heightmap& ground, const Context& context);

/// `sketch` is local and downstream. Where its width follows its flow, that replaces the stated one.
[[nodiscard]] Brief brief_for(Sketch sketch, const Land& land, std::optional<FlowPlan> flow = {});

/// The worldwide mean: W = 7.2 Q^0.5.
inline double width_for(double discharge) { return 7.2 * std::sqrt(std::max(discharge, 0.0)); }

} // namespace headwater
