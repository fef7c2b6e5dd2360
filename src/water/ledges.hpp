#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/centreline.hpp"

namespace headwater {

inline constexpr double gravity = 9.81;
/// A reach that is steeper than this is rapids.
inline constexpr double rapids_slope = 0.04;
/// A stretch between stations that is steeper than this is the face of a ledge.
inline constexpr double ledge_slope = 0.7;
/// Metres that a straight row of the surface keeps from a ledge's crooked face.
inline constexpr double row_clearance = 0.15;

/// Metres a second at which water leaves a lip.
[[nodiscard]] double speed_over(const Station& lip);
/// How far out it lands after a drop.
[[nodiscard]] double throw_of(const Station& lip, double drop);

/// The stations from lip to foot of each ledge. `along` is the metres to each station.
[[nodiscard]] std::vector<Run> faces_of(std::span<const Station> stations, std::span<const double> along);

/// A step in a river, from a riffle to a waterfall. `across` runs from -1 at the right edge to 1 at the left.
struct Ledge {
    struct Knot {
        double across = 0;
        double shift = 0; ///< Metres downstream of where the ledge crosses the river's line.
        double slide = 0; ///< Metres by which the face is longer here than in the stations.
    };

    Run stations;
    double lip = 0; ///< Metres from the source.
    double foot = 0;
    double drop = 0;
    /// The one rule from riffle to waterfall: 0 for no drop, and 1 from `waterfall_height`.
    double blend = 0;
    bool sheer = false; ///< The water leaves the lip. Otherwise it slides down a chute, straight across the river.
    double speed = 0;
    double landing = 0;      ///< Metres from the source.
    double pool = 0;         ///< Metres from the foot to the next lip, or to the mouth.
    std::uint64_t key = 0;   ///< A hash of its position, from which all its random values come.
    std::vector<Knot> knots; ///< The shape of the lip in plan, from right to left.
    double tongue = 0;       ///< The knot's `across` where the glassy pour is centred.

    [[nodiscard]] Knot knot_at(double across) const;
    [[nodiscard]] double shift_at(double across) const { return knot_at(across).shift; }
    /// Whether the water is still glassy as it pours over here. The blend trims this to the tongue alone.
    [[nodiscard]] bool pours_at(double across) const;
    /// From 0 to 1.
    [[nodiscard]] double random(int which, int number) const;
};

/// The ledges in a river's stations. The carve, the mesh and the spray all read them here, so they agree.
class Ledges {
  public:
    Ledges() = default;
    Ledges(const Centreline& river, std::uint64_t seed);

    [[nodiscard]] std::span<const Ledge> all() const { return ledges_; }
    /// Those with their lip between two distances from the source.
    [[nodiscard]] std::span<const Ledge> between(double from, double to) const;

    /// Those whose crooked face may reach a distance from the source.
    [[nodiscard]] std::span<const Ledge> round(double along) const { return between(along - reach_, along + reach_); }

    /// Metres from the lip, on its skewed line, over which a step is taken.
    struct Ramp {
        double start = 0;
        double end = 0;
    };
    /// How far the stations' level must be raised here, for each sheer ledge to follow its own line and this ramp.
    [[nodiscard]] double rise(const Polyline& line, Place place, double across, Ramp ramp) const;

  private:
    std::vector<Ledge> ledges_;
    double reach_ = 0; ///< The farthest that any face lies from its lip's station, with room to clear it.
};

[[nodiscard]] std::vector<Ledges> ledges_of(std::span<const Centreline> rivers, std::uint64_t seed);

} // namespace headwater
