#pragma once

#include <optional>
#include <string>
#include <vector>

#include "network/confluence.hpp"
#include "network/overview.hpp"

// Reads the streams off the overview's drainage. They are paths with flows, not yet rivers.
namespace headwater {

struct Stream {
    std::string name;
    FlowPlan flow;
    std::optional<std::size_t> trunk;     ///< The stream that it ends in; always an earlier one.
    std::optional<std::size_t> continues; ///< The sketched river whose water it carries on.
    bool declared = false;                ///< It starts at a declared spring.
    bool leaves = false;                  ///< It ends at the edge of the map or of its data.
    bool fed = false;                     ///< Another stream ends at its source.
};

/// The cells where a sketched river takes all the water that reaches it, each with the nearest station.
[[nodiscard]] std::vector<std::pair<Cell, Link>> sketched_cells(const Land& land, const Overview& overview,
                                                                const RiverSystem& sketched);

/// The sketched rivers come first, in their order, with the flow that the land gives them.
/// Throws `InputError` if there are too many.
[[nodiscard]] std::vector<Stream> find_streams(const Land& land, const Overview& overview, const RiverSystem& sketched,
                                               const Context& context);

} // namespace headwater
