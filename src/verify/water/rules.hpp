#pragma once

#include <optional>
#include <span>
#include <vector>

#include "headwater/water.hpp"
#include "verify/water/welded.hpp"

namespace headwater::water_checks {

/// Water that stands no more than this over the ground does not show.
inline constexpr double film = 0.02;
/// Metres that the surface may be off a level.
inline constexpr double same_level = 0.1;

/// Whether water at this height stands clear of the ground.
[[nodiscard]] bool shows(const Inspection& inspection, Vec3 local);

/// Whether a local point is off the map, or within a cell and a half of its edge or of NoData.
[[nodiscard]] bool by_void(const Inspection& inspection, Vec2 local);

/// Whether a river at this level has reached the sea, which the surface need not include.
[[nodiscard]] bool at_sea(const Inspection& inspection, double level);

/// For each point, the meeting with the surface that is nearest to it in height.
[[nodiscard]] std::vector<std::optional<Hit>> nearest_hits(const Welded& surface, std::span<const Vec3> points);

/// Local points on a lattice over a lake or the sea, at its level.
struct StillPoints {
    std::vector<Vec3> points;
    double spacing = 0;
};
[[nodiscard]] StillPoints points_on(const Lake& lake, const Inspection& inspection);

/// Where edges with one triangle can be seen, with their height over the ground.
struct OpenEdges {
    std::vector<Flaw> in_air;
    std::vector<Flaw> by_water; ///< More of the surface lies just beyond them.
};
[[nodiscard]] OpenEdges open_edges(const Inspection& inspection, const Welded& surface);

[[nodiscard]] Check check_seams(const Inspection& inspection, const Welded& surface, const OpenEdges& open);
[[nodiscard]] Check check_cracks(const Inspection& inspection, const Welded& surface, const OpenEdges& open);
[[nodiscard]] Check check_folds(const Inspection& inspection, const Welded& surface);
[[nodiscard]] Check check_layers(const Inspection& inspection, const Welded& surface);
[[nodiscard]] Check check_cover(const Inspection& inspection, const Welded& surface);
[[nodiscard]] Check check_spray(const Inspection& inspection, std::span<const Patch> patches);

} // namespace headwater::water_checks
