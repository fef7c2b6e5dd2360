#include "io/places/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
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
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

constexpr int disc_sides = 24;
constexpr std::size_t most_stations_a_sweep = 64;

struct CorridorDisc {
    Vec2 centre;
    double radius = 0;
};

/// How much wider the sweep between the ends of a run must be to hold its stations' discs. Nothing if it fits badly.
std::optional<double> widening_for(std::span<const Station> run) {
    const Station& a = run.front();
    const Station& b = run.back();
    // The slack is shared by a station's own error, the widening for the others, and the polygon's corners.
    const double for_corners = 0.009 * std::max(a.corridor, b.corridor) + 0.05;
    const double allowed = (corridor_slack(std::min(a.corridor, b.corridor)) - for_corners) / 2;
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

/// Few discs, whose sweeps from each to the next cover those of all the stations. The outline's cost follows
/// their number.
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

/// The sides of such a polygon on which the one round the next disc lies farther out.
struct LeadingSides {
    int first = 0; ///< Anticlockwise, so it starts at the right of the way.
    int count = 0;
};

LeadingSides leading_sides(const CorridorDisc& from, const CorridorDisc& to) {
    static const std::array<Vec2, disc_sides> corners = unit_corners();
    const auto leads = [&](int side) {
        const Vec2 outward = unit(corners.at(side % disc_sides) + corners.at((side + 1) % disc_sides));
        return dot(to.centre - from.centre, outward) > from.radius - to.radius;
    };
    LeadingSides leading;
    for (int side = 0; side < disc_sides; ++side) {
        leading.count += leads(side) ? 1 : 0;
        leading.first = leads(side) && !leads(side + disc_sides - 1) ? side : leading.first;
    }
    return leading;
}

/// Any whole number names a corner.
Vec2 corner_of(const CorridorDisc& disc, int corner) {
    static const std::array<Vec2, disc_sides> corners = unit_corners();
    constexpr double room_to_round = 0.01;
    return disc.centre + corners.at((corner % disc_sides + disc_sides) % disc_sides) * (disc.radius + room_to_round);
}

/// One side of a corridor, from its source on.
class CorridorSide {
  public:
    /// `outward` is 1 on the right, where the corners count up round a bend, and -1 on the left.
    explicit CorridorSide(int outward) : outward_(outward) {}

    /// Arrives at a corner of a disc, and leaves it `turn` corners on, towards the same corner of the `next`.
    void pass(const CorridorDisc& disc, int corner, int turn, const CorridorDisc& next) {
        const Vec2 arrival = corner_of(disc, corner);
        if (turn * outward_ >= 0) {
            for (int i = 0; i <= turn * outward_; ++i) {
                points.push_back(corner_of(disc, corner + i * outward_));
            }
            return;
        }
        // On the inside of a bend, the two straight edges mostly cross.
        const Vec2 departure = corner_of(disc, corner + turn);
        const Vec2 in = arrival - points.back();
        const Vec2 out = corner_of(next, corner + turn) - departure;
        const double along_in = cross(departure - points.back(), out) / cross(in, out);
        const double along_out = cross(departure - points.back(), in) / cross(in, out);
        if (along_in > 0 && along_in <= 1 && along_out >= 0 && along_out < 1) {
            points.push_back(points.back() + in * along_in);
            return;
        }
        // Otherwise any way back within the disc will do. One along its rim would leave cracks.
        const double depth = std::min(1.0, 0.15 * std::abs(turn));
        points.insert(points.end(), {arrival, mix(mix(arrival, departure, 0.5), disc.centre, depth), departure});
    }

    Ring points;

  private:
    int outward_;
};

/// The outlines of the sweeps from each disc to the next, joined into one ring, to the centimetre. It may cross itself,
/// and winds round just the ground that some sweep covers.
Ring ring_round(std::span<const CorridorDisc> discs) {
    CorridorSide right(1);
    CorridorSide left(-1);
    LeadingSides before = leading_sides(discs[0], discs[1]);
    right.pass(discs[0], before.first + before.count, disc_sides - before.count, discs[1]);
    left.points.push_back(right.points.front());
    for (std::size_t i = 1; i + 1 < discs.size(); ++i) {
        const LeadingSides next = leading_sides(discs[i], discs[i + 1]);
        const int turn = (next.first - before.first + disc_sides * 3 / 2) % disc_sides - disc_sides / 2;
        right.pass(discs[i], before.first, turn, discs[i + 1]);
        left.pass(discs[i], before.first + before.count, turn + next.count - before.count, discs[i + 1]);
        before = next;
    }
    right.pass(discs.back(), before.first, before.count, discs.back());
    Ring ring = std::move(right.points);
    ring.insert(ring.end(), left.points.rbegin(), left.points.rend() - 1);
    for (Vec2& point : ring) {
        point = Vec2{std::round(point.x * 100), std::round(point.y * 100)} / 100;
    }
    return ring;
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

Polygon corridor_of(const River& river) {
    const GdalScope gdal;
    // A buffer of nothing keeps what a ring winds round.
    const Geometry whole(OGR_G_Buffer(polygon_geometry({ring_round(covering_discs(river.stations))}).get(), 0, 1));
    if (!whole || OGR_G_IsEmpty(whole.get()) != 0) {
        throw std::runtime_error(fmt::format("the corridor of river '{}' has no outline{}", river.name, gdal.reason()));
    }
    // Rounding may leave slivers, inside and out.
    constexpr double sliver = 0.1;
    Polygon corridor = std::ranges::max(parts_of(whole.get()).polygons, {},
                                        [](const Polygon& polygon) { return signed_area(polygon.outline); });
    std::erase_if(corridor.holes, [](const Ring& hole) { return -signed_area(hole) < sliver; });
    return corridor;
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
        features[i] =
            geojson_feature(R"("name": )" + string_literal(river.name), "Polygon", coordinates_of(corridor_of(river)));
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
