#include "io/hexes/contours.hpp"

#include <cmath>

#include "io/show/frame.hpp"
#include "water/shores.hpp"

namespace headwater {
namespace {

constexpr int contour_cells = 260;
constexpr int contour_padding = 3;

Grid contour_grid(const Grid& fine, int stride) {
    const double cell = fine.cell() * stride;
    const auto cells = [stride](int samples) { return (samples + stride - 1) / stride + 2 * contour_padding; };
    return {cells(fine.columns),
            cells(fine.rows),
            fine.west - contour_padding * cell,
            fine.north + contour_padding * cell,
            cell,
            cell};
}

/// NaN if it has no value.
float mean_over(Window window, const auto& value) {
    double sum = 0;
    int count = 0;
    for_each_sample(window, [&](int column, int row) {
        if (const double one = value(column, row); !std::isnan(one)) {
            sum += one;
            ++count;
        }
    });
    return count > 0 ? static_cast<float>(sum / count) : no_data;
}

} // namespace

ContourField::ContourField(const Heightmap& ground, const std::function<double(int column, int row)>& value)
    : stride_(std::max(1, ground.grid().columns / contour_cells)), depths_(contour_grid(ground.grid(), stride_)) {
    for_each_sample(depths_.window(), [&](int column, int row) {
        const Window samples{(column - contour_padding) * stride_, (row - contour_padding) * stride_, stride_, stride_};
        depths_(column, row) =
            mean_over(samples, [&](int c, int r) { return std::isnan(ground.at(c, r)) ? no_data : -value(c, r); });
    });
    for (int pass = 0; pass < contour_padding; ++pass) {
        const Heightmap earlier = depths_.copy();
        for_each_sample(depths_.window(), [&](int column, int row) {
            if (std::isnan(earlier.at(column, row))) {
                depths_(column, row) =
                    mean_over(Window{column, row, 1, 1}.grown(1), [&](int c, int r) { return earlier.at(c, r); });
            }
        });
    }
}

std::vector<Ring> ContourField::rings_over(double level) const {
    const std::array parts{depths_.window()};
    std::vector<Ring> rings;
    for (const auto& shore :
         trace_shores(depths_.window(), parts, [&](int column, int row) { return depths_.at(column, row) < -level; })) {
        Ring& ring = rings.emplace_back(shore.size());
        std::ranges::transform(shore, ring.begin(), [&](Crossing crossing) {
            return depths_.grid().origin() + shore_at(crossing, depths_, -level, 0);
        });
    }
    return rings;
}

} // namespace headwater
