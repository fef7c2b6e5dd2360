#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/grid.hpp"

namespace headwater {

/// Where a point lies in or beside one river.
struct InChannel {
    std::size_t river = 0;
    Place place;       ///< The nearest on its line.
    Station station;   ///< At that place.
    double along = 0;  ///< Metres from the source to that place.
    double offset = 0; ///< Metres from the line; positive to the left.
    double beyond = 0; ///< Metres outside the water's edge; negative in the channel.
};

/// All rivers, indexed by where they run. Points are local.
class Channels {
  public:
    /// Questions are quickest up to `reach` outside a water's edge. The rivers must outlive it.
    Channels(std::span<const Centreline> rivers, double reach);

    [[nodiscard]] std::span<const Centreline> rivers() const { return rivers_; }
    /// The rivers whose water comes within `margin` of a point, in the solution's order.
    [[nodiscard]] std::vector<InChannel> near(Vec2 point, double margin,
                                              std::optional<std::size_t> besides = std::nullopt) const;
    /// Where a point lies from one river, at any distance.
    [[nodiscard]] InChannel locate(Vec2 point, std::size_t river) const;

    /// Metres a second: fastest on the line, slower at the banks, and continuous where channels meet.
    /// It is zero from a sixth of a half width outside every channel.
    [[nodiscard]] Vec2 flow(Vec2 point) const;

  private:
    using Square = std::pair<int, int>;
    using Visit = std::pair<Square, std::size_t>;
    [[nodiscard]] Square square_of(Vec2 point) const;
    [[nodiscard]] Window squares_under(const Box& box) const;
    [[nodiscard]] std::span<const Visit> visits_to(Square square) const;

    std::span<const Centreline> rivers_;
    double reach_;
    double square_size_;
    std::vector<Visit> visits_; ///< Each square with each river that may reach it, sorted.
};

/// The flow at a point, from each river that may reach it, in order.
class FlowSum {
  public:
    void add(const Centreline& river, const Polyline::Nearest& nearest);
    [[nodiscard]] Vec2 flow() const;

  private:
    Vec2 sum_;
    double total_ = 0;
    double strongest_ = 0;
};

} // namespace headwater
