#include "io/sketch_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/crs.hpp"
#include "io/input_file.hpp"
#include "io/sketch/readers.hpp"

namespace headwater {
namespace {

bool fits_degrees(Vec2 point) { return std::abs(point.x) <= 360 && std::abs(point.y) <= 90; }

} // namespace

DrawnLine read_sketch(const SketchFile& settings) {
    require_readable(settings.file);
    const std::string extension = extension_of(settings.file);
    const bool binary = extension == ".gpkg" || extension == ".shp" || extension == ".fgb";
    if (!binary && is_regular_file(settings.file) && file_size(settings.file) > most_text_megabytes * 1'000'000) {
        refuse(settings.file, fmt::format("is over the limit of {} MB for a sketch in text. Save the river alone, or "
                                          "save the file as a GeoPackage.",
                                          most_text_megabytes));
    }
    const bool table = extension == ".csv" || extension == ".tsv" || extension == ".txt";
    DrawnLine line = table ? read_csv_sketch(settings) : read_vector_sketch(settings);
    // GeoJSON with no `crs` member counts as degrees, yet designers save metres that way.
    if (facts_of(line.crs).geographic && !std::ranges::all_of(line.points, fits_degrees)) {
        if (table) {
            refuse(settings.file, "has a latitude beyond 90 degrees or a longitude beyond 360. Swap the columns' names "
                                  "if they are the wrong way round, or name them x and y if they hold metres.");
        }
        line.crs.clear();
    }
    return line;
}

} // namespace headwater
