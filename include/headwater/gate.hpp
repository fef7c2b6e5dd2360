#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/geometry.hpp"

// The gate for what stands beside the water: roads, bridges and buildings, held against a solution.
namespace headwater {

struct GateOptions {
    bool planned = false;             ///< The state of a feature that gives none.
    std::optional<std::string> layer; ///< Default: every layer.
};

enum class GateProblem : std::uint8_t {
    road_in_water,
    bridge_ends_in_water,
    bridge_under_water,
    building_in_water,
    on_regraded_ground,
};
inline constexpr std::array<std::string_view, 5> gate_problem_names{
    "road_in_water", "bridge_ends_in_water", "bridge_under_water", "building_in_water", "on_regraded_ground"};

/// One stretch of a feature that fails.
struct GateFault {
    GateProblem problem = GateProblem::road_in_water;
    std::string feature; ///< Its name, or its number in its layer, as "#12".
    std::string layer;
    std::string against; ///< The river, the lake or the graded road; empty for the sea.
    Vec2 at;             ///< A map point.
    double size = 0;     ///< Of the part that fails; 0 for a point.
    std::string unit;    ///< "m" or "m²".
    /// The greatest change of the ground under it, in metres up. Only for regraded ground in a carved folder.
    std::optional<double> moved;
    std::string what;
    std::string remedy;
};

struct GateReport {
    std::vector<GateFault> faults; ///< In the file's order.
    // Features that were checked.
    std::size_t roads = 0;
    std::size_t bridges = 0;
    std::size_t buildings = 0;
    // And those that were not.
    std::size_t off_map = 0;
    std::size_t others = 0; ///< Their attributes make them something else, such as a stream.
    std::vector<std::string> notices;

    [[nodiscard]] bool passed() const { return faults.empty(); }
};

/// Checks a vector or CSV file against a folder that `bake` wrote, with any goal but the ground alone.
/// Throws `InputError`, also if no feature could be checked, or `Cancelled`.
[[nodiscard]] GateReport check_features(const std::filesystem::path& folder, const std::filesystem::path& features,
                                        const GateOptions& options = {}, const Context& context = {});

[[nodiscard]] std::string gate_json(const GateReport& report);

} // namespace headwater
