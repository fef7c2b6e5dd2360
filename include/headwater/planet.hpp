#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/planet_settings.hpp"
#include "headwater/reading.hpp"
#include "headwater/solution.hpp"

// A *direction* is a unit vector from the planet's centre: y is north, x is longitude 0, and -z is 90° east.
namespace headwater {

[[nodiscard]] Vec3 direction_of(LatLon point);
[[nodiscard]] LatLon lat_lon_of(Vec3 direction);

struct PlanetStation {
    Vec3 at; ///< A direction.
    double surface = 0;
    double width = 0;
    double depth = 0;
    double velocity = 0;
    double discharge = 0;
    double catchment = 0; ///< Square kilometres.
};

struct PlanetRiver {
    std::string name;
    Mouth mouth;
    std::vector<PlanetStation> stations; ///< From source to mouth, about a cell of the drainage apart.
};

struct Continents;
struct PlanetSurface;

/// One height function, and the water on it. Any threads may read it at once.
class Planet {
  public:
    Planet(std::shared_ptr<const Continents> continents, const Context& context = {});

    [[nodiscard]] const Continents& continents() const;
    [[nodiscard]] const PlanetSurface& surface() const;
    /// They lie on the middles of the channels that the heights hold.
    [[nodiscard]] const std::vector<PlanetRiver>& rivers() const;

    /// Metres above the sea, with the local relief, the valleys and the channels. Each depends on its direction alone.
    /// It is quickest when neighbouring directions come together.
    void heights(std::span<const Vec3> directions, std::span<float> heights) const;
    /// Outside the channels, all ground under 0 is sea.
    [[nodiscard]] Reading at(LatLon point) const;

  private:
    struct Parts;
    std::shared_ptr<const Parts> parts_;
};

} // namespace headwater
