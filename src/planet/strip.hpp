#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "headwater/planet.hpp"
#include "headwater/report.hpp"
#include "planet/cube.hpp"

namespace headwater {

inline constexpr int least_face_size = 16;
inline constexpr int greatest_face_size = 4096;

/// Metres = `lowest` + `step` × value.
struct StripScale {
    explicit StripScale(const PlanetSettings& settings);

    double lowest;
    int top; ///< The highest value.
    double step;
    int sea; ///< Land is above this value, and the sea at or under it.

    /// The nearest value on the same side of the shore. It is outside 0 to `top` for a height that does not fit.
    [[nodiscard]] int value_of(double height) const;
    [[nodiscard]] double height_of(int value) const { return lowest + step * value; }
};

/// A value for each cell of a `CubeGrid`.
struct Strip {
    int size = 0;
    std::vector<std::uint16_t> values;
};

/// The planet's height at each cell's centre.
[[nodiscard]] std::vector<float> strip_heights(const Planet& planet, const Context& context = {});
/// Throws `InputError` if a height is outside the height range.
[[nodiscard]] Strip strip_of(std::span<const float> heights, const PlanetSettings& settings);

[[nodiscard]] PlanetFigures measure_planet(const Planet& planet, const Strip& strip);

// The checks. A fault's point is its longitude and latitude.

struct NamedStrip {
    std::string file;
    Strip strip;
};
[[nodiscard]] Check check_strips(std::span<const NamedStrip> strips, std::span<const float> heights,
                                 const StripScale& scale);
[[nodiscard]] Check check_edges(const Strip& strip, const StripScale& scale);
[[nodiscard]] Check check_downhill(std::span<const PlanetRiver> rivers, double radius);
[[nodiscard]] Check check_channels(const Planet& planet, std::span<const PlanetRiver> rivers);

/// Metres from the source to each station.
[[nodiscard]] std::vector<double> distances_along(const PlanetRiver& river, double radius);

} // namespace headwater
