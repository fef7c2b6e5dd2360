#pragma once

#include <span>

#include "drainage/lattice.hpp"

// The three stages of `drain`, in order.
namespace headwater::drainage {

/// A map's heights, and its directions so far.
struct Routing {
    Lattice lattice;
    std::span<const float> heights;
    std::span<Direction> directions;
};

/// Sends each sample down its steepest slope, or leaves it `unrouted`.
void descend(const Routing& routing, const Grid& grid, const Context& context);

/// Leads the `unrouted` samples of each flat to its lower exits; failing those, off the map; failing that, to a `pit`.
void cross_flats(const Routing& routing, const Context& context);

/// Leads the water of every `pit` over the lowest passes to an outlet.
void open_depressions(const Routing& routing, const Context& context);

} // namespace headwater::drainage
