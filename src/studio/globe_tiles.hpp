#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "headwater/planet.hpp"

namespace headwater::studio {

/// A square of a cube face, which has 2^level of them each way. x counts to the right, and y up.
struct TileAddress {
    int face = 0;
    int level = 0;
    int x = 0;
    int y = 0;
};

inline constexpr int deepest_tile_level = 24;

/// Samples a planet for the page. Any threads may use it. docs/studio-protocol.md describes the bytes.
class GlobeTiles {
  public:
    explicit GlobeTiles(Planet planet);

    /// The four tiles of the next level that make up this one.
    [[nodiscard]] std::string quarters_of(TileAddress address) const;

  private:
    /// One arc of a river's valley.
    struct Reach {
        std::uint32_t river = 0;
        std::uint32_t arc = 0;
        Vec3 middle;       ///< A position.
        double radius = 0; ///< Its channel lies within this of there.
        double scale = 0;  ///< Metres: the side of a square basin that would feed it.
    };
    class Lines;

    [[nodiscard]] std::string tile(TileAddress address) const;

    Planet planet_;
    double radius_;
    std::vector<Reach> reaches_; ///< The largest first.
};

} // namespace headwater::studio
