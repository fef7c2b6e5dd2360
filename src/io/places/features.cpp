#include "io/places/features.hpp"

#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "io/crs.hpp"
#include "io/input_file.hpp"
#include "io/sketch/csv_layout.hpp"
#include "io/sketch/readers.hpp"
#include "io/sketch/scene_paths.hpp"

namespace headwater {
namespace {

constexpr std::uintmax_t most_feature_megabytes = 200;
constexpr std::size_t most_feature_points = 5'000'000;

std::string layer_setting(std::string_view key) { return key.empty() ? "--layer" : fmt::format("{}_layer", key); }

/// Calls `visit(x, y)` on each point of a feature.
template <typename Shape, typename Visit> void for_each_point(Shape& feature, const Visit& visit) {
    const auto along = [&](auto& points) { std::ranges::for_each(points, [&](auto& at) { visit(at.x, at.y); }); };
    along(feature.points);
    std::ranges::for_each(feature.lines, along);
    for (auto& polygon : feature.polygons) {
        along(polygon.outline);
        std::ranges::for_each(polygon.holes, along);
    }
}

/// Under a title such as "Width (ft)", a number becomes metres, and anything else is marked with the unit.
std::string in_metres(const std::string& title, const std::string& value) {
    const CPLStringList words(
        CSLTokenizeString2(lower_case(title).c_str(), "()[]", CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES));
    static const std::map<std::string, double> units{{"ft", 0.3048}, {"feet", 0.3048}, {"yd", 0.9144},
                                                     {"km", 1000},   {"cm", 0.01},     {"mm", 0.001}};
    const auto unit = words.size() > 1 ? units.find(words[1]) : units.end();
    if (unit == units.end()) {
        return value;
    }
    const std::optional<double> number = number_in(value);
    return number ? fmt::format("{}", *number * unit->second) : value + " " + unit->first;
}

void add_attribute(MapFeature& feature, const std::string& title, CPLString value) {
    if (value.Trim().empty()) {
        return;
    }
    if (CPLIsUTF8(value.c_str(), -1) == 0) { // Old spreadsheets and shapefiles save Latin-1.
        const std::unique_ptr<char, decltype(&VSIFree)> recoded(
            CPLRecode(value.c_str(), CPL_ENC_ISO8859_1, CPL_ENC_UTF8), VSIFree);
        value = recoded.get();
    }
    CPLString name = lower_case(title.substr(0, title.find_first_of("([")));
    feature.attributes.emplace_back(name.Trim(), in_metres(title, value));
}

/// GDAL gathers OpenStreetMap's rarer tags in one attribute, as "bridge"=>"yes","width"=>"6".
void unpack_other_tags(MapFeature& feature) {
    const std::string packed = feature.attribute({"other_tags"});
    const CPLStringList words(CSLTokenizeString2(packed.c_str(), ",=>", CSLT_HONOURSTRINGS));
    for (int i = 0; i + 1 < words.size(); i += 2) {
        add_attribute(feature, words[i], words[i + 1]);
    }
}

/// Keeps the features that the settings choose, within the limit.
class Chooser {
  public:
    Chooser(SketchFile settings, std::string_view key) : settings_(std::move(settings)), key_(key) {}

    void offer(MapFeature feature, FeatureLayer& layer) {
        unpack_other_tags(feature);
        if (!chooses(feature)) {
            passed_over_.push_back(feature.label());
            return;
        }
        const std::size_t before = points_;
        for_each_point(feature, [&](double x, double y) {
            if (++points_; !std::isfinite(length(Vec2{x, y}))) {
                refuse(settings_.file, fmt::format("feature {} has a point that is not a usable number. Correct or "
                                                   "remove it.",
                                                   feature.label()));
            }
        });
        if (points_ > most_feature_points) {
            refuse(settings_.file, fmt::format("has more than the limit of {} points. Clip it to the map, or split it.",
                                               most_feature_points));
        }
        if (points_ > before) {
            layer.features.push_back(std::move(feature));
        }
    }

    void require_a_match() const {
        if (points_ == 0 && settings_.feature && !passed_over_.empty()) {
            refuse(settings_.file,
                   fmt::format("has no feature with the attribute \"{}\". Set `{}_feature` to one of {}.",
                               *settings_.feature, key_, listed(passed_over_)));
        }
    }

  private:
    [[nodiscard]] bool chooses(const MapFeature& feature) const {
        if (!settings_.feature) {
            return true;
        }
        const std::string wanted = lower_case(*settings_.feature);
        return wanted == fmt::format("#{}", feature.number) ||
               std::ranges::any_of(feature.attributes,
                                   [&](const auto& pair) { return lower_case(pair.second) == wanted; });
    }

    SketchFile settings_;
    std::string_view key_;
    std::vector<std::string> passed_over_;
    std::size_t points_ = 0;
};

std::vector<FeatureLayer> vector_layers(const SketchFile& settings, std::string_view key, Chooser& chooser) {
    const Dataset dataset = open_vector(settings.file, "file of features");
    std::vector<FeatureLayer> layers;
    struct Tally {
        std::size_t layer = 0;
        std::size_t features = 0;
    };
    std::map<OGRLayerH, Tally> tallies;
    for (OGRLayerH layer : layers_to_read(dataset, settings, layer_setting(key))) {
        tallies[layer].layer = layers.size();
        layers.push_back({.name = OGR_L_GetName(layer), .crs = wkt_of(OGR_L_GetSpatialRef(layer))});
    }
    const GdalScope reading;
    // Through the dataset, because OpenStreetMap's files interleave their layers.
    OGRLayerH layer = nullptr;
    while (const OgrFeature read{GDALDatasetGetNextFeature(dataset.get(), &layer, nullptr, nullptr, nullptr),
                                 OGR_F_Destroy}) {
        const auto tally = tallies.find(layer);
        if (tally == tallies.end()) {
            continue;
        }
        MapFeature feature{parts_of(OGR_F_GetGeometryRef(read.get())), ++tally->second.features, {}};
        for (int field = 0; field < OGR_F_GetFieldCount(read.get()); ++field) {
            add_attribute(feature, OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(read.get(), field)),
                          OGR_F_GetFieldAsString(read.get(), field));
        }
        chooser.offer(std::move(feature), layers[tally->second.layer]);
    }
    if (reading.failed()) {
        refuse_damaged(settings.file, reading.reason());
    }
    return layers;
}

Vec3 point_in_row(const std::filesystem::path& file, const CsvLayout& layout, const CsvRow& row,
                  const MapFeature& feature) {
    require_columns(file, layout, row);
    const std::string height =
        layout.header.empty() ? cell_of(row, 2) : feature.attribute({"z", "elevation", "ele", "alt", "altitude"});
    return {coordinate(file, layout, row, layout.x), coordinate(file, layout, row, layout.y),
            number_in(height).value_or(std::numeric_limits<double>::quiet_NaN())};
}

std::vector<FeatureLayer> table_layer(const SketchFile& settings, std::string_view key, Chooser& chooser) {
    if (settings.layer) {
        refuse(settings.file, fmt::format("is a table, which has no layers. Remove `{}`.", layer_setting(key)));
    }
    const CsvTable table(settings.file, most_feature_megabytes);
    const CsvLayout layout = layout_of(settings.file, table);
    std::vector<FeatureLayer> layers{{.name = settings.file.stem().string(),
                                      .crs = layout.degrees ? lon_lat_crs() : "",
                                      .rows_of_points = !layout.wkt}};
    std::size_t count = 0;
    for_each_record(table, layout, [&](const CsvRow& row) {
        MapFeature feature{
            layout.wkt ? parts_of(geometry_in(settings.file, layout, row).get()) : GeometryParts{}, ++count, {}};
        for (std::size_t column = 0; column < layout.header.size(); ++column) {
            add_attribute(feature, layout.header[column], column == layout.wkt ? "" : cell_of(row, column));
        }
        if (!layout.wkt) {
            feature.points = {point_in_row(settings.file, layout, row, feature)};
        }
        chooser.offer(std::move(feature), layers.front());
    });
    return layers;
}

std::vector<FeatureLayer> scene_layer(const SketchFile& settings, Chooser& chooser) {
    FeatureLayer layer = read_scene_paths(settings);
    for (MapFeature& path : std::exchange(layer.features, {})) {
        chooser.offer(std::move(path), layer);
    }
    return {std::move(layer)};
}

std::vector<FeatureLayer> layers_in(const SketchFile& settings, std::string_view key, Chooser& chooser) {
    if (is_godot_scene(settings.file)) {
        return scene_layer(settings, chooser);
    }
    return is_table(settings.file) ? table_layer(settings, key, chooser) : vector_layers(settings, key, chooser);
}

} // namespace

std::string MapFeature::attribute(std::initializer_list<std::string_view> names) const {
    for (const std::string_view wanted : names) {
        const auto found = std::ranges::find_if(attributes, [&](const auto& pair) { return pair.first == wanted; });
        if (found != attributes.end()) {
            return found->second;
        }
    }
    return {};
}

std::string MapFeature::name() const { return attribute({"name", "road_name", "fullname", "label", "title", "ref"}); }

std::string MapFeature::label() const { return name().empty() ? fmt::format("#{}", number) : name(); }

std::vector<FeatureLayer> read_features(const SketchFile& settings, std::string_view key) {
    require_readable(settings.file);
    if (is_text_over(settings.file, most_feature_megabytes)) {
        refuse(settings.file, fmt::format("is over the limit of {} MB. Clip it to the map, or save it as a GeoPackage.",
                                          most_feature_megabytes));
    }
    const GdalScope gdal;
    Chooser chooser(settings, key);
    std::vector<FeatureLayer> layers = layers_in(settings, key, chooser);
    chooser.require_a_match();
    std::erase_if(layers, [](const FeatureLayer& layer) { return layer.features.empty(); });
    for (FeatureLayer& layer : layers) {
        layer.crs = believable_crs(settings.file, layer.crs, points_of(layer));
    }
    return layers;
}

std::vector<Vec2> points_of(const FeatureLayer& layer) {
    std::vector<Vec2> points;
    for (const MapFeature& feature : layer.features) {
        for_each_point(feature, [&](double x, double y) { points.push_back({x, y}); });
    }
    return points;
}

void move_points(FeatureLayer& layer, std::span<const Vec2> points) {
    std::size_t next = 0;
    for (MapFeature& feature : layer.features) {
        for_each_point(feature, [&](double& x, double& y) {
            x = points[next].x;
            y = points[next++].y;
        });
    }
}

std::vector<MapFeature> joined_points(std::span<const MapFeature> features) {
    std::vector<MapFeature> runs;
    std::vector<Vec3> whole;
    for (const MapFeature& feature : features) {
        if (runs.empty() || runs.back().name() != feature.name()) {
            runs.push_back({{.lines = {{}}}, feature.number, feature.attributes});
        }
        std::ranges::copy(feature.points, std::back_inserter(runs.back().lines.front()));
        std::ranges::copy(feature.points, std::back_inserter(whole));
    }
    std::vector<NameRun> names(runs.size());
    std::ranges::transform(runs, names.begin(),
                           [](const MapFeature& run) { return NameRun{run.name(), run.lines.front().size()}; });
    if (!runs.empty() && !are_names_of_lines(names)) {
        runs.resize(1);
        runs.front().lines.front() = std::move(whole);
    }
    return runs;
}

} // namespace headwater
