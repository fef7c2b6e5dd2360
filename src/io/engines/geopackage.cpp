#include "io/engines/geopackage.hpp"

#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <tuple>

#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/places/exports.hpp"
#include "io/places/geometry.hpp"
#include "io/stamps.hpp"

namespace headwater {
namespace {

class PackageLayer {
  public:
    /// `texts` and `numbers` name its columns.
    PackageLayer(GDALDatasetH package, void* system, const char* name, OGRwkbGeometryType type,
                 std::initializer_list<const char*> texts, std::initializer_list<const char*> numbers)
        : layer_(GDALDatasetCreateLayer(package, name, system, type, nullptr)) {
        for (const auto& [names, kind] : {std::pair(texts, OFTString), std::pair(numbers, OFTReal)}) {
            for (const char* column : layer_ != nullptr ? names : std::initializer_list<const char*>()) {
                const std::unique_ptr<void, decltype(&OGR_Fld_Destroy)> field(OGR_Fld_Create(column, kind),
                                                                              OGR_Fld_Destroy);
                OGR_L_CreateField(layer_, field.get(), /*bApproxOK=*/0);
            }
        }
    }

    /// An empty text is left null. The `GdalScope` hears of any failure.
    void add(Geometry shape, std::initializer_list<std::string_view> texts,
             std::initializer_list<double> numbers) const {
        if (layer_ == nullptr) {
            return;
        }
        const std::unique_ptr<void, decltype(&OGR_F_Destroy)> feature(OGR_F_Create(OGR_L_GetLayerDefn(layer_)),
                                                                      OGR_F_Destroy);
        int column = 0;
        for (const std::string_view text : texts) {
            if (!text.empty()) {
                OGR_F_SetFieldString(feature.get(), column, std::string(text).c_str());
            }
            ++column;
        }
        for (const double number : numbers) {
            OGR_F_SetFieldDouble(feature.get(), column++, number);
        }
        OGR_F_SetGeometryDirectly(feature.get(), shape.release());
        std::ignore = OGR_L_CreateFeature(layer_, feature.get());
    }

  private:
    OGRLayerH layer_;
};

/// A point or a line.
Geometry raised_geometry(std::span<const Vec3> points) {
    Geometry shape(OGR_G_CreateGeometry(points.size() == 1 ? wkbPoint25D : wkbLineString25D));
    for (const Vec3 point : points) {
        OGR_G_AddPoint(shape.get(), point.x, point.y, point.z);
    }
    return shape;
}

Geometry surface_line(std::span<const Station> stations) {
    std::vector<Vec3> points(stations.size());
    std::ranges::transform(stations, points.begin(), [](const Station& s) { return lifted(s.at, s.surface); });
    return raised_geometry(points);
}

double mean_of(std::span<const Station> stations, double Station::* figure) {
    double sum = 0;
    std::ranges::for_each(stations, [&](const Station& station) { sum += station.*figure; });
    return sum / static_cast<double>(stations.size());
}

void add_river_layers(GDALDatasetH package, void* system, const Solution& solution) {
    constexpr std::array<std::string_view, 5> mouth_words{"end", "edge", "river", "lake", "sea"};
    const PackageLayer rivers(package, system, "rivers", wkbLineString25D, {"name", "ends_in", "ends_in_name"},
                              {"length", "fall", "discharge"});
    const PackageLayer reaches(package, system, "reaches", wkbLineString25D, {"river", "kind"},
                               {"width", "depth", "velocity", "discharge"});
    const PackageLayer points(package, system, "stations", wkbPoint25D, {"river", "kind"},
                              {"distance", "width", "depth", "velocity", "discharge", "corridor"});
    for (const River& river : solution.rivers) {
        const std::span<const Station> all = river.stations;
        const std::vector<double> along = distances_along(river);
        rivers.add(surface_line(all),
                   {river.name, mouth_words.at(static_cast<std::size_t>(river.mouth.into)), river.mouth.name},
                   {along.back(), all.front().surface - all.back().surface, all.back().discharge});
        for (std::size_t first = 0, i = 1; i < all.size(); ++i) {
            if (i + 1 == all.size() || all[i].kind != all[first].kind) {
                const auto run = all.subspan(first, i - first + 1);
                reaches.add(surface_line(run), {river.name, name_of(run.front().kind)},
                            {mean_of(run, &Station::width), mean_of(run, &Station::depth),
                             mean_of(run, &Station::velocity), mean_of(run, &Station::discharge)});
                first = i;
            }
        }
        for (std::size_t i = 0; i < all.size(); ++i) {
            points.add(surface_line(all.subspan(i, 1)), {river.name, name_of(all[i].kind)},
                       {river.run_before + along[i], all[i].width, all[i].depth, all[i].velocity, all[i].discharge,
                        all[i].corridor});
        }
    }
}

void add_footprint_layers(GDALDatasetH package, void* system, const Solution& solution) {
    const PackageLayer lakes(package, system, "lakes", wkbPolygon, {"name", "outlet"}, {"level"});
    for (const Lake& lake : solution.lakes) {
        lakes.add(polygon_geometry({lake.outline, lake.islands}), {lake.name, lake.outlet}, {lake.level});
    }
    const PackageLayer corridors(package, system, "corridors", wkbPolygon, {"name"}, {});
    std::vector<Polygon> outlines(solution.rivers.size());
    parallel_for(outlines.size(), [&](std::size_t i) { outlines[i] = corridor_of(solution.rivers[i]); });
    for (std::size_t i = 0; i < outlines.size(); ++i) {
        corridors.add(polygon_geometry(outlines[i]), {solution.rivers[i].name}, {});
    }
    const PackageLayer crossings(package, system, "crossings", wkbLineString25D, {"road", "water", "kind"},
                                 {"span", "deck", "clearance"});
    for (const RoadCrossing& crossing : solution.crossings) {
        crossings.add(raised_geometry(std::array{crossing.abutments[0], lifted(crossing.at.plan(), crossing.deck),
                                                 crossing.abutments[1]}),
                      {crossing.road, crossing.water, name_of(crossing.kind)},
                      {crossing.span, crossing.deck, crossing.clearance});
    }
}

void add_water_layers(GDALDatasetH package, void* system, const Water& water, const Grid& grid) {
    const PackageLayer falls(package, system, "waterfalls", wkbLineString25D, {"river"},
                             {"drop", "width", "discharge"});
    for (const Waterfall& fall : water.falls) {
        falls.add(raised_geometry(std::array{fall.lip, fall.landing}), {fall.river},
                  {fall.lip.z - fall.landing.z, fall.width, fall.discharge});
    }
    const PackageLayer spray(package, system, "spray", wkbPoint25D, {"river"}, {"radius", "height", "opacity"});
    for (const Patch& patch : water.patches) {
        spray.add(raised_geometry(std::array{patch.at}), {patch.river}, {patch.radius, patch.height, patch.opacity});
    }
    const PackageLayer culverts(package, system, "culverts", wkbLineString25D, {"river", "mouth"},
                                {"arches", "span", "floor", "soffit", "deck"});
    const PackageLayer holes(package, system, "holes", wkbPolygon, {"river"}, {});
    for (const Culvert& culvert : water.culverts) {
        culverts.add(raised_geometry(std::array{culvert.at, culvert.at + lifted(culvert.inward * culvert.length, 0)}),
                     {culvert.river, culvert.inlet ? "inlet" : "outlet"},
                     {1.0 * culvert.arches, culvert.span, culvert.floor, culvert.soffit, culvert.deck});
        for (const auto [column, row] : culvert.hole) {
            Ring cell;
            for (const Vec2 corner : {Vec2{0, 0}, Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}}) {
                cell.push_back(grid.origin() + grid.local(column + corner.x, row + corner.y));
            }
            holes.add(polygon_geometry({cell, {}}), {culvert.river}, {});
        }
    }
}

} // namespace

void write_geopackage(const std::filesystem::path& file, const Solution& solution, const Water& water,
                      const Grid& grid) {
    GdalScope gdal;
    gdal.set("OGR_CURRENT_DATE", "2000-01-01T00:00:00.000Z"); // The real date would change the bytes.
    // With no system at all, the format would take the metres for degrees.
    const std::unique_ptr<void, decltype(&OSRRelease)> system(
        OSRNewSpatialReference(grid.crs.empty() ? R"(LOCAL_CS["Undefined Cartesian SRS",UNIT["metre",1]])"
                                                : grid.crs.c_str()),
        OSRRelease);
    OSRSetAxisMappingStrategy(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
    Dataset package(GDALCreate(GDALGetDriverByName("GPKG"), gdal_path(file).c_str(), /*nXSize=*/0, /*nYSize=*/0,
                               /*nBands=*/0, GDT_Unknown, nullptr));
    bool written = package && GDALDatasetStartTransaction(package.get(), /*bForce=*/0) == OGRERR_NONE;
    if (written) {
        GDALSetMetadataItem(package.get(), world_item, id_text(solution.world).c_str(), nullptr);
        add_river_layers(package.get(), system.get(), solution);
        add_footprint_layers(package.get(), system.get(), solution);
        add_water_layers(package.get(), system.get(), water, grid);
        written = GDALDatasetCommitTransaction(package.get()) == OGRERR_NONE;
    }
    package.reset();
    if (!written || gdal.failed()) {
        refuse(file, "could not be written" + gdal.reason() + ". Check the folder's free space and permissions.");
    }
}

} // namespace headwater
