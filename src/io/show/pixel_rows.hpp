#pragma once

#include <cmath>
#include <span>

#include "io/show/image.hpp"

// The inner loops of a picture, on the widest vectors that the processor has. Every width gives the same bits.
namespace headwater::show {

/// Sets `sums` to the weighted sum of some rows, which begin `stride` samples apart.
void add_rows(std::span<const float> samples, std::size_t stride, std::span<const double> weights,
              std::span<double> sums);

/// How the tint and the light suit the ground in view.
struct Exposure {
    double lowest = 0;
    double range = 1; ///< Metres that the whole run of tints spans.
    double gain = 1;  ///< Exaggerates gentle ground.
};

/// Heights for one row of a picture.
struct ReliefRow {
    std::span<const float> north;
    std::span<const float> own; ///< It has one more at each end.
    std::span<const float> south;
    std::span<const float> around; ///< The mean within `reach`.
    double pixel = 0;              ///< Metres.
    double reach = 0;              ///< Metres.
};

/// Where there is no height, the colour means nothing.
void shade_row(const ReliefRow& row, const Exposure& exposure, std::span<Colour> colours);

/// Metres up in a step. Beside NoData it looks to one side only.
inline double rise_through(double before, double here, double after) {
    const double behind = std::isnan(after) ? here - before : (after - before) / 2;
    const double ahead = std::isnan(after) ? 0 : after - here;
    return std::isnan(before) ? ahead : behind;
}

} // namespace headwater::show
