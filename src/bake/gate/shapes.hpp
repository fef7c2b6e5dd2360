#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/polyline.hpp"

// Shapes that answer many queries quickly.
namespace headwater::gate {

[[nodiscard]] Box box_round(std::span<const Vec2> points);

/// What lies inside an odd number of some rings.
class Region {
  public:
    explicit Region(std::span<const Ring> rings);
    Region(const Ring& outline, std::vector<Ring> holes);

    [[nodiscard]] const Box& bounds() const { return bounds_; }
    [[nodiscard]] bool contains(Vec2 point) const;
    /// Inside, or within `slack` metres of it.
    [[nodiscard]] bool reaches(Vec2 point, double slack) const;

  private:
    struct Side {
        Vec2 from;
        Vec2 to;
    };
    [[nodiscard]] std::size_t band_of(double y) const;

    Box bounds_;
    std::vector<std::vector<Side>> bands_; ///< The sides that enter each strip of the bounds, from the south.
};

/// The ground within a distance of a line.
struct Strip {
    Polyline line;
    double reach = 0;

    [[nodiscard]] Box bounds() const { return line.bounds().grown(reach); }
    [[nodiscard]] bool contains(Vec2 point) const { return line.comes_within(point, reach); }
};

/// Finds the boxes that overlap another.
class BoxIndex {
  public:
    explicit BoxIndex(const std::vector<Box>& boxes = {});

    /// Their places in the list, in order.
    [[nodiscard]] std::vector<std::size_t> overlapping(const Box& box) const;

  private:
    std::vector<std::size_t> order_; ///< Of the tree's leaves.
    std::vector<Box> tree_;          ///< A complete binary tree; the root is at 1.
};

/// Things that have `bounds()`, found by place.
template <typename Thing> class Indexed {
  public:
    explicit Indexed(std::vector<Thing> things) : things_(std::move(things)) {
        std::vector<Box> boxes;
        boxes.reserve(things_.size());
        for (const Thing& thing : things_) {
            boxes.push_back(thing.bounds());
        }
        index_ = BoxIndex(boxes);
    }

    [[nodiscard]] std::vector<const Thing*> near(const Box& box) const {
        const std::vector<std::size_t> places = index_.overlapping(box);
        std::vector<const Thing*> found;
        found.reserve(places.size());
        for (const std::size_t place : places) {
            found.push_back(&things_[place]);
        }
        return found;
    }

  private:
    std::vector<Thing> things_;
    BoxIndex index_;
};

} // namespace headwater::gate
