#include <fmt/core.h>

#include <algorithm>

#include "io/crs.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/sketch/csv_layout.hpp"
#include "io/sketch/readers.hpp"

namespace headwater {
namespace {

std::vector<Vec2> line_of_wkt(const SketchFile& settings, const CsvTable& table, const CsvLayout& layout) {
    Shapes shapes(settings);
    std::size_t count = 0;
    for_each_record(table, layout, [&](CsvRow row) {
        const Geometry geometry = geometry_in(settings.file, layout, row);
        const std::string name = cell_of(row, layout.name);
        row.cells.push_back(fmt::format("#{}", ++count));
        shapes.add(geometry.get(), row.cells, name.empty() ? row.cells.back() : name);
    });
    return shapes.line();
}

std::vector<Vec2> line_of_points(const SketchFile& settings, const CsvTable& table, const CsvLayout& layout) {
    Pieces whole(settings);
    whole.start("");
    Pieces by_name(settings);
    std::vector<NameRun> runs;
    for_each_record(table, layout, [&](const CsvRow& row) {
        require_columns(settings.file, layout, row);
        const std::string name = cell_of(row, layout.name);
        if (!whole.selects(row.cells, name)) {
            return;
        }
        const Vec2 point{coordinate(settings.file, layout, row, layout.x),
                         coordinate(settings.file, layout, row, layout.y)};
        if (runs.empty() || runs.back().first != name) {
            runs.emplace_back(name, 0);
            by_name.start(name);
        }
        ++runs.back().second;
        by_name.add(point);
        whole.add(point);
    });
    return (are_names_of_lines(runs) ? by_name : whole).line();
}

} // namespace

DrawnLine read_csv_sketch(const SketchFile& settings) {
    if (settings.layer) {
        refuse(settings.file, "is a table, which has no layers. Remove `sketch_layer`.");
    }
    const GdalScope gdal;
    const CsvTable table(settings.file, most_text_megabytes);
    const CsvLayout layout = layout_of(settings.file, table);
    return {layout.wkt ? line_of_wkt(settings, table, layout) : line_of_points(settings, table, layout),
            layout.degrees ? lon_lat_crs() : ""};
}

} // namespace headwater
