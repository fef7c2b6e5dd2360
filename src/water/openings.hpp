#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/centreline.hpp"
#include "core/maths.hpp"

namespace headwater {

/// The lowest and the highest surface within some metres up and down stream of a place.
inline std::pair<double, double> levels_near(const Centreline& river, Place place, double metres) {
    const double along = river.line().along(place);
    return {river.station(river.line().place_at(along + metres)).surface,
            river.station(river.line().place_at(along - metres)).surface};
}

/// Whether a gap in a river's bank is a junction: some part of another river is within `reach` of it, and no more
/// than `tolerance` off this one's level.
inline bool opens_into(const Centreline& river, Place place, const Centreline& other, Vec2 gap, double reach,
                       double tolerance) {
    if (!other.line().bounds().grown(other.widest() + reach).contains(gap)) {
        return false;
    }
    const auto nearest = other.line().nearest(gap);
    const double width = other.station(nearest.place).width;
    const auto [own_low, own_high] = levels_near(river, place, width / 2);
    const double half_chord = std::sqrt(std::max(0.0, square(width / 2 + reach) - square(nearest.distance)));
    const auto [low, high] = levels_near(other, nearest.place, half_chord);
    return other.beyond_edge(nearest) <= reach && low - tolerance <= own_high && own_low <= high + tolerance;
}

} // namespace headwater
