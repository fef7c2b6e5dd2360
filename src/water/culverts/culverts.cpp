#include "water/culverts/culverts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "water/culverts/mason.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

// In metres.
constexpr double shortest_barrel = 4;
constexpr double foundation = 0.5;
constexpr double probe_step = 0.25;

/// Metres from the source to a tunnel's face, if that end of it sees daylight.
/// A tunnel that ends in an open river has its face in that river's bank.
std::optional<double> face_of(const Scene& scene, std::size_t river, Run tunnel, bool inlet) {
    const Centreline& line = scene.rivers[river];
    const auto& stations = line.river().stations;
    const auto& along = line.line().along();
    const bool at_end = inlet ? tunnel.first == 0 : tunnel.last + 1 == stations.size();
    const std::size_t end = inlet ? tunnel.first : tunnel.last;
    const std::size_t outside = inlet ? end - 1 : end + 1;
    const double start = along[at_end ? end : outside];
    const auto in_open_trunk = [&](double metres) {
        return std::ranges::any_of(scene.channels.near(line.line().point(line.line().place_at(metres)), 0),
                                   [&](const InChannel& in) {
                                       return scene.outranks(in.river, river) && in.station.kind < Kind::underground;
                                   });
    };
    double face = start;
    while (in_open_trunk(face)) {
        face += inlet ? probe_step : -probe_step;
        if (inlet ? face > along[tunnel.last] : face < along[tunnel.first]) {
            return std::nullopt;
        }
    }
    const bool daylight = face != start || (!at_end && stations[outside].kind != Kind::overrun);
    return daylight ? std::optional(face) : std::nullopt;
}

/// The least height of the ground along a line in the portal's coordinates; infinite if there is none.
double lowest_along(const Scene& scene, const Portal& portal, Vec2 from, Vec2 to) {
    const int parts = 1 + static_cast<int>(distance(from, to) / (scene.cell / 4));
    double lowest = std::numeric_limits<double>::infinity();
    for (int i = 0; i <= parts; ++i) {
        lowest = std::fmin(lowest, scene.ground->at_local(portal.local(mix(from, to, static_cast<double>(i) / parts))));
    }
    return lowest;
}

/// The first distance from `least` to `most` at which `holds`.
template <typename Holds> std::optional<double> first_where(double least, double most, const Holds& holds) {
    for (int i = 0; least + i * probe_step <= most; ++i) {
        if (holds(least + i * probe_step)) {
            return least + i * probe_step;
        }
    }
    return std::nullopt;
}

/// The ground between samples starts to climb before the tunnel does. The face stands clear of that, in the water.
double clear_of_hill(const Scene& scene, std::size_t river, double face, bool inlet) {
    const double outward = inlet ? -1 : 1;
    const auto clear = [&](double metres) {
        const Frame frame(scene.rivers[river], face + outward * (metres - wall_thickness));
        const double bed = frame.station.surface - frame.station.depth / 4;
        return std::fmax(scene.ground->at_local(frame.at(-0.4)), scene.ground->at_local(frame.at(0.4))) <= bed;
    };
    return face + outward * first_where(0, 1.5 * scene.cell, clear).value_or(0);
}

Culvert culvert_at(const Scene& scene, std::size_t river, double along, bool inlet, Run tunnel) {
    const Centreline& line = scene.rivers[river];
    const double tunnel_length = line.line().along()[tunnel.last] - line.line().along()[tunnel.first];
    const Frame frame(scene.rivers[river], along);
    const Station& station = frame.station;
    const Portal portal{station.at, frame.heading * (inlet ? 1 : -1)};
    const Arches arches(station.width, cover_inside(line, tunnel, inlet, *scene.ground));
    Culvert culvert{.river = scene.rivers[river].river().name,
                    .inlet = inlet,
                    .at = lifted(station.at + scene.solution->origin, station.surface),
                    .inward = portal.inward,
                    .arches = arches.count,
                    .span = station.width,
                    .floor = station.surface - station.depth,
                    .soffit = station.surface + arches.soffit,
                    .deck = station.surface + arches.deck};
    const double half = station.width / 2;
    const auto lowest = [&](Vec2 from, Vec2 to) { return lowest_along(scene, portal, from, to); };
    // The barrel runs on until the hill covers it, or at least the water. Each wing runs on until the bank covers it.
    // Where that never happens, they stay short.
    const double reach =
        std::max(shortest_barrel, std::min(2 * shortest_barrel + 3 * scene.cell, 0.45 * tunnel_length));
    const auto barrel_under = [&](double height) {
        return first_where(shortest_barrel, reach, [&](double y) { return lowest({-half, y}, {half, y}) >= height; });
    };
    culvert.length = barrel_under(culvert.soffit).value_or(barrel_under(station.surface).value_or(shortest_barrel));
    const Station inside = Frame(scene.rivers[river], along + (inlet ? culvert.length : 0)).station;
    culvert.floor = std::min(culvert.floor, inside.surface - inside.depth);
    for (const std::size_t side : {0U, 1U}) {
        const auto buried = [&](double x) {
            const double out = side == 0 ? -x : x;
            return lowest({out, 0}, {out, wall_thickness}) >= culvert.deck - wall_thickness;
        };
        const double least = half + 2 * wall_thickness;
        culvert.wings.at(side) =
            first_where(least, least + shortest_barrel + scene.cell, buried).value_or(least + 2 * wall_thickness);
    }
    const double outer = half + wall_thickness;
    const double back = culvert.length + wall_thickness;
    const auto [left, right] = culvert.wings;
    const double footing =
        std::min({culvert.floor, lowest({-left, 0}, {right, 0}),
                  lowest({-left, wall_thickness}, {right, wall_thickness}), lowest({-outer, 0}, {-outer, back}),
                  lowest({outer, 0}, {outer, back}), lowest({-outer, back}, {outer, back})});
    build_structure(culvert, portal, arches, footing - foundation);
    open_ground(culvert, portal, *scene.ground);
    return culvert;
}

} // namespace

std::vector<Culvert> culverts_of(const Scene& scene, std::size_t river) {
    std::vector<Culvert> culverts;
    for (const Run tunnel : reaches_of(scene.rivers[river].river(), Kind::underground)) {
        for (const bool inlet : {true, false}) {
            if (const auto face = face_of(scene, river, tunnel, inlet)) {
                culverts.push_back(culvert_at(scene, river, clear_of_hill(scene, river, *face, inlet), inlet, tunnel));
            }
        }
    }
    return culverts;
}

} // namespace headwater
