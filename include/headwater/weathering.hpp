#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "headwater/heightmap.hpp"
#include "headwater/places.hpp"

namespace headwater {

struct WeatheringSettings {
    double depth = 0; ///< The most metres that erosion takes away, up to 1,000.
    std::uint64_t seed = 0;
    std::optional<double> sea_level; ///< Nothing is eroded under it.

    friend bool operator==(const WeatheringSettings&, const WeatheringSettings&) = default;
};

/// `ground` with gullies and valleys worn into it. It must outlive the result. The protected areas and the existing
/// roads of `places` keep their heights.
[[nodiscard]] std::unique_ptr<Ground> weather(const Ground& ground, const WeatheringSettings& settings,
                                              const Places& places = {}, const Context& context = {});

} // namespace headwater
