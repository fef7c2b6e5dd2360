#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>

#include "carve/sections.hpp"
#include "core/bilinear.hpp"
#include "core/centreline.hpp"
#include "core/extent.hpp"
#include "headwater/heightmap.hpp"
#include "places/kept_ground.hpp"

namespace headwater {

/// The carve while it is being made.
struct Draft {
    explicit Draft(const Heightmap& old_ground)
        : ground(&old_ground), heights(tiled_extent(old_ground)),
          beyond_edge(tiled_extent(old_ground), std::numeric_limits<float>::infinity()) {}

    const Heightmap* ground;
    SparseHeights heights; ///< Set at every sample in a corridor that may change.
    /// Metres to the nearest water's edge of any river: negative in a channel, infinite outside the corridors and on
    /// kept ground or a road.
    SparseGrid<float> beyond_edge;

    [[nodiscard]] float at(int column, int row) const {
        const float height = heights.at(column, row);
        return std::isnan(height) ? ground->at(column, row) : height;
    }
    [[nodiscard]] double at_local(Vec2 point) const {
        return bilinear(ground->grid().index(point), [this](int column, int row) { return at(column, row); });
    }
};

class CarveMemory;

/// The farthest from a station that its section reads the ground, but for the cover of a tunnel.
[[nodiscard]] double section_reach(const Station& station, const CarveSettings& settings, double cell);
/// How far along a river the cover at a tunnel's mouth shapes the banks.
constexpr double mouth_reach(double width, double cell) { return 1.5 * width + 10 + 4 * cell; }

/// The farthest from a sample that its shape reads a river, given the corridor there and the metres between stations.
[[nodiscard]] double shaping_reach(double corridor, double step, double cell);

/// Shapes every corridor from its rivers' cross-sections, in the tiles that touch `shaped`.
[[nodiscard]] Draft shape_corridors(const Solution& solution, std::span<const Centreline> rivers,
                                    const Heightmap& ground, Window shaped, const KeptGround& kept, CarveMemory* memory,
                                    const Context& context);
/// The same in the tiles that are `wanted`, and quickly if those are few.
[[nodiscard]] Draft shape_part(std::span<const Centreline> rivers, const Heightmap& ground, WorldFacts world,
                               const KeptGround& kept, const std::function<bool(Window)>& wanted);

/// A shape that is right at every sample can be wrong between them, as an engine interpolates it. These lower
/// beds and raise banks just where that happens.
void deepen_beds(Draft& draft, std::span<const Centreline> rivers);
void seal_banks(Draft& draft, std::span<const Centreline> rivers, std::optional<double> sea_level);

/// Undoes any cut that would let a lake out beside its outlet, and any blend that would rise out of it.
void keep_lakes(Draft& draft, const Solution& solution);

/// The farthest that ground is heaped from a step, in metres.
constexpr double settling_reach(double cell) { return std::max(40.0, 8 * cell); }
/// The farthest from a sample that all these repairs read the draft.
constexpr double mending_reach(double cell) { return settling_reach(cell) + 2 * bank_reach(cell) + 2 * cell; }
/// Where two arms' earthworks meet in a step, heaps ground against its foot until it is no cliff.
void settle_cliffs(Draft& draft);

} // namespace headwater
