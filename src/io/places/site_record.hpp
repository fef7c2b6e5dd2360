#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// Water whose edge the ground alone decides: the sea, or the broads of one river.
struct SpreadWater {
    std::string river;        ///< Empty for the sea.
    std::vector<Ring> shores; ///< In map points. Water lies inside an odd number of them.
};

/// `site.json`: what `check` needs to know of a map, beyond its solution.
struct SiteRecord {
    Grid grid;
    std::string own_crs;     ///< The WKT of the terrain file's own system, or empty.
    bool has_spread = false; ///< A carved folder leaves it out, since it can be found from the ground.
    std::vector<SpreadWater> spread;
    std::uint64_t world = 0; ///< Only written; `stamp_in` reads it.
};

[[nodiscard]] std::vector<SpreadWater> spread_waters(const Heightmap& ground, const Solution& solution);

[[nodiscard]] std::string site_json(const SiteRecord& site);
/// Throws `InputError`.
[[nodiscard]] SiteRecord read_site_record(const std::filesystem::path& file);

} // namespace headwater
