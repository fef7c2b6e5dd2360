#pragma once

#include "network/confluence.hpp"

namespace headwater {

/// Makes the river that a meeting describes, and adds it to the system. Returns its number.
/// It may turn a tributary in another way, if that makes a sounder junction. Throws `InputError` if its fixed levels
/// rise, or if it is a stream that would spill into another river; and then adds nothing.
std::size_t add_river(RiverSystem& system, const Meeting& asked, const Context& context);

/// Does the work of `add_river` for the memory to recall, but adds nothing. Any threads may at once.
void rehearse_river(const RiverSystem& system, const Meeting& asked, const Context& context);

/// `add_river`, followed by the branches of its delta if it has one.
std::size_t add_river_and_delta(RiverSystem& system, Meeting meeting, const Context& context);

} // namespace headwater
