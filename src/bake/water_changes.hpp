#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "headwater/water.hpp"

namespace headwater {

/// A hash of the triangles in each square of the map, with their bounds.
class WaterDigest {
  public:
    WaterDigest() = default;
    WaterDigest(const Water& water, double square);

    /// Local boxes that hold every triangle which only one of the two has.
    [[nodiscard]] std::vector<Box> changes_from(const WaterDigest& other) const;

  private:
    struct Square {
        std::uint64_t hash = 0;
        Box bounds;
    };
    void add(const Mesh& mesh, double square);

    std::map<std::pair<long, long>, Square> squares_;
};

} // namespace headwater
