#include "io/sketch_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/crs.hpp"
#include "io/input_file.hpp"
#include "io/sketch/readers.hpp"
#include "io/sketch/scene_paths.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

bool fits_degrees(Vec2 point) { return std::abs(point.x) <= 360 && std::abs(point.y) <= 90; }

DrawnLine read_scene_sketch(const SketchFile& settings) {
    const FeatureLayer layer = read_scene_paths(settings);
    Pieces pieces(settings);
    for (const MapFeature& path : layer.features) {
        if (pieces.selects({path.name()}, path.label())) {
            pieces.start(path.label());
            std::ranges::for_each(path.lines.front(), [&](Vec3 point) { pieces.add(point.plan()); });
        }
    }
    return {pieces.line(), layer.crs};
}

/// GDAL takes 300 bytes for each point of a shape before any can be counted.
void require_modest_shapes(const std::filesystem::path& json) {
    constexpr int most_in_a_shape = 250'000;
    int points = 0;
    for (char last = 0; const char letter : read_whole_file(json, most_text_megabytes)) {
        points = letter == '{' ? 0 : points + static_cast<int>(letter == '[' && last != '[');
        last = letter;
        if (points > most_in_a_shape) {
            refuse(json, fmt::format("has a shape of more than the limit of {} points. Simplify it, or save the river "
                                     "alone.",
                                     most_in_a_shape));
        }
    }
}

} // namespace

bool is_table(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

bool is_text_over(const std::filesystem::path& file, std::uintmax_t megabytes) {
    const std::string extension = extension_of(file);
    const bool binary = extension == ".gpkg" || extension == ".shp" || extension == ".fgb";
    return !binary && is_regular_file(file) && file_size(file) > megabytes * 1'000'000;
}

std::string believable_crs(const std::filesystem::path& file, const std::string& claimed,
                           std::span<const Vec2> points) {
    // GeoJSON with no `crs` member counts as degrees, yet designers save metres that way.
    if (!facts_of(claimed).geographic || std::ranges::all_of(points, fits_degrees)) {
        return claimed;
    }
    if (is_table(file)) {
        refuse(file, "has a latitude beyond 90 degrees or a longitude beyond 360. Swap the columns' names "
                     "if they are the wrong way round, or name them x and y if they hold metres.");
    }
    return {};
}

DrawnLine read_sketch(const SketchFile& settings) {
    require_readable(settings.file);
    if (is_godot_scene(settings.file)) {
        return read_scene_sketch(settings);
    }
    if (is_text_over(settings.file, most_text_megabytes)) {
        refuse(settings.file, fmt::format("is over the limit of {} MB for a sketch in text. Save the river alone, or "
                                          "save the file as a GeoPackage.",
                                          most_text_megabytes));
    }
    if (extension_of(settings.file).ends_with("json")) {
        require_modest_shapes(settings.file);
    }
    DrawnLine line = is_table(settings.file) ? read_csv_sketch(settings) : read_vector_sketch(settings);
    line.crs = believable_crs(settings.file, line.crs, line.points);
    return line;
}

} // namespace headwater
