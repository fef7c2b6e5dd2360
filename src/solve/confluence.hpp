#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/centreline.hpp"
#include "solve/brief.hpp"
#include "solve/line.hpp"

// A river that reaches an earlier one ends in it. `solved` holds the earlier ones, in local points.
namespace headwater {

/// The order in which to solve: a river that is drawn ending on another comes after it.
[[nodiscard]] std::vector<std::size_t> trunks_first(std::span<const Sketch> sketches);

/// If the sketch ends on another's, leads it on to where that river was really put.
void lead_to_trunk(Sketch& sketch, std::span<const Centreline> solved, Vec2 origin);

/// Cuts the line where it first nears a solved river and turns it in, pointing downstream.
/// Returns that river, or null.
const Centreline* join_trunk(Line& line, Brief& brief, std::span<const Centreline> solved);

/// Pins each end of the line that lies in a solved river's channel to that river's level.
void pin_to_trunks(const Line& line, Brief& brief, std::span<const Centreline> solved, const Centreline* trunk);

} // namespace headwater
