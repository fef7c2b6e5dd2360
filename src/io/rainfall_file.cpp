#include "io/rainfall_file.hpp"

#include <fmt/core.h>
#include <gdal.h>

#include <algorithm>
#include <cmath>

#include "core/bilinear.hpp"
#include "io/crs.hpp"
#include "io/input_file.hpp"
#include "io/setting_keys.hpp"
#include "io/terrain/height_reader.hpp"
#include "io/terrain/placement.hpp"

namespace headwater {
namespace {

constexpr int most_a_side = 1024;

Grid coarse_grid(Grid grid) {
    const int columns = std::min(grid.columns, most_a_side);
    const int rows = std::min(grid.rows, most_a_side);
    grid.cell_x *= static_cast<double>(grid.columns) / columns;
    grid.cell_y *= static_cast<double>(grid.rows) / rows;
    grid.columns = columns;
    grid.rows = rows;
    return grid;
}

/// Where each part of the map lies in the raster. Only a lattice is transformed, since projections are smooth and slow.
class Overlay {
  public:
    Overlay(const Grid& grid, const RasterHeader& header, const std::string& own_crs,
            const std::filesystem::path& file) {
        const Vec2 size = header.transform ? Vec2{grid.columns * grid.cell_x, -grid.rows * grid.cell_y}
                                           : Vec2{1.0 * header.columns, 1.0 * header.rows};
        const Vec2 corner = header.transform ? Vec2{grid.west, grid.north} : Vec2{};
        for_each_sample(lattice, [&](int column, int row) {
            places_.push_back(corner + Vec2{size.x * column, size.y * row} / steps);
        });
        if (header.transform) {
            to_system(grid.crs, header.crs.empty() ? own_crs : header.crs, file);
            to_cells(*header.transform, file);
        }
    }

    /// From shares of the map's width and height, north-west first, to cells from the raster's first corner.
    [[nodiscard]] Vec2 at(Vec2 share) const {
        Vec2 place;
        for (const WeightedSample& node : samples_round(share * steps)) {
            place += places_[lattice.slot(node.column, node.row)] * node.weight;
        }
        return place;
    }

    /// The raster's cells under the map, and their neighbours. It is never empty.
    [[nodiscard]] Window window(const RasterHeader& header) const {
        Box box;
        for (const Vec2 place : places_) {
            box.include(Box{{0, 0}, {header.columns - 1.0, header.rows - 1.0}}.clamp(place));
        }
        const Window under{static_cast<int>(box.low.x), static_cast<int>(box.low.y),
                           static_cast<int>(box.high.x - box.low.x) + 2, static_cast<int>(box.high.y - box.low.y) + 2};
        return under.grown(1).clipped({0, 0, header.columns, header.rows});
    }

  private:
    static constexpr int steps = 64;
    static constexpr Window lattice{0, 0, steps + 1, steps + 1};

    void to_system(const std::string& from, const std::string& to, const std::filesystem::path& file) {
        const CrsFacts target = facts_of(to);
        if (!target.on_earth || !facts_of(from).on_earth) {
            std::ranges::for_each(places_, [&](Vec2& place) { place = place / target.metres_a_unit; });
        } else if (auto moved = transformed(places_, from, to)) {
            places_ = *std::move(moved);
        } else {
            refuse(file, "the terrain has no place in its coordinate system. Choose rainfall for the same region.");
        }
    }

    void to_cells(GeoTransform transform, const std::filesystem::path& file) {
        GeoTransform inverse{};
        if (GDALInvGeoTransform(transform.data(), inverse.data()) == 0 ||
            !std::ranges::all_of(inverse, [](double number) { return std::isfinite(number); })) {
            refuse(file, "its georeferencing gives its cells no size. Save it again.");
        }
        std::ranges::for_each(places_, [&](Vec2& place) { place = position_of(inverse, place); });
    }

    std::vector<Vec2> places_;
};

Vec2 share_at(const Grid& grid, Vec2 cells) { return {cells.x / grid.columns, cells.y / grid.rows}; }

/// A raster may stop a cell short of the map's edge, and need not reach where the ground has no heights.
void require_cover(const Ground& ground, const Grid& grid, const Overlay& overlay, const RasterHeader& header,
                   const std::filesystem::path& file) {
    const Box raster = Box{{0, 0}, {1.0 * header.columns, 1.0 * header.rows}}.grown(1);
    std::optional<Heightmap> heights;
    for_each_sample(grid.whole(), [&](int column, int row) {
        if (raster.contains(overlay.at(share_at(grid, {column + 0.5, row + 0.5})))) {
            return;
        }
        const Vec2 point = grid.origin() + grid.local(column, row);
        const Grid& map = ground.grid();
        const Window near = map.samples_in(Box::around(point - map.origin(), 2 * map.cell()));
        if (!heights || near.clipped(heights->window()) != near) {
            constexpr int rows_ahead = 1024;
            heights = ground.read(Window{0, near.row, map.columns, near.rows + rows_ahead}.clipped(map.whole()), {});
        }
        if (!std::isnan(heights->at(point))) {
            refuse(file, fmt::format("the rainfall does not cover the terrain: it has no cell at the map's ({:.0f}, "
                                     "{:.0f}). Use a larger raster, or check its coordinate system. A plain image is "
                                     "stretched to fit.",
                                     point.x, point.y));
        }
    });
}

/// Negative values are holes, since files mark them so without saying.
Heightmap millimetres_in(StoredRaster& raster, Window window, const RainfallFile& settings) {
    const RasterHeader& header = raster.header();
    Heightmap rain(Grid::plain(header.columns, header.rows, 1), window);
    raster.read(window, rain.samples());
    if (!settings.range && (header.shades || (!header.range.whole_numbers && spans_unit_range(rain.samples())))) {
        refuse(settings.file, "holds shades, not millimetres a year. Under [network], set `rainfall_range` to the "
                              "rainfall at black and at white, as in [200, 2000].");
    }
    const HeightScale scale = settings.range ? height_scale({.height_range = settings.range}, header, {})
                                             : HeightScale{header.scale, header.offset};
    const auto marker = static_cast<float>(header.nodata.value_or(no_data));
    for (float& value : rain.samples()) {
        const double millimetres = value == marker ? no_data : scale.offset + scale.factor * value;
        if (std::round(millimetres) > rainfall_range.high) {
            refuse(settings.file, fmt::format("holds {:g} mm a year, over the limit of {}. Check its unit, and that "
                                              "it declares its NoData value.",
                                              millimetres, rainfall_range.high));
        }
        value = millimetres >= 0 ? static_cast<float>(millimetres) : no_data;
    }
    return rain;
}

/// The mean of bilinear readings, about one for each of the raster's cells under a sample. NaN if all are holes.
Heightmap resampled(const Heightmap& rain, const Grid& grid, const Overlay& overlay, const Context& context) {
    const Window window = rain.window();
    const Box centres{{1.0 * window.column, 1.0 * window.row}, {window.end_column() - 1.0, window.end_row() - 1.0}};
    const auto readings = [&](Vec2 side, int samples, int most) {
        const double cells = distance(overlay.at({}), overlay.at(side)) / samples;
        return static_cast<int>(std::clamp(std::round(cells), 1.0, 1.0 * most));
    };
    const int longest = std::max(window.columns, window.rows);
    const Window parts{0, 0, readings({1, 0}, grid.columns, longest / grid.columns + 1),
                       readings({0, 1}, grid.rows, longest / grid.rows + 1)};
    Heightmap map(grid);
    for_each_sample(grid.whole(), [&](int column, int row) {
        if (column == 0) {
            context.progress("Reading the rainfall", (row + 1.0) / grid.rows);
        }
        double sum = 0;
        double weight = 0;
        for_each_sample(parts, [&](int i, int j) {
            const Vec2 share = share_at(grid, {column + (i + 0.5) / parts.columns, row + (j + 0.5) / parts.rows});
            for (const WeightedSample& cell : samples_round(centres.clamp(overlay.at(share) - Vec2{0.5, 0.5}))) {
                if (const float value = rain.at(cell.column, cell.row); !std::isnan(value)) {
                    sum += cell.weight * value;
                    weight += cell.weight;
                }
            }
        });
        map(column, row) = weight > 0 ? static_cast<float>(sum / weight) : no_data;
    });
    return map;
}

/// Gives each hole the nearest value, and counts them.
std::size_t fill_holes(Heightmap& map) {
    std::vector<Window> known;
    for_each_sample(map.window(), [&](int column, int row) {
        if (!std::isnan(map(column, row))) {
            known.push_back({column, row, 1, 1});
        }
    });
    const std::size_t holes = map.window().size() - known.size();
    for (std::size_t next = 0; next < known.size() && known.size() < map.window().size(); ++next) {
        const Window from = known[next];
        for_each_sample(from.grown(1).clipped(map.window()), [&](int column, int row) {
            if (std::isnan(map(column, row))) {
                map(column, row) = map(from.column, from.row);
                known.push_back({column, row, 1, 1});
            }
        });
    }
    return holes;
}

} // namespace

Rainfall read_rainfall(const RainfallFile& settings, const Ground& ground, const std::string& own_crs,
                       const Context& context) {
    const auto raster = open_stored_raster({.file = settings.file}, context);
    const RasterHeader& header = raster->header();
    const Grid grid = coarse_grid(ground.grid());
    const Overlay overlay(grid, header, own_crs, settings.file);
    require_cover(ground, grid, overlay, header, settings.file);

    Heightmap map = resampled(millimetres_in(*raster, overlay.window(header), settings), grid, overlay, context);
    const std::size_t holes = fill_holes(map);
    if (holes == grid.whole().size()) {
        refuse(settings.file, "has no rainfall over the terrain: every cell there is NoData or negative. Choose "
                              "rainfall for the same region.");
    }
    if (holes > 0) {
        context.notice(fmt::format("{} has no value over {:.2g} % of the map, which takes the nearest rainfall.",
                                   settings.file.string(),
                                   100.0 * static_cast<double>(holes) / static_cast<double>(grid.whole().size())));
    }
    return {std::move(map), header.files};
}

} // namespace headwater
