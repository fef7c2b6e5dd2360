#include "io/places/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <stdexcept>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/polyline.hpp"
#include "core/shapes.hpp"
#include "headwater/identity.hpp"
#include "io/document/document.hpp"
#include "io/gdal_access.hpp"
#include "io/places/geometry.hpp"
#include "io/setting_keys.hpp"

namespace headwater {
namespace {

constexpr std::size_t disc_sides = 24;
constexpr std::size_t most_stations_a_sweep = 64;

struct CorridorDisc {
    Vec2 centre;
    double radius = 0;
};

/// How much wider the sweep between the ends of a run must be to hold its stations' discs. Nothing if it fits badly.
std::optional<double> widening_for(std::span<const Station> run) {
    const Station& a = run.front();
    const Station& b = run.back();
    const double allowed = corridor_slack(std::min(a.corridor, b.corridor)) / 3;
    double widening = 0;
    for (const Station& station : run) {
        const double t = nearest_share(a.at, b.at, station.at);
        const double aside = distance(station.at, mix(a.at, b.at, t));
        const double wider = station.corridor - mix(a.corridor, b.corridor, t);
        if (aside + std::abs(wider) > allowed) {
            return std::nullopt;
        }
        widening = std::max(widening, aside + wider);
    }
    return widening;
}

/// Few discs, whose sweeps from each to the next cover those of all the stations. The union's cost follows their
/// number.
std::vector<CorridorDisc> covering_discs(std::span<const Station> stations) {
    std::vector<CorridorDisc> discs{{stations.front().at, stations.front().corridor}};
    for (std::size_t from = 0, to = 1; to < stations.size(); from = to++) {
        double widening = 0;
        while (to + 1 < stations.size() && to - from < most_stations_a_sweep) {
            const std::optional<double> further = widening_for(stations.subspan(from, to - from + 2));
            if (!further) {
                break;
            }
            widening = *further;
            ++to;
        }
        discs.back().radius = std::max(discs.back().radius, stations[from].corridor + widening);
        discs.push_back({stations[to].at, stations[to].corridor + widening});
    }
    return discs;
}

/// The corners of a regular polygon that fits round the unit circle.
std::array<Vec2, disc_sides> unit_corners() {
    std::array<Vec2, disc_sides> corners{};
    for (double side = 0.5; Vec2 & corner : corners) {
        const double turns = side++ / disc_sides;
        corner = Vec2{sine_of_turns(turns + 0.25), sine_of_turns(turns)} / sine_of_turns(0.25 - 0.5 / disc_sides);
    }
    return corners;
}

/// For each side of such a polygon, whether the one round `b` lies farther that way than the one round `a`.
std::bitset<disc_sides> leading_sides(const CorridorDisc& a, const CorridorDisc& b) {
    static const std::array<Vec2, disc_sides> corners = unit_corners();
    std::bitset<disc_sides> leading;
    for (std::size_t side = 0; side < disc_sides; ++side) {
        const Vec2 outward = unit(corners.at(side) + corners.at((side + 1) % disc_sides));
        leading[side] = dot(b.centre - a.centre, outward) > a.radius - b.radius;
    }
    return leading;
}

/// The convex hull of the polygons round disc `i` and the next, to the centimetre, less the ends that the sweeps before
/// and after it cover. Those would only slow the union.
Polygon sweep_from(std::span<const CorridorDisc> discs, std::size_t i) {
    static const std::array<Vec2, disc_sides> corners = unit_corners();
    const std::bitset<disc_sides> leading = leading_sides(discs[i], discs[i + 1]);
    const auto covered = i + 2 < discs.size() ? leading_sides(discs[i + 1], discs[i + 2]) : std::bitset<disc_sides>();
    const auto at = [](const std::bitset<disc_sides>& sides, std::size_t side) { return sides[side % disc_sides]; };
    Polygon hull;
    const auto add = [&](bool of_next, std::size_t corner) {
        const CorridorDisc& disc = discs[of_next ? i + 1 : i];
        const Vec2 exact = disc.centre + corners.at(corner) * (disc.radius + 0.01);
        hull.outline.push_back(Vec2{std::round(exact.x * 100), std::round(exact.y * 100)} / 100);
    };
    for (std::size_t corner = 0; corner < disc_sides; ++corner) {
        const std::size_t side = corner + disc_sides; // That after the corner.
        const bool ahead = at(leading, side);
        // A corner to spare at each side makes the sweeps overlap.
        const bool hidden =
            ahead ? at(covered, side - 2) && at(covered, side - 1) && at(covered, side) && at(covered, side + 1)
                  : i > 0;
        if (at(leading, side - 1) != ahead) {
            add(!ahead, corner);
            add(ahead, corner);
        } else if (!hidden || leading.all() || leading.none()) {
            add(ahead, corner);
        }
    }
    return {convex_hull(std::move(hull.outline))}; // Rounding may have twisted it.
}

std::string coordinates_of(const Polygon& polygon) {
    std::string text;
    const auto add = [&](const Ring& ring) {
        text += text.empty() ? "[" : ",[";
        for (const Vec2 point : ring) {
            fmt::format_to(std::back_inserter(text), "[{},{}],", point.x, point.y);
        }
        fmt::format_to(std::back_inserter(text), "[{},{}]]", ring.front().x, ring.front().y);
    };
    add(polygon.outline);
    std::ranges::for_each(polygon.holes, add);
    return "[" + text + "]";
}

/// Its code if it has one, and otherwise WKT, which GDAL reads too. Unnamed, GeoJSON would count as degrees.
std::string geojson_name_of(const std::string& crs) {
    if (crs.empty()) {
        return R"(LOCAL_CS["Map metres",UNIT["metre",1]])";
    }
    const GdalScope gdal;
    const std::unique_ptr<void, decltype(&OSRRelease)> system(OSRNewSpatialReference(crs.c_str()), OSRRelease);
    const char* authority = OSRGetAuthorityName(system.get(), nullptr);
    const char* code = OSRGetAuthorityCode(system.get(), nullptr);
    return authority != nullptr && code != nullptr ? fmt::format("urn:ogc:def:crs:{}::{}", authority, code) : crs;
}

} // namespace

std::string geojson_feature(std::string_view properties, std::string_view type, std::string_view coordinates) {
    return fmt::format(
        "\n"
        R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "{}", "coordinates": {}}}}})",
        properties, type, coordinates);
}

std::string geojson_collection(std::string_view name, const std::string& crs, std::uint64_t world,
                               const std::vector<std::string>& features, std::string_view members) {
    return fmt::format(R"({{"type": "FeatureCollection", "name": "{}", "world": "{}", {})"
                       R"("crs": {{"type": "name", "properties": {{"name": {}}}}}, "features": [{}{}]}}{})",
                       name, id_text(world), members, string_literal(geojson_name_of(crs)), fmt::join(features, ","),
                       '\n', '\n');
}

std::vector<Polygon> corridor_of(const River& river) {
    const GdalScope gdal;
    const std::vector<CorridorDisc> discs = covering_discs(river.stations);
    const Geometry sweeps(OGR_G_CreateGeometry(wkbMultiPolygon));
    for (std::size_t i = 1; i < discs.size(); ++i) {
        if (const Polygon sweep = sweep_from(discs, i - 1); sweep.outline.size() > 2) {
            OGR_G_AddGeometryDirectly(sweeps.get(), polygon_geometry(sweep).release());
        }
    }
    const Geometry whole(OGR_G_UnionCascaded(sweeps.get()));
    if (!whole) {
        throw std::runtime_error(fmt::format("the corridor of river '{}' has no outline{}", river.name, gdal.reason()));
    }
    return parts_of(whole.get()).polygons;
}

std::string polygons_geojson(std::string_view name, const std::vector<Polygon>& polygons, const std::string& crs,
                             std::uint64_t world) {
    std::vector<std::string> features(polygons.size());
    std::ranges::transform(polygons, features.begin(), [](const Polygon& polygon) {
        return geojson_feature("", "Polygon", coordinates_of(polygon));
    });
    return geojson_collection(name, crs, world, features);
}

std::string corridors_geojson(const Solution& solution, const std::string& crs) {
    std::vector<std::string> features(solution.rivers.size());
    parallel_for(features.size(), [&](std::size_t i) {
        const River& river = solution.rivers[i];
        // The sweeps share their discs, so they make one polygon.
        features[i] = geojson_feature(R"("name": )" + string_literal(river.name), "Polygon",
                                      coordinates_of(corridor_of(river).at(0)));
    });
    return geojson_collection("corridors", crs, solution.world, features);
}

std::string crossings_geojson(const Solution& solution, const std::string& crs) {
    std::map<std::string_view, const Road*> roads;
    for (const Road& road : solution.places.roads) {
        roads[road.name] = &road;
    }
    const auto point = [](Vec3 at) { return fmt::format("[{},{},{}]", at.x, at.y, at.z); };
    std::vector<std::string> features;
    features.reserve(solution.crossings.size());
    for (const RoadCrossing& crossing : solution.crossings) {
        const Road& road = *roads.at(crossing.road);
        features.push_back(geojson_feature(
            fmt::format(R"("name": {}, "water": {}, "kind": "{}", "state": "{}", "width": {}, "span": {}, "deck": {}, )"
                        R"("clearance": {})",
                        string_literal(road.name), crossing.water.empty() ? "null" : string_literal(crossing.water),
                        name_of(crossing.kind), state_words.at(road.planned ? 1 : 0), road.width, crossing.span,
                        crossing.deck, crossing.clearance),
            "LineString",
            fmt::format("[{},{},{}]", point(crossing.abutments[0]), point(lifted(crossing.at.plan(), crossing.deck)),
                        point(crossing.abutments[1]))));
    }
    return geojson_collection("crossings", crs, solution.world, features);
}

} // namespace headwater
