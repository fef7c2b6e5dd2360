#pragma once

#include <span>
#include <vector>

#include "network/lakes.hpp"
#include "network/streams.hpp"

// The rivers that the user drew.
namespace headwater {

/// A sketch with the line that was found for it.
struct Drawn {
    std::size_t sketch = 0; ///< Its place in the user's order.
    Brief brief;
    Line line;
};

/// Finds each sketch's line, trunks first, and the lakes that it crosses. `system` gets the rivers as they are
/// without any streams, in the same order. Throws `InputError`.
[[nodiscard]] std::vector<Drawn> solve_sketches(Land& land, const Overview& overview, std::span<const Sketch> sketches,
                                                RiverSystem& system, const Context& context);

/// Throws `InputError` if none of the line is clear of other water.
[[nodiscard]] Meeting meeting_for(const Drawn& drawn, const RiverSystem& system);

} // namespace headwater
