#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "core/centreline.hpp"
#include "network/flow_graph.hpp"
#include "solve/brief.hpp"
#include "solve/line.hpp"

namespace headwater {

/// The rivers that are finished so far, in local points. Later ones fit themselves to these.
struct RiverSystem {
    std::deque<River> rivers; ///< A deque, so that `lines` can refer to them as it grows.
    std::vector<Centreline> lines;
    std::map<Waters::Id, Link> outlets; ///< For a lake that a river leaves, that river's last station in it.
};

/// A line that has met the other waters, with its brief brought up to date.
struct Meeting {
    Brief brief;
    Line line;
    Line approach;                     ///< If it has a trunk, the line before it was turned in.
    std::optional<std::size_t> parent; ///< The river that it branches from.
    std::optional<std::size_t> trunk;  ///< The river that it ends in.
    Waters::Id into = Waters::dry;     ///< The lake or sea that it ends in.
    std::vector<Waters::Id> lakes;     ///< Those that it flows through or out of, in order.
};

/// Cuts a line where it first nears another river, the sea, or a lake that it cannot flow through, and turns it
/// in, pointing downstream. One that starts in a river's channel is led out of it likewise. Unset if too little
/// of the line is clear of other water.
[[nodiscard]] std::optional<Meeting> meet_others(Brief brief, Line line, const RiverSystem& system);

/// Metres along a trunk for each metre that a tributary closes on it: an angle of about 35 degrees.
inline constexpr double usual_slant = 1.4;

/// A way to turn a tributary in.
struct Aim {
    std::size_t trunk = 0;
    double slant = usual_slant;
    std::size_t nodes_sooner = 0; ///< Than it must turn.
};

/// A meeting that has a trunk, turned in another way. Unset if that leaves too little of it, or skips a pin.
[[nodiscard]] std::optional<Meeting> aimed(Meeting meeting, Aim aim, const RiverSystem& system);

/// Whether a channel at this point leaves no room for a bank between it and a finished river.
[[nodiscard]] bool is_crowded(Vec2 point, double width, const Brief& brief, const RiverSystem& system);

} // namespace headwater
