#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

struct Ball {
    Vec3 centre;
    double radius = 0;

    [[nodiscard]] constexpr bool meets(const Ball& other) const {
        const Vec3 gap = other.centre - centre;
        return dot(gap, gap) <= (radius + other.radius) * (radius + other.radius);
    }
};

/// One arc of one river's valley.
struct ValleyArc {
    std::uint32_t river = 0;
    std::uint32_t arc = 0;

    friend constexpr auto operator<=>(ValleyArc, ValleyArc) = default;
};

/// Finds the arcs near a place, from a ball round each.
class BallTree {
  public:
    struct Entry {
        Ball ball;
        ValleyArc name;
    };

    BallTree() = default;
    explicit BallTree(std::vector<Entry> entries);

    /// Replaces `found` with those whose ball meets this one, in order of river and arc.
    void find(const Ball& ball, std::vector<ValleyArc>& found) const;

  private:
    /// A node of the tree and its entries. The children of node n are 2n and 2n + 1.
    struct Branch {
        std::size_t node = 1;
        std::size_t first = 0;
        std::size_t end = 0;

        [[nodiscard]] std::size_t middle() const { return (first + end) / 2; }
        [[nodiscard]] Branch lower() const { return {2 * node, first, middle()}; }
        [[nodiscard]] Branch upper() const { return {2 * node + 1, middle(), end}; }
    };
    struct Bounds {
        Vec3 low;
        Vec3 high;
    };

    std::vector<Entry> entries_;
    std::vector<Bounds> bounds_;
};

} // namespace headwater
