#include "io/terraform/overviews.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater {
namespace {

/// The two ways in which an overview's pixel is computed here.
struct OverviewPixel {
    double first = 0; ///< GDAL's "nearest": the top left sample.
    double mean = 0;
};

std::vector<double> band_values(GDALRasterBandH band, Window window) {
    std::vector<double> values(window.size());
    std::ignore = GDALRasterIO(band, GF_Read, window.column, window.row, window.columns, window.rows, values.data(),
                               window.columns, window.rows, GDT_Float64, 0, 0);
    return values;
}

/// Along one axis, which samples lie under which pixel.
struct OverviewAxis {
    int samples = 0;
    int pixels = 0;

    [[nodiscard]] int start(int pixel) const { return static_cast<int>(std::lround(pixel * (1.0 * samples / pixels))); }
    [[nodiscard]] int over(int sample) const {
        const auto pixel = static_cast<int>(1.0 * sample * pixels / samples);
        return start(pixel + 1) <= sample ? pixel + 1 : pixel;
    }
};

OverviewPixel overview_pixel(GDALRasterBandH full, Window under) {
    const std::vector<double> values = band_values(full, under);
    const std::vector<double> valid = band_values(GDALGetMaskBand(full), under);
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (valid[i] != 0 && !std::isnan(values[i])) {
            sum += values[i];
            ++count;
        }
    }
    return {values[0], count > 0 ? sum / count : values[0]};
}

} // namespace

void refresh_overview(GDALRasterBandH full, GDALRasterBandH overview, std::span<const SampleChange> changes) {
    const OverviewAxis across{GDALGetRasterBandXSize(full), GDALGetRasterBandXSize(overview)};
    const OverviewAxis down{GDALGetRasterBandYSize(full), GDALGetRasterBandYSize(overview)};
    const auto computed = [&](int column, int row) {
        return overview_pixel(full, {across.start(column), down.start(row),
                                     std::max(1, across.start(column + 1) - across.start(column)),
                                     std::max(1, down.start(row + 1) - down.start(row))});
    };
    std::set<std::pair<int, int>> stale;
    for (const SampleChange& change : changes) {
        stale.emplace(down.over(change.row), across.over(change.column));
    }
    // Files seldom say how their overviews were made, but the pixels beside the stale ones show it.
    const auto was_picked = [&](std::pair<int, int> pixel) {
        const auto [row, column] = pixel;
        if (row < 0 || column < 0 || stale.contains(pixel)) {
            return true;
        }
        const double held = band_values(overview, {column, row, 1, 1})[0];
        return std::isnan(held) || held == computed(column, row).first;
    };
    const bool picked =
        GDALGetRasterColorTable(full) != nullptr || std::ranges::all_of(stale, [&](auto pixel) {
            return was_picked({pixel.first - 1, pixel.second}) && was_picked({pixel.first, pixel.second - 1});
        });
    for (const auto& [row, column] : stale) {
        const OverviewPixel pixel = computed(column, row);
        double value = picked ? pixel.first : pixel.mean;
        std::ignore = GDALRasterIO(overview, GF_Write, column, row, 1, 1, &value, 1, 1, GDT_Float64, 0, 0);
    }
}

} // namespace headwater
