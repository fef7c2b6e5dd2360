#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "network/confluence.hpp"

namespace headwater {

struct PartedRivers {
    std::vector<River> rivers;
    std::map<Waters::Id, std::string> outlets;
};

/// A stream ends where it enters a large lake, and the lake's outlet is a river of its own, so that no channel is
/// dredged across the lake. The rivers named in `whole` run on through.
[[nodiscard]] PartedRivers part_at_lakes(const RiverSystem& system, const Waters& waters,
                                         const std::set<std::string>& whole);

} // namespace headwater
