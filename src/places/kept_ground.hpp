#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "headwater/places.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {

/// The ground that keeps its heights: protected areas, and existing roads but for their bridges. It includes a margin,
/// so that the heights between the samples are kept too. Points are local.
class KeptGround {
  public:
    /// A short piece of a road or of an area's boundary, and how far round it the ground is kept.
    struct Edge {
        Vec2 from;
        Vec2 to;
        double radius = 0;
        std::size_t owner = 0;
    };

    /// The kept ground as seen from inside one circle.
    class Nearby {
      public:
        /// Metres to the kept ground, and 0 on it. Any answer over the `within` that was asked for means only that.
        [[nodiscard]] double gap(Vec2 point) const;
        [[nodiscard]] const std::vector<const Edge*>& edges() const { return edges_; }

      private:
        friend KeptGround;
        const KeptGround* kept_ = nullptr;
        std::vector<const Edge*> edges_;
    };

    KeptGround(const Places& places, std::span<const RoadCrossing> crossings, const Grid& grid);
    /// It answers only for the points in a window's tiles.
    KeptGround(const Places& places, std::span<const RoadCrossing> crossings, const Grid& grid, Window window);

    [[nodiscard]] bool empty() const { return owners_.empty(); }
    [[nodiscard]] Nearby around(Vec2 centre, double radius, double within) const;
    /// Metres to the kept ground, from 0 on it to at most `within`.
    [[nodiscard]] double gap(Vec2 point, double within) const;
    [[nodiscard]] bool holds(Vec2 point) const { return gap(point, 1) == 0; }
    /// Such as "road 'Mill Lane'". There must be some kept ground.
    [[nodiscard]] const std::string& nearest_owner(Vec2 point) const;

    /// From 0, where a channel of this width has room for its banks, to 1 where it would have to go under.
    [[nodiscard]] double intrusion(Vec2 point, double width) const;

  private:
    void add_line(std::span<const Vec2> points, double radius);
    void add_road(const Road& road, std::span<const RoadCrossing> crossings);
    [[nodiscard]] Window buckets_of(const Box& box) const;
    [[nodiscard]] bool enclosed(Vec2 point) const;
    template <typename Visit> void for_each_edge_near(Vec2 point, double within, const Visit& visit) const;

    Grid grid_;
    Box region_; ///< What the buckets cover. Those at its sides also hold the edges beyond.
    double bucket_size_;
    Box bounds_; ///< Round all of it, so that most questions need no search.
    std::vector<std::string> owners_;
    std::vector<Edge> edges_;
    SparseGrid<std::vector<std::uint32_t>> buckets_; ///< The edges that reach each square.
    SparseGrid<std::uint8_t> enclosed_;              ///< 1 at the samples inside an area.
};

/// A sample this near to a point shares in its height.
constexpr double interpolation_reach(double cell) { return 1.42 * cell; }

} // namespace headwater
