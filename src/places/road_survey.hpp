#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solve/waters.hpp"
#include "water/channels.hpp"

namespace headwater {

/// One point of a road, and the open water nearest to it.
struct RoadProbe {
    Vec2 at;
    Vec2 heading;
    /// Metres from the road's line to the water; negative over it, and infinite when none is near.
    double line_gap = std::numeric_limits<double>::infinity();
    double gap = line_gap; ///< Likewise from the nearer of the road's sides.
    double level = 0;
    const std::string* water = nullptr; ///< Its name.
    std::optional<InChannel> channel;   ///< Unless it is still water.

    [[nodiscard]] bool wet() const { return gap < 0; }
};

/// A part of a road that lies on the map.
struct RoadSurvey {
    const Road* road = nullptr;
    Polyline line; ///< Through the probes.
    std::vector<RoadProbe> probes;

    [[nodiscard]] double along(std::size_t probe) const { return line.along()[probe]; }
    [[nodiscard]] std::vector<Run> wet_runs() const {
        return runs_where(probes.size(), [this](std::size_t i) { return probes[i].wet(); });
    }
    /// The probe of a run that is farthest out in the water.
    [[nodiscard]] std::size_t midstream(Run run) const;
    /// "road 'name', at (x, y): text".
    [[nodiscard]] std::string about(std::size_t probe, Vec2 origin, const std::string& text) const;
};

/// All the open water of a world, as roads meet it. Points are local.
class OpenWater {
  public:
    /// The rivers' stations are local points. Both arguments must outlive it.
    OpenWater(std::span<const River> rivers, const Waters& still);
    OpenWater(const OpenWater&) = delete;
    OpenWater(OpenWater&&) = delete;
    OpenWater& operator=(const OpenWater&) = delete;
    OpenWater& operator=(OpenWater&&) = delete;
    ~OpenWater() = default;

    [[nodiscard]] const Channels& channels() const { return channels_; }
    [[nodiscard]] std::vector<RoadSurvey> survey(std::span<const Road> roads) const;

    /// Metres from a point to the edge of the nearest channel in daylight, even where a tunnel is nearer.
    [[nodiscard]] double gap_to_daylight(Vec2 point) const;

    /// Where a road's line crosses a river's, in the road's order, as its nearest probe and the place on the river.
    [[nodiscard]] std::vector<std::pair<std::size_t, InChannel>> intersections(const RoadSurvey& road) const;

  private:
    [[nodiscard]] RoadProbe probe(Vec2 point) const;
    [[nodiscard]] RoadProbe nearest_still_water(Vec2 point, double within) const;
    [[nodiscard]] RoadSurvey survey(const Road& road, std::span<const Vec2> part) const;

    const Waters* still_;
    double reach_;
    std::vector<Centreline> rivers_;
    Channels channels_;
    SparseGrid<std::int32_t> broads_; ///< The river that spreads over each sample, or -1.
};

/// An embankment or a cutting may be this steep where it stops short of a channel.
inline constexpr double steepest_grading = 1;

/// Metres of height that a road may be graded by, this far from the edge of open water.
constexpr double room_to_grade(double gap, double cell) { return steepest_grading * (gap - 2.2 * cell); }

} // namespace headwater
