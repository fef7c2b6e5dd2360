#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "ground/valley_course.hpp"

namespace headwater {

/// The floors of the sketched valleys, as smooth fields: no crease runs along a sketch or between its arms.
class Valleys {
  public:
    struct Floor {
        double height = 0;
        double outside = 0; ///< Metres beyond the floor's edge; negative on it.
    };

    /// The floor gives way to the hills over this many metres.
    static constexpr double wall_width = 75;

    Valleys(const std::vector<ValleyCourse>& courses, std::uint64_t seed, double relief);

    /// Nothing where no valley is near.
    [[nodiscard]] std::optional<Floor> floor_at(Vec2 point) const;
    /// Metres that ridges across the valleys add to the ground.
    [[nodiscard]] double sills_at(Vec2 point) const;

  private:
    struct Bucket {
        std::vector<ValleyPoint> points;
        std::vector<Sill> sills;
    };
    using Key = std::pair<int, int>;

    [[nodiscard]] const Bucket& bucket_at(Vec2 point) const;

    std::uint64_t seed_;
    double ruggedness_;
    std::map<Key, Bucket> buckets_; ///< Each square holds everything that reaches it.
};

} // namespace headwater
