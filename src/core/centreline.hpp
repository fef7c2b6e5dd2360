#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/polyline.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// A stretch of consecutive indices, from `first` to `last` inclusive.
struct Run {
    std::size_t first = 0;
    std::size_t last = 0;
};

/// The longest runs of indices below `count` for which `holds(i)`.
template <typename Holds> std::vector<Run> runs_where(std::size_t count, const Holds& holds) {
    std::vector<Run> runs;
    for (std::size_t i = 0; i < count; ++i) {
        if (!holds(i)) {
            continue;
        }
        if (runs.empty() || runs.back().last + 1 != i) {
            runs.push_back({i, i});
        }
        runs.back().last = i;
    }
    return runs;
}

/// A solved river in local points, readable between its stations.
class Centreline {
  public:
    Centreline(const River& river, Vec2 origin);

    [[nodiscard]] const River& river() const { return *river_; }
    [[nodiscard]] const Polyline& line() const { return line_; }
    [[nodiscard]] double widest() const { return widest_; }
    [[nodiscard]] double widest_corridor() const { return widest_corridor_; }

    /// Its `at` is a local point. Between two kinds, the less ordinary one holds.
    [[nodiscard]] Station station(Place place) const;
    [[nodiscard]] Vec2 heading(std::size_t station) const { return headings_[station]; }
    /// The unit vector to the left bank.
    [[nodiscard]] Vec2 left(Place place) const;
    /// Every station, and places between them at most `metres` apart.
    [[nodiscard]] std::vector<Place> every(double metres) const;
    /// How far a local point lies outside the water's edge; negative in the channel.
    [[nodiscard]] double beyond_edge(const Polyline::Nearest& nearest) const {
        return nearest.distance - station(nearest.place).width / 2;
    }
    /// The first station that carries the flow which joins at a local point. Near the source, that is the source.
    [[nodiscard]] std::size_t junction_station(Vec2 point) const;
    /// The segments whose design corridor comes within `margin` of a local point.
    [[nodiscard]] std::vector<std::size_t> covering(Vec2 point, double margin) const;
    /// How far inside the corridor of these segments a local point lies; 0 outside it. Naming the `likeliest` to hold
    /// it only saves time.
    [[nodiscard]] double room(Vec2 point, std::span<const std::size_t> segments, std::size_t likeliest) const;
    /// For one segment, and negative outside it.
    [[nodiscard]] double room(Vec2 point, std::size_t segment) const {
        const Place place{segment, nearest_share(line_.points()[segment], line_.points()[segment + 1], point)};
        return mix(river_->stations[segment].corridor, river_->stations[segment + 1].corridor, place.t) -
               distance(point, line_.point(place));
    }

  private:
    const River* river_;
    Polyline line_;
    std::vector<Vec2> headings_;
    double widest_ = 0;
    double widest_corridor_ = 0;
};

/// How far from the water's edge a bank may take to reach the surface.
constexpr double bank_reach(double cell) { return 2 * cell + 1; }

/// They refer to the solution's rivers, so it must outlive them.
[[nodiscard]] std::vector<Centreline> centrelines_of(const Solution& solution);

} // namespace headwater
