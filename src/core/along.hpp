#pragma once

#include <cmath>

#include "core/polyline.hpp"

// A river that is cut from a longer one counts its metres from another start. Sums of multiples of 2^-32 m are exact
// up to 2,000 km, so a place that is reckoned in them has the same bits from either start.
namespace headwater {

/// Round any metres with this before adding them to a distance along a line.
inline double summable(double metres) { return std::nearbyint(metres * 0x1p32) * 0x1p-32; }

/// `Polyline::along`, in such multiples.
inline double summable_along(const Polyline& line, Place place) {
    const double start = line.along()[place.segment];
    return start + summable(place.t * (line.along()[place.segment + 1] - start));
}

} // namespace headwater
