#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "headwater/planet.hpp"
#include "planet/cube_drainage.hpp"
#include "planet/whole_planet.hpp"

namespace headwater {
namespace {

/// Many rasters hold their whole sea at 0.
constexpr double depth_at_zero = 1;

/// Bilinear, round the globe and over the poles.
class GlobeSampler {
  public:
    explicit GlobeSampler(const GlobeRaster& raster)
        : raster_(&raster), period_(std::min<int>(raster.columns, std::lround(360 / std::abs(raster.step.x)))) {}

    [[nodiscard]] double at(LatLon point) const {
        const double turns = (point.longitude - raster_->first.x) / std::copysign(360, raster_->step.x);
        const double row = (point.latitude - raster_->first.y) / raster_->step.y;
        const double inside = std::clamp<double>(row, 0, raster_->rows - 1);
        if (row == inside) {
            const int above = std::min(static_cast<int>(row), raster_->rows - 2);
            return mix(along(above, turns), along(above + 1, turns), row - above);
        }
        // Past the last row comes the same row, on the far side of the pole.
        const auto last = static_cast<int>(inside);
        const double gap = 2 * (90 - std::abs(raster_->first.y + last * raster_->step.y)) / std::abs(raster_->step.y);
        return mix(along(last, turns), along(last, turns + 0.5), gap > 0 ? std::abs(row - inside) / gap : 0);
    }

  private:
    [[nodiscard]] double along(int row, double turns) const {
        const double column = (turns - std::floor(turns)) * period_;
        const auto left = static_cast<int>(column);
        const auto value = [&](int number) {
            const float height = raster_->heights[static_cast<std::size_t>(row) * raster_->columns + number % period_];
            return height == 0 ? -depth_at_zero : height;
        };
        return mix(value(left), value(left + 1), column - left);
    }

    const GlobeRaster* raster_;
    int period_; ///< Columns that go once round. Some rasters repeat the first at the end.
};

} // namespace

Continents raster_continents(const PlanetSettings& settings, std::uint64_t seed, const GlobeRaster& raster,
                             const Context& context) {
    const auto across_a_face = static_cast<unsigned>(raster.columns / 4);
    const CubeGrid grid(drainage_size_of(settings, std::clamp(static_cast<int>(std::bit_ceil(across_a_face)),
                                                              usual_drainage_size, 2 * usual_drainage_size)));
    // A raster that is finer than the cells is averaged over each.
    const int taps = std::max(1, (static_cast<int>(across_a_face) + grid.size() - 1) / grid.size());
    const CubeGrid fine(grid.size() * taps);
    const GlobeSampler sampler(raster);

    context.progress("Wrapping the raster round the planet", 0);
    Continents continents{.settings = settings, .seed = seed, .size = grid.size()};
    continents.elevations.resize(grid.count());
    for_each_row(grid, [&](Node first, std::span<const Vec3> directions) {
        context.check_cancel();
        for (Node node = first; node < first + directions.size(); ++node) {
            const CubeGrid::Cell cell = grid.cell_of(node);
            double sum = 0;
            for (int tap = 0; tap < taps * taps; ++tap) {
                const CubeGrid::Cell part{cell.face, cell.column * taps + tap % taps, cell.row * taps + tap / taps};
                sum += sampler.at(lat_lon_of(direction_of(fine.centre_of(part))));
            }
            continents.elevations[node] = static_cast<float>(sum / (taps * taps));
        }
    });
    return continents;
}

void fill_trenches(Continents& continents, const Context& context) {
    const auto [low, high] = continents.settings.height_range;
    const double relief = continents.settings.relief;
    const auto floor = static_cast<float>(std::ceil(low + relief) + 1);
    const float deepest = std::ranges::min(continents.elevations);
    if (deepest >= floor || floor >= 0) {
        return;
    }
    for (float& elevation : continents.elevations) {
        elevation = std::max(elevation, floor);
    }
    const double lower = std::floor((deepest - relief - 2) / 100) * 100;
    context.notice(fmt::format("the sea floor reaches {:.0f} m and the strip only {} m, so the trenches are filled to "
                               "that depth. To keep them, set height_range = [{}, {}] under [planet].",
                               deepest, low, lower, lower + high - low));
}

} // namespace headwater
