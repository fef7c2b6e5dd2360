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

/// The rivers that one meets; null where it meets none.
struct Junctions {
    const Centreline* parent = nullptr; ///< It branches from this one.
    const Centreline* trunk = nullptr;  ///< It ends in this one.
};

/// Cuts the line where it first nears a solved river and turns it in, pointing downstream.
/// One that starts in a solved river's channel is led out of it likewise.
Junctions join_others(Line& line, Brief& brief, std::span<const Centreline> solved);

/// Pins the nodes that share their water with another river to its level.
void pin_to_others(const Line& line, Brief& brief, Junctions junctions);

} // namespace headwater
