#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "headwater/flood.hpp"

// The bytes of a flood's files.
namespace headwater {

/// As in report.json and flood.json.
[[nodiscard]] nlohmann::ordered_json flood_rises_json(const FloodRises& rises);

[[nodiscard]] std::string flood_json(const FloodOptions& options, const FloodReport& report, const Grid& grid,
                                     std::uint64_t world);

/// 16-bit grey: the rise in `first_flood_steps` of the greatest, rounded up, and one more where it never floods.
[[nodiscard]] std::string first_flood_png(const FirstFlood& first);
inline constexpr unsigned first_flood_steps = 65534;

} // namespace headwater
