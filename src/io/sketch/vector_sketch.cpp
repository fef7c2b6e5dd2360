#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "io/crs.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/sketch/readers.hpp"

namespace headwater {
namespace {

/// Only formats that hold their own data, so that a sketch cannot point to a server or a database.
constexpr std::array<const char*, 14> drivers{"GeoJSON",    "GeoJSONSeq",   "TopoJSON",    "GPKG", "ESRI Shapefile",
                                              "FlatGeobuf", "KML",          "GPX",         "DXF",  "GML",
                                              "OSM",        "MapInfo File", "OpenFileGDB", nullptr};
/// Of those, the ones that name no other file either.
constexpr std::array<const char*, 8> sealed_drivers{"GeoJSON",    "GeoJSONSeq", "TopoJSON", "ESRI Shapefile",
                                                    "FlatGeobuf", "KML",        "GPX",      nullptr};

Dataset open_sealed_sketch(const std::filesystem::path& file) {
    Dataset dataset(GDALOpenEx(gdal_path(file).c_str(), GDAL_OF_VECTOR, sealed_drivers.data(), nullptr, nullptr));
    if (!dataset) {
        refuse(file, "is damaged, or is not in a format that a disk may use. Save it as GeoJSON, Shapefile or CSV.");
    }
    return dataset;
}

void add_feature(OGRFeatureH feature, std::size_t number, Shapes& shapes) {
    std::vector<std::string> attributes{fmt::format("#{}", number)};
    std::string label = attributes[0];
    for (int field = OGR_F_GetFieldCount(feature) - 1; field >= 0; --field) {
        const std::string& text = attributes.emplace_back(OGR_F_GetFieldAsString(feature, field));
        const std::string name = lower_case(OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, field)));
        if (!text.empty() && name.find("name") != std::string::npos) {
            label = text;
        }
    }
    shapes.add(OGR_F_GetGeometryRef(feature), attributes, label);
}

std::vector<std::string> names_of(const std::vector<OGRLayerH>& layers) {
    std::vector<std::string> names;
    std::ranges::transform(layers, std::back_inserter(names), OGR_L_GetName);
    return names;
}

} // namespace

Dataset open_vector(const std::filesystem::path& file, std::string_view thing) {
    const GdalScope gdal;
    // Otherwise reading GML leaves a file beside it. The @ lets the other drivers pass over the option.
    constexpr std::array<const char*, 2> options{"@WRITE_GFS=NO", nullptr};
    Dataset dataset(GDALOpenEx(gdal_path(file).c_str(), GDAL_OF_VECTOR, drivers.data(), options.data(), nullptr));
    if (!dataset) {
        refuse(file, fmt::format("is damaged, or is not a {} in a known format{}. Save it again as GeoJSON, "
                                 "GeoPackage, Shapefile or CSV.",
                                 thing, gdal.reason()));
    }
    return dataset;
}

std::vector<OGRLayerH> layers_to_read(const Dataset& dataset, const SketchFile& settings, std::string_view key) {
    std::vector<OGRLayerH> layers(static_cast<std::size_t>(GDALDatasetGetLayerCount(dataset.get())));
    std::ranges::generate(layers, [&, i = 0]() mutable { return GDALDatasetGetLayer(dataset.get(), i++); });
    if (!settings.layer) {
        return layers;
    }
    OGRLayerH layer = GDALDatasetGetLayerByName(dataset.get(), settings.layer->c_str());
    if (layer == nullptr) {
        refuse(settings.file, fmt::format("has no layer \"{}\". Set `{}` to one of {}.", *settings.layer, key,
                                          listed(names_of(layers))));
    }
    return {layer};
}

Shapes::Shapes(const SketchFile& settings) : lines_(settings), points_(settings) { points_.start("points"); }

void Shapes::add(OGRGeometryH geometry, const std::vector<std::string>& attributes, const std::string& label) {
    if (geometry == nullptr || !lines_.selects(attributes, label)) {
        return;
    }
    const Geometry straight(OGR_G_GetLinearGeometry(geometry, 0, nullptr));
    std::vector<OGRGeometryH> pending{straight.get()};
    while (!pending.empty()) {
        OGRGeometryH part = pending.back();
        pending.pop_back();
        const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(part));
        if (type == wkbLineString) {
            lines_.start(label);
            for (int i = 0; i < OGR_G_GetPointCount(part); ++i) {
                lines_.add({OGR_G_GetX(part, i), OGR_G_GetY(part, i)});
            }
        } else if (type == wkbPoint && OGR_G_IsEmpty(part) == 0) {
            points_.add({OGR_G_GetX(part, 0), OGR_G_GetY(part, 0)});
        } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
            for (int i = OGR_G_GetGeometryCount(part) - 1; i >= 0; --i) {
                pending.push_back(OGR_G_GetGeometryRef(part, i));
            }
        }
    }
}

DrawnLine read_vector_sketch(const SketchFile& settings) {
    const GdalScope gdal;
    const Dataset dataset = settings.sealed ? open_sealed_sketch(settings.file) : open_vector(settings.file, "sketch");
    Shapes shapes(settings);
    std::vector<OGRLayerH> with_lines;
    std::vector<OGRLayerH> with_points;
    for (OGRLayerH layer : layers_to_read(dataset, settings, "sketch_layer")) {
        const GdalScope reading;
        const auto [lines, points] = shapes.counts();
        std::size_t number = 0;
        while (const OgrFeature feature{OGR_L_GetNextFeature(layer), OGR_F_Destroy}) {
            add_feature(feature.get(), ++number, shapes);
        }
        if (reading.failed()) {
            refuse_damaged(settings.file, reading.reason());
        }
        if (shapes.counts().first > lines) {
            with_lines.push_back(layer);
        } else if (shapes.counts().second > points) {
            with_points.push_back(layer);
        }
    }
    const auto& sources = with_lines.empty() ? with_points : with_lines;
    if (sources.size() > 1) {
        refuse(settings.file, fmt::format("has lines in several layers: {}. Choose one with `sketch_layer` or "
                                          "`sketch_feature`.",
                                          listed(names_of(sources))));
    }
    return {shapes.line(), sources.empty() ? "" : wkt_of(OGR_L_GetSpatialRef(sources[0]))};
}

} // namespace headwater
