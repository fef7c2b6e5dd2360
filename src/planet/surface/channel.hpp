#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "carve/sections.hpp"
#include "planet/surface/valley.hpp"

namespace headwater {

/// In gauges: the mean and the greatest length of a bend, along the valley.
inline constexpr double usual_bend = 12.5;
inline constexpr double longest_bend = 15;
/// In turns: the most that a channel heads off its valley's line.
inline constexpr double fullest_swing = 0.27;
/// In gauges.
inline constexpr double fullest_drift = 7;
/// The cell size for which the carve's cross-section is asked. No patch's own has a say.
inline constexpr double profile_cell = 1.5;

/// Water that is lower than this finds its own shore, as the sea does.
inline constexpr double tidal_level = 0.2;

/// From 0 at the sea's level to 1 where the ground must hold the water.
constexpr double embanked_at(double level) { return smoothstep(tidal_level / 6, tidal_level, level); }

/// Gauges that a bend reaches to the side, at most, for a swing in turns.
constexpr double bulge_for(double swing) { return longest_bend * swing * (1.6 + 2.6 * swing); }

/// Nothing of the channel, its banks or their blend lies farther from the valley's line.
[[nodiscard]] double channel_reach(const Knot& knot);

/// A control point of a channel's line.
struct ChannelPoint {
    Vec3 at;
    double along = 0; ///< As its valley's.
    double velocity = 0;
    double slope = 0;    ///< As its valley's.
    double corridor = 0; ///< Metres to each side within which the banks change the ground.
    Section halves;

    void add(const ChannelPoint& other, double weight);
    [[nodiscard]] double level() const { return halves[0].level; }
    [[nodiscard]] double depth() const { return halves[0].depth; }
    [[nodiscard]] double width() const { return halves[0].half_width + halves[1].half_width; }
};

struct ChannelArc {
    std::size_t number = 0; ///< From the source.
    Controls<ChannelPoint> controls;
    Arc shape;
    double corridor = 0;    ///< The widest on it.
    std::uint64_t seed = 0; ///< Its river's.
};

/// Where a position lies from a channel.
struct BesideChannel {
    ChannelPoint foot;
    Vec3 heading;
    HalfSection half;  ///< The one that faces the position.
    double offset = 0; ///< Metres from the line.

    /// Metres from the water's edge; negative in the channel.
    [[nodiscard]] double beyond() const { return offset - half.half_width; }
};

/// Unset if the position is outside the corridor. The arcs are one channel's, in order.
[[nodiscard]] std::optional<BesideChannel> locate(std::span<const ChannelArc* const> arcs, Vec3 position, Vec3 up);

/// A river's channel: a train of bends about its valley's line. Each is worked out when it is first needed, and depends
/// only on the valley and its own number. It keeps them, so each thread needs its own. The valley must outlive it.
class PlanetChannel {
  public:
    explicit PlanetChannel(const Valley& valley);

    /// At about this many of the valley's gauges from the source. The line's ends are the valley's.
    [[nodiscard]] ChannelPoint at(double along) const;
    /// Gauges by which the valley's floor lies to the left of its line, if it makes this share of the bends.
    [[nodiscard]] double floor_offset(double along, double follow);
    /// Appends the arcs of this stretch that may matter in a ball. Stretches must come in order.
    void gather(double from, double to, const Ball& ball, std::vector<const ChannelArc*>& arcs);

  private:
    /// Where one bend gives way to the next. x is along the valley and y is to its left, in gauges.
    struct Inflection {
        Vec2 at;
        Vec2 heading;
        double swing = 0;
    };
    /// A cubic Bézier curve between two inflections.
    using Bend = std::array<Vec2, 4>;
    struct Piece {
        Bend bend;
        std::optional<Ball> ball;
        std::vector<ChannelPoint> points;
        std::vector<ChannelArc> arcs;
    };

    [[nodiscard]] double start_of(std::size_t bend) const;
    [[nodiscard]] std::size_t bend_at(double along) const;
    [[nodiscard]] Inflection inflection(std::size_t number) const;
    [[nodiscard]] Bend bend(std::size_t number) const;
    [[nodiscard]] Knot knot_on(const Bend& bend, double t) const;
    [[nodiscard]] std::vector<ChannelPoint> points(std::size_t first, std::size_t count) const;
    [[nodiscard]] Piece& piece(std::size_t number);
    [[nodiscard]] Ball ball_round(const Bend& bend) const;
    void draw(Piece& piece, std::size_t number) const;
    [[nodiscard]] std::size_t arc_count() const;

    const Valley* valley_;
    std::size_t bends_;
    double pitch_; ///< The mean length of a bend.
    std::unordered_map<std::size_t, Piece> pieces_;
};

} // namespace headwater
