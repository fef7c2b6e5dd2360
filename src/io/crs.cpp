#include "io/crs.hpp"

#include <cpl_conv.h>
#include <ogr_spatialref.h>

#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <string_view>

#include "io/gdal_access.hpp"

namespace headwater {
namespace {

OGRSpatialReference parse(const std::string& wkt) {
    OGRSpatialReference crs;
    crs.importFromWkt(wkt.c_str());
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

OGRSpatialReference plan_of(const std::string& wkt) {
    OGRSpatialReference crs = parse(wkt);
    crs.StripVertical();
    return crs;
}

std::string text_of(OGRSpatialReference crs) { return wkt_of(OGRSpatialReference::ToHandle(&crs)); }

} // namespace

std::string wkt_of(void* handle) {
    const GdalScope gdal;
    const std::array<const char*, 2> options{"FORMAT=WKT2_2018", nullptr};
    char* text = nullptr;
    const bool done = handle != nullptr && OSRExportToWktEx(handle, &text, options.data()) == OGRERR_NONE;
    std::string wkt = done ? text : "";
    CPLFree(text);
    return wkt;
}

std::string lon_lat_crs() {
    const GdalScope gdal;
    return text_of(parse(SRS_WKT_WGS84_LAT_LONG));
}

CrsFacts facts_of(const std::string& crs) {
    if (crs.empty()) {
        return {};
    }
    const GdalScope gdal;
    const OGRSpatialReference system = parse(crs);
    const char* projection = system.GetAttrValue("PROJECTION");
    CrsFacts facts{.on_earth = system.IsGeographic() != 0 || system.IsProjected() != 0,
                   .geographic = system.IsGeographic() != 0,
                   .mercator = projection != nullptr && std::string_view(projection).starts_with("Mercator"),
                   .metres_a_unit = plan_of(crs).GetLinearUnits()};
    if (system.IsVertical() != 0) {
        facts.metres_a_height = system.GetTargetLinearUnits("VERT_CS");
    }
    return facts;
}

std::string in_metres(const std::string& crs) {
    const CrsFacts facts = facts_of(crs);
    if (facts.metres_a_unit == 1 && facts.metres_a_height.value_or(1) == 1) {
        return crs;
    }
    const GdalScope gdal;
    OGRSpatialReference system = plan_of(crs);
    if (facts.metres_a_unit != 1 && system.IsProjected() != 0) {
        const std::string name = std::string(system.GetName()) + ", in metres";
        system.SetLinearUnitsAndUpdateParameters(SRS_UL_METER, 1);
        system.SetProjCS(name.c_str());
    } else if (facts.metres_a_unit != 1) {
        system.SetLinearUnits(SRS_UL_METER, 1);
    }
    return text_of(system);
}

std::optional<std::string> local_crs(const std::string& crs, Vec2 centre) {
    const GdalScope gdal;
    const OGRSpatialReference source = plan_of(crs);
    OGRSpatialReference angles;
    angles.CopyGeogCSFrom(&source);
    const auto middle = transformed({centre}, crs, text_of(angles));
    if (!middle) {
        return std::nullopt;
    }
    // Rounded, so that the parameters survive being written as text.
    const auto degrees = [&](double angle) {
        return std::round(angle * angles.GetAngularUnits() * 180 / std::numbers::pi * 1e4) / 1e4;
    };
    OGRSpatialReference local;
    local.SetProjCS("Local transverse Mercator");
    local.CopyGeogCSFrom(&source);
    local.SetTM(degrees(middle->front().y), degrees(middle->front().x), /*dfScale=*/1, /*dfFalseEasting=*/0,
                /*dfFalseNorthing=*/0);
    local.SetLinearUnits(SRS_UL_METER, 1);
    return text_of(local);
}

std::optional<std::vector<Vec2>> transformed(std::vector<Vec2> points, const std::string& from, const std::string& to) {
    const GdalScope gdal;
    const OGRSpatialReference source = plan_of(from);
    const OGRSpatialReference target = plan_of(to);
    if (source.IsSame(&target) != 0) {
        return points;
    }
    const std::unique_ptr<OGRCoordinateTransformation> transformation(
        OGRCreateCoordinateTransformation(&source, &target));
    for (Vec2& point : points) {
        if (!transformation || transformation->Transform(1, &point.x, &point.y) == 0 ||
            !std::isfinite(point.x + point.y)) {
            return std::nullopt;
        }
    }
    return points;
}

} // namespace headwater
