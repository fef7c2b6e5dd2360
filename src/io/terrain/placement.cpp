#include "io/terrain/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ground/size_limit.hpp"
#include "io/crs.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

constexpr double default_cell = 1;
constexpr double centimetre = 0.01;
/// Half of this from its central meridian, a transverse Mercator stretches lengths by 1.2 %.
constexpr double widest_reprojection = 2e6;

Box box_of(std::span<const Vec2> points) {
    Box box;
    for (const Vec2 point : points) {
        box.include(point);
    }
    return box;
}

/// Points round the file's edge, close enough to follow it through a projection.
std::vector<Vec2> outline(const GeoTransform& transform, Vec2 size) {
    constexpr int steps = 32;
    std::vector<Vec2> points;
    for (int i = 0; i <= steps; ++i) {
        const Vec2 along = size * (static_cast<double>(i) / steps);
        for (const Vec2 corner : {Vec2{along.x, 0}, Vec2{along.x, size.y}, Vec2{0, along.y}, Vec2{size.x, along.y}}) {
            points.push_back(position_of(transform, corner));
        }
    }
    return points;
}

void check_size(const TerrainFile& settings, double columns, double rows, double cell) {
    const std::string subject = fmt::format("{} at {:g} m cells", settings.file.string(), cell);
    check_map_size(columns, rows, subject, "Set a larger `resample`, or crop the file.");
    if (columns < 2 || rows < 2) {
        throw InputError(subject + ": fewer than two samples are left on a side. Set a smaller `resample`.");
    }
}

/// Square cells from the box's north-west corner, with every centre inside it.
Grid grid_over(const TerrainFile& settings, const Box& box, double cell, const std::string& crs) {
    const Vec2 cells = (box.high - box.low) / cell;
    constexpr double just_over_half = 0.501;
    const double columns = std::ceil(cells.x - just_over_half);
    const double rows = std::ceil(cells.y - just_over_half);
    check_size(settings, columns, rows, cell);
    return {static_cast<int>(columns), static_cast<int>(rows), box.low.x, box.high.y, cell, cell, crs};
}

/// The shorter side of the file's cells, to the centimetre, so that no detail is lost.
double finest_cell(Vec2 cell) { return std::max(centimetre, std::round(std::min(cell.x, cell.y) * 100) / 100); }

Placement place_plain(const TerrainFile& settings, const RasterHeader& header, const Context& context) {
    if (!settings.cell_size) {
        context.notice(fmt::format("{} carries no cell size, so samples are taken as {} m apart. Set `cell_size` to "
                                   "change that.",
                                   settings.file.string(), default_cell));
    }
    const double cell = settings.cell_size.value_or(default_cell);
    const Grid own = Grid::plain(header.columns, header.rows, cell);
    Placement placement{.grid = own, .source = {own.west, cell, 0, own.north, 0, -cell}, .source_cell = {cell, cell}};
    if (const double wanted = settings.resample.value_or(cell); wanted != cell) {
        const auto count = [&](int samples) { return std::floor((samples - 1) * cell / wanted + 1e-6) + 1; };
        check_size(settings, count(own.columns), count(own.rows), wanted);
        placement.grid = Grid::plain(static_cast<int>(count(own.columns)), static_cast<int>(count(own.rows)), wanted);
        placement.interpolated = true;
    }
    return placement;
}

Placement place_flat(const TerrainFile& settings, const RasterHeader& header, GeoTransform source, double unit) {
    std::ranges::transform(source, source.begin(), [&](double number) { return number * unit; });
    const Vec2 cell{length(Vec2{source[1], source[4]}), length(Vec2{source[2], source[5]})};
    const Box box = box_of(outline(source, {1.0 * header.columns, 1.0 * header.rows}));
    // A plain map starts at the origin; any other with such cells and no system has lost its degrees.
    if (header.crs.empty() && std::min(cell.x, cell.y) < centimetre && !box.contains({0, 0})) {
        refuse(settings.file, fmt::format("names no coordinate system, and its cells of {:g} look like degrees. Save "
                                          "it with its system, or put its .prj file beside it.",
                                          std::min(cell.x, cell.y)));
    }
    const bool aligned = source[1] > 0 && source[2] == 0 && source[4] == 0;
    const bool resampled = settings.resample && cell != Vec2{*settings.resample, *settings.resample};
    const std::string crs = in_metres(header.crs);
    const bool interpolated = resampled || !aligned;
    return {.grid = interpolated
                        ? grid_over(settings, box, settings.resample.value_or(finest_cell(cell)), crs)
                        : Grid{header.columns, header.rows, source[0], box.high.y, source[1], std::abs(source[5]), crs},
            .source = source,
            .source_crs = header.crs,
            .source_cell = cell,
            .metres_a_unit = unit,
            .interpolated = interpolated};
}

Placement place_reprojected(const TerrainFile& settings, const RasterHeader& header, const GeoTransform& source,
                            const Context& context) {
    const Vec2 size{1.0 * header.columns, 1.0 * header.rows};
    const Vec2 middle = size / 2;
    std::vector<Vec2> points{position_of(source, middle), position_of(source, middle + Vec2{1, 0}),
                             position_of(source, middle + Vec2{0, 1})};
    std::ranges::copy(outline(source, size), std::back_inserter(points));
    const auto crs = local_crs(header.crs, points[0]);
    const auto local = crs ? transformed(points, header.crs, *crs) : std::nullopt;
    const Box box = local ? box_of(*local) : Box{};
    if (!local || std::max(box.high.x - box.low.x, box.high.y - box.low.y) > widest_reprojection) {
        refuse(settings.file, fmt::format("is more than {:.0f} km across, or lies outside its own coordinate system, "
                                          "so it cannot be laid on a flat map. Crop it, or correct its system.",
                                          widest_reprojection / 1000));
    }
    const Vec2 cell{distance((*local)[0], (*local)[1]), distance((*local)[0], (*local)[2])};
    const Grid grid = grid_over(settings, box, settings.resample.value_or(finest_cell(cell)), *crs);
    context.notice(fmt::format("{} is not in true metres, so it is reprojected to a transverse Mercator at its centre, "
                               "with {:g} m cells.",
                               settings.file.string(), grid.cell_x));
    return {.grid = grid,
            .source = source,
            .source_crs = header.crs,
            .source_cell = cell,
            .reprojected = true,
            .interpolated = true};
}

bool touches_map(const Grid& grid, const std::optional<std::vector<Vec2>>& points) {
    if (!points) {
        return false;
    }
    const Box map = Box{grid.origin(), grid.origin() + grid.local_bounds().high}.grown(grid.cell());
    const Box drawn = box_of(*points);
    return drawn.low.x <= map.high.x && drawn.high.x >= map.low.x && drawn.low.y <= map.high.y &&
           drawn.high.y >= map.low.y;
}

std::optional<std::vector<Vec2>> from_own_system(const Placement& placement, std::vector<Vec2> points) {
    if (placement.reprojected) {
        return transformed(std::move(points), placement.source_crs, placement.grid.crs);
    }
    for (Vec2& point : points) {
        point = point * placement.metres_a_unit;
    }
    return points;
}

Placement place_untargeted(const TerrainFile& settings, const RasterHeader& header, const Context& context) {
    if (!header.transform) {
        return place_plain(settings, header, context);
    }
    const GeoTransform& source = *header.transform;
    if (!std::isnormal(source[1] * source[5] - source[2] * source[4]) || !std::isfinite(source[0] + source[3])) {
        refuse(settings.file, "its georeferencing gives its cells no size or no place. Save it again.");
    }
    const CrsFacts crs = facts_of(header.crs);
    Placement placement = crs.geographic || crs.mercator ? place_reprojected(settings, header, source, context)
                                                         : place_flat(settings, header, source, crs.metres_a_unit);
    const Vec2 cell = placement.source_cell;
    if (settings.cell_size && distance(cell, {*settings.cell_size, *settings.cell_size}) > 0.001 * cell.x) {
        refuse(settings.file, fmt::format("carries its own cell size, {:g} x {:g} m. Remove `cell_size`; to bake at "
                                          "another size, set `resample`.",
                                          cell.x, cell.y));
    }
    return placement;
}

/// The cell size that puts this many samples along the longer side. A plain map ends at its outermost samples, and
/// any other at their cells' edges.
double cell_for_samples(int count, const Placement& placement, const RasterHeader& header) {
    if (!header.transform) {
        return (std::max(header.columns, header.rows) - 1) * placement.source_cell.x / (count - 1);
    }
    const std::vector<Vec2> edge = outline(placement.source, {1.0 * header.columns, 1.0 * header.rows});
    const Box box = box_of(
        placement.reprojected ? transformed(edge, placement.source_crs, placement.grid.crs).value_or(edge) : edge);
    return std::max(box.high.x - box.low.x, box.high.y - box.low.y) / count;
}

} // namespace

Placement place(const TerrainFile& settings, const RasterHeader& header, const Context& context) {
    Placement own = place_untargeted(settings, header, context);
    if (!settings.target) {
        return own;
    }
    const int samples = std::max(own.grid.columns, own.grid.rows);
    const int wanted = settings.target->size_for(samples);
    if (wanted == samples && own.grid.cell_x == own.grid.cell_y) {
        return own;
    }
    TerrainFile resampled = settings;
    resampled.resample = cell_for_samples(wanted, own, header);
    Placement placement = place_untargeted(resampled, header, {});
    context.notice(fmt::format("{} is resampled to {} x {} samples, {:g} m apart, for {}.", settings.file.string(),
                               placement.grid.columns, placement.grid.rows, placement.grid.cell(),
                               name_of(settings.target->engine)));
    return placement;
}

std::vector<Vec2> map_points(const Placement& placement, std::vector<Vec2> points, const std::string& crs,
                             const std::filesystem::path& file) {
    const Grid& grid = placement.grid;
    const CrsFacts drawn = facts_of(crs);
    auto result = from_own_system(placement, points);
    const bool on_map_as_written = touches_map(grid, result);
    if (!facts_of(grid.crs).on_earth) {
        // Plain GeoJSON claims degrees whatever it holds. No river spans less than a unit of a map's own.
        if (const Box box = box_of(points); drawn.geographic && points.size() > 1 && distance(box.low, box.high) < 1) {
            refuse(file, "has no coordinate system, so a sketch in longitude and latitude cannot be placed on it. "
                         "Draw the sketch in the terrain's metres, or save the terrain with its system.");
        }
    } else if (drawn.on_earth || !on_map_as_written) {
        // Points that name no system may be degrees, and plain GeoJSON's may not be: the map's place decides.
        auto moved = transformed(std::move(points), drawn.on_earth ? crs : lon_lat_crs(), grid.crs);
        if (touches_map(grid, moved) || (drawn.on_earth && !(drawn.geographic && on_map_as_written))) {
            result = std::move(moved);
        }
    }
    if (!result) {
        refuse(file, "a river's points have no place in this terrain's coordinate system. Check which system they "
                     "are in, and that east or longitude comes first.");
    }
    return *std::move(result);
}

std::vector<Vec2> own_points(const Placement& placement, std::vector<Vec2> points, const std::filesystem::path& file) {
    if (!placement.reprojected) {
        for (Vec2& point : points) {
            point = point / placement.metres_a_unit;
        }
        return points;
    }
    auto result = transformed(std::move(points), placement.grid.crs, placement.source_crs);
    if (!result) {
        refuse(file, "a point has no place in this terrain's coordinate system. Put it nearer to the map.");
    }
    return *std::move(result);
}

} // namespace headwater
