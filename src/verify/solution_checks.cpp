#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "carve/sections.hpp"
#include "verify/checks.hpp"
#include "water/flood.hpp"

// The checks on rivers.json itself.
namespace headwater {
namespace {

constexpr double tiny = 1e-4;
constexpr double fastest_water = 15;
constexpr double deepest_water = 200;
constexpr double widest_water = 10000;

std::size_t station_of(Place place) { return place.segment + (place.t > 0 ? 1 : 0); }

/// Checks that a figure of each station lies in the range that `bounds` gives for it.
void check_range(Check& check, const Inspection& inspection, double Station::* figure, const std::string& wording,
                 const std::function<std::pair<double, double>(const Station&)>& bounds) {
    const auto read = [&](const Centreline& river, Place place) {
        const Station& station = river.river().stations[station_of(place)];
        const auto [low, high] = bounds(station);
        const double value = station.*figure;
        return Gauging{std::max(low - value, value - high), value, river.line().point(place)};
    };
    measure_along(check, inspection, {wording, figure == &Station::velocity ? "m/s" : "m", read});
}

/// Some kinds excuse a reach from other checks, so each must be what it says.
void check_kinds(Check& check, const Inspection& inspection) {
    for (const Centreline& river : inspection.rivers) {
        const auto& stations = river.river().stations;
        const auto& along = river.line().along();
        for (const Run run : reaches_of(river.river(), Kind::fall)) {
            const double drop = stations[run.first > 0 ? run.first - 1 : 0].surface -
                                stations[std::min(run.last + 1, stations.size() - 1)].surface;
            const double metres = along[run.last] - along[run.first];
            if (drop < 1 || metres > 10 * drop + 4 * river.widest()) {
                add_fault(
                    check, inspection,
                    fault_on(river, river.line().place_at(along[run.first]), inspection, drop, "m",
                             fmt::format("it is marked as a fall, but drops only {:.2f} m in {:.0f} m", drop, metres)));
            }
        }
    }
    const auto read = [&](const Centreline& river, Place place) {
        const Station station = river.station(place);
        const Grid& grid = *inspection.grid;
        bool off_ground =
            station.kind != Kind::overrun || !grid.local_bounds().grown(-2 * grid.cell()).contains(station.at);
        for_each_sample(
            off_ground ? Window{} : grid.samples_in(Box::around(station.at, 2 * grid.cell())),
            [&](int column, int row) { off_ground = off_ground || std::isnan(inspection.baked->at(column, row)); });
        return Gauging{off_ground ? 0.0 : 1.0, station.width, station.at};
    };
    measure_along(check, inspection, {"it is marked as an overrun, but lies on the map, {:.1f} m wide", "m", read});
}

} // namespace

Check check_stations(const Inspection& inspection) {
    Check check{"stations", "Width, depth, velocity and corridor are sane, stations are close together, and each reach "
                            "is of the kind that it says."};
    const double cell = inspection.grid->cell();
    const double floor = 2 * cell * (1 - 1e-6);

    check_range(
        check, inspection, &Station::width,
        fmt::format("the width is {{:.2f}} m; it must be from two cells ({:g} m) to {:g} m", 2 * cell, widest_water),
        [&](const Station&) { return std::pair(floor, widest_water); });
    check_range(check, inspection, &Station::depth,
                fmt::format("the depth is {{:.2f}} m; it must be over 0 and at most {:g} m", deepest_water),
                [](const Station&) { return std::pair(tiny, deepest_water); });
    check_range(check, inspection, &Station::velocity,
                fmt::format("the velocity is {{:.2f}} m/s; it must be over 0 and at most {:g} m/s", fastest_water),
                [](const Station&) { return std::pair(tiny, fastest_water); });
    check_range(check, inspection, &Station::corridor,
                "the corridor is {:.2f} m; it must be from half the width to 150 m plus five widths",
                [](const Station& s) { return std::pair(s.width / 2, widest_corridor(s.width)); });
    const double longest = std::max(10.0, 2 * cell);
    const auto step = [&](const Centreline& river, Place place) {
        const auto& along = river.line().along();
        const double metres = along[place.segment + 1] - along[place.segment];
        return Gauging{std::max(tiny - metres, metres - 1.001 * longest), metres, river.line().point(place)};
    };
    measure_along(
        check, inspection,
        {fmt::format("stations are {{:.2f}} m apart; that must be over 0 and at most {:g} m", longest), "m", step});
    check_kinds(check, inspection);
    check.looked_at = 0;
    for (const Centreline& river : inspection.rivers) {
        check.looked_at += river.river().stations.size();
    }
    return check;
}

Check check_downhill(const Inspection& inspection) {
    Check check{"downhill",
                "The surface falls from each station to the next. It is level only in a lake or at the sea."};
    const auto still = [&](const Station& station) {
        return station.kind == Kind::lake ||
               (inspection.sea_level && std::abs(station.surface - *inspection.sea_level) < 0.05);
    };
    const auto read = [&](const Centreline& river, Place place) -> std::optional<Gauging> {
        const std::size_t i = station_of(place);
        if (i == 0) {
            return std::nullopt;
        }
        const double rise = river.river().stations[i].surface - river.river().stations[i - 1].surface;
        const bool may_be_level = still(river.river().stations[i]) || still(river.river().stations[i - 1]);
        return Gauging{rise + (may_be_level ? 0 : std::numeric_limits<double>::min()), rise, river.line().point(place)};
    };
    measure_along(check, inspection, {"the surface does not fall: it rises {:.3f} m from the last station", "m", read});
    return check;
}

Check check_bends(const Inspection& inspection) {
    Check check{"bends", "No bend is tighter than the river's width, and no river crosses itself."};
    const auto read = [](const Centreline& river, Place place) -> std::optional<Gauging> {
        const Polyline& line = river.line();
        const Station station = river.station(place);
        const double along = line.along(place);
        // Ledges add stations along straight segments, and a shorter span would see only the corners between those.
        const double span =
            std::max(0.65 * station.width, line.along()[place.segment + 1] - line.along()[place.segment]);
        if (station.kind > Kind::rapids || along < span || along + span > line.length()) {
            return std::nullopt;
        }
        const double bend = std::abs(
            curvature(line.point(line.place_at(along - span)), station.at, line.point(line.place_at(along + span))));
        return Gauging{bend * station.width - 1, 1 / std::max(bend, 1e-9), station.at};
    };
    measure_along(check, inspection, {"the bend's radius is {:.1f} m, less than the width", "m", read});
    for (const Centreline& river : inspection.rivers) {
        if (const auto loop = river.line().first_loop()) {
            const double metres = river.line().along(loop->second) - river.line().along(loop->first);
            add_fault(check, inspection,
                      fault_on(river, loop->first, inspection, metres, "m",
                               fmt::format("the line crosses itself, round a loop of {:.0f} m", metres)));
        }
    }
    return check;
}

std::vector<double> spline_errors(const River& river) {
    std::vector<double> errors(river.stations.size(), distances_along(river).back());
    if (river.spline.size() < 2) {
        return errors;
    }
    std::vector<Vec2> points;
    points.reserve(river.spline.size());
    for (const SplinePoint& point : river.spline) {
        points.push_back(point.at);
    }
    const Polyline spline(points);
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const Station& station = river.stations[i];
        // Down a fall, the segment that is nearest in plan may not be the station's own.
        for (const std::size_t j :
             spline.segments_within(station.at, spline.nearest(station.at).distance + spline_tolerance)) {
            const double t = nearest_share(points[j], points[j + 1], station.at);
            const double level = mix(river.spline[j].surface, river.spline[j + 1].surface, t);
            errors[i] = std::min(
                errors[i], std::max(distance(spline.point({j, t}), station.at), std::abs(level - station.surface)));
        }
    }
    return errors;
}

Check check_spline(const Inspection& inspection) {
    Check check{"spline", "Every station lies within 10 cm of the spline's polyline, in plan and in height."};
    std::map<const Centreline*, std::vector<double>> errors;
    for (const Centreline& river : inspection.rivers) {
        errors[&river] = spline_errors(river.river());
    }
    const auto read = [&](const Centreline& river, Place place) {
        const double error = errors[&river][station_of(place)];
        return Gauging{error - spline_tolerance, error, river.line().point(place)};
    };
    measure_along(check, inspection, {"the spline is {:.2f} m from the line", "m", read});
    return check;
}

} // namespace headwater
