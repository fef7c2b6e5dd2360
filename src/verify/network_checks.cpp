#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/shapes.hpp"
#include "verify/checks.hpp"

// The checks on how waters meet: mouths, junctions and lakes.
namespace headwater {
namespace {

constexpr double level_match = 0.05;

using Names = std::map<std::string, const Centreline*>;

Names names_of(const Inspection& inspection) {
    Names names;
    for (const Centreline& river : inspection.rivers) {
        names[river.river().name] = &river;
    }
    return names;
}

/// What is wrong at one end of a river, and by how much.
using Complaint = std::optional<std::pair<double, std::string>>;

Complaint off_level(const Station& end, double level, const std::string& water) {
    const double step = std::abs(end.surface - level);
    return step > level_match ? Complaint({step, fmt::format("it is {:.2f} m off the level of {}", step, water)})
                              : std::nullopt;
}

Complaint in_river(const Station& end, const std::string& name, const Names& names, double cell) {
    const auto other = names.find(name);
    if (other == names.end()) {
        return {{0, fmt::format("it should meet river '{}', and there is none", name)}};
    }
    const auto nearest = other->second->line().nearest(end.at);
    if (const double gap = other->second->beyond_edge(nearest); gap > cell) {
        return {{gap, fmt::format("it is {:.1f} m short of river '{}'", gap, name)}};
    }
    return off_level(end, other->second->station(nearest.place).surface, fmt::format("river '{}'", name));
}

Complaint in_lake(const Station& end, const std::string& name, const Inspection& inspection) {
    const auto lake =
        std::ranges::find(inspection.lakes, name, [](const LakeShape& shape) { return shape.lake().name; });
    if (lake == inspection.lakes.end() || !lake->near(end.at, 2 * inspection.grid->cell())) {
        return {{0, fmt::format("it should end in lake '{}', and does not", name)}};
    }
    return off_level(end, lake->lake().level, fmt::format("lake '{}'", name));
}

Complaint at_mouth(const Centreline& river, const Station& end, const Inspection& inspection, const Names& names) {
    const double cell = inspection.grid->cell();
    const Mouth& mouth = river.river().mouth;
    if (mouth.into == Mouth::Into::river) {
        const Centreline* last = &river;
        for (std::size_t steps = 0;
             last->river().mouth.into == Mouth::Into::river && names.contains(last->river().mouth.name); ++steps) {
            last = names.at(last->river().mouth.name);
            if (steps > names.size()) {
                return {{0, "its water flows round in a circle of rivers"}};
            }
        }
        return in_river(end, mouth.name, names, cell);
    }
    if (mouth.into == Mouth::Into::lake) {
        return in_lake(end, mouth.name, inspection);
    }
    if (mouth.into == Mouth::Into::sea) {
        return inspection.sea_level ? off_level(end, *inspection.sea_level, "the sea")
                                    : Complaint({0, "it should end in the sea, and there is none"});
    }
    bool at_edge = !inspection.grid->local_bounds().grown(-2 * cell).contains(end.at);
    for_each_sample(inspection.grid->samples_in(Box::around(end.at, 2 * cell)),
                    [&](int column, int row) { at_edge = at_edge || std::isnan(inspection.ground->at(column, row)); });
    if (mouth.into == Mouth::Into::edge && !at_edge) {
        const Box map = inspection.grid->local_bounds();
        const double gap = std::min({end.at.x, end.at.y, map.high.x - end.at.x, map.high.y - end.at.y});
        return {{gap, fmt::format("it should end past an edge, but stops {:.1f} m inside the map", gap)}};
    }
    return std::nullopt;
}

/// Reports where `a` crosses `b` away from any of their ends and outside still water.
void check_crossing(Check& check, const Inspection& inspection, const Centreline& a, const Centreline& b) {
    const double slack = 2 * std::max(a.widest(), b.widest());
    for (const Polyline::Crossing& crossing : a.line().crossings(b.line())) {
        const Vec2 point = a.line().point(crossing.first);
        const auto near_end = [&](const Centreline& river) {
            return std::min(distance(point, river.line().points().front()),
                            distance(point, river.line().points().back())) <= slack;
        };
        if (!near_end(a) && !near_end(b) && a.station(crossing.first).kind != Kind::lake) {
            const double step = std::abs(a.station(crossing.first).surface - b.station(crossing.second).surface);
            add_fault(check, inspection,
                      fault_on(a, crossing.first, inspection, step, "m",
                               fmt::format("it crosses river '{}', {:.2f} m off its level", b.river().name, step)));
        }
    }
}

void check_flow(Check& check, const Inspection& inspection, const Centreline& tributary, const Centreline& trunk) {
    const std::size_t below = trunk.junction_station(tributary.line().points().back());
    const auto& stations = trunk.river().stations;
    const auto forks_here = [&](const Centreline& other) {
        return other.river().parent == trunk.river().name &&
               trunk.junction_station(other.line().points().front()) == below;
    };
    const double arriving =
        tributary.river().stations.back().discharge + (below > 0 ? stations[below - 1].discharge : 0);
    const double lost = arriving - stations[below].discharge;
    constexpr double tolerance = 0.01;
    if (lost > tolerance * arriving + 1e-5 && stations[below].kind != Kind::lake &&
        std::ranges::none_of(inspection.rivers, forks_here)) {
        add_fault(check, inspection,
                  fault_on(trunk, trunk.line().place_at(trunk.line().along()[below]), inspection, lost, "m³/s",
                           fmt::format("{:.3g} m³/s go missing where river '{}' joins", lost, tributary.river().name)));
    }
}

/// Whether a river's channel or bank is at a local point.
bool river_passes(const Inspection& inspection, Vec2 point) {
    const double reach = bank_reach(inspection.grid->cell());
    return std::ranges::any_of(inspection.rivers, [&](const Centreline& river) {
        return river.line().bounds().grown(river.widest() + reach).contains(point) &&
               river.beyond_edge(river.line().nearest(point)) <= reach;
    });
}

/// A part may have little of a lake but its shallows. So there, only what is dry well out in it counts against the
/// part's own share.
void check_lake_floor(Check& check, const Inspection& inspection, const Lake& lake, double thinnest) {
    const Grid& grid = *inspection.grid;
    std::vector<Polyline> shores{closed_line(lake.outline, grid.origin())};
    std::ranges::transform(lake.islands, std::back_inserter(shores),
                           [&](const Ring& island) { return closed_line(island, grid.origin()); });
    const auto is_offshore = [&](Vec2 point) {
        const auto is_near = [&](const Polyline& shore) { return shore.comes_within(point, bank_reach(grid.cell())); };
        return inspection.scope == nullptr ||
               (std::ranges::none_of(shores, is_near) && !river_passes(inspection, point));
    };
    double samples = 0;
    double dry = 0;
    double dry_offshore = 0;
    std::pair<double, Vec2> highest;
    for_each_lake_sample(lake, grid, [&](int column, int row) {
        const double over = inspection.ground->at(column, row) - lake.level;
        const Vec2 point = grid.local(column, row);
        samples += inspection.scope == nullptr || !std::isnan(over) ? 1 : 0;
        if (over > thinnest) {
            dry += 1;
            dry_offshore += is_offshore(point) ? 1 : 0;
        }
        highest = over > highest.first ? std::pair(over, point) : highest;
    });
    constexpr double fewest_dry = 20;
    const double in_outline = std::abs(signed_area(lake.outline)) / (grid.cell_x * grid.cell_y);
    if (dry_offshore > std::max(fewest_dry, samples / 10) ||
        dry > std::max({fewest_dry, samples / 10, in_outline / 10})) {
        check.faults.push_back(fault_at(highest.second, inspection, highest.first, "m",
                                        fmt::format("{:.0f} % of lake '{}' is dry, by up to {:.2f} m",
                                                    100 * dry / samples, lake.name, highest.first)));
    }
}

void check_lake(Check& check, const Inspection& inspection, const Lake& lake) {
    const Grid& grid = *inspection.grid;
    const double thinnest = 0.02 + inspection.slack;
    const double reach = bank_reach(grid.cell());
    check_lake_floor(check, inspection, lake, thinnest);
    std::pair<double, Vec2> leak;
    for (const Vec2 point : shore_of(lake, grid.origin(), grid.cell())) {
        if (!inspection.concerns(point)) {
            continue;
        }
        ++check.looked_at;
        double crest =
            grid.local_bounds().grown(-reach).contains(point) ? -std::numeric_limits<double>::infinity() : lake.level;
        for_each_sample(grid.samples_in(Box::around(point, reach)), [&](int column, int row) {
            const float height = inspection.ground->at(column, row);
            crest = std::max(crest, std::isnan(height) ? lake.level : height);
        });
        if (lake.level - crest > std::max(thinnest, leak.first) && !river_passes(inspection, point)) {
            leak = {lake.level - crest, point};
        }
    }
    if (leak.first > 0) {
        check.faults.push_back(
            fault_at(leak.second, inspection, leak.first, "m",
                     fmt::format("lake '{}' stands {:.2f} m over its shore", lake.name, leak.first)));
    }
}

} // namespace

Check check_mouths(const Inspection& inspection) {
    Check check{"mouths", "Each river ends where it says, and a branch starts there: past an edge, or in that river, "
                          "lake or sea and at its level."};
    const Names names = names_of(inspection);
    for (const Centreline& river : inspection.rivers) {
        ++check.looked_at;
        const auto tell = [&](Place place, const Complaint& complaint) {
            if (complaint) {
                add_fault(check, inspection,
                          fault_on(river, place, inspection, complaint->first, "m", complaint->second));
            }
        };
        const Place end = river.line().place_at(river.line().length());
        tell(end, at_mouth(river, river.station(end), inspection, names));
        if (!river.river().parent.empty()) {
            tell({}, in_river(river.station({}), river.river().parent, names, inspection.grid->cell()));
        }
    }
    return check;
}

Check check_junctions(const Inspection& inspection) {
    Check check{"junctions", "Rivers meet only where one begins or ends, and their flows add up there."};
    const Names names = names_of(inspection);
    for (std::size_t i = 0; i < inspection.rivers.size(); ++i) {
        const Centreline& river = inspection.rivers[i];
        ++check.looked_at;
        for (const Centreline& other : inspection.rivers.first(i)) {
            check_crossing(check, inspection, river, other);
        }
        if (const Mouth& mouth = river.river().mouth; mouth.into == Mouth::Into::river && names.contains(mouth.name)) {
            check_flow(check, inspection, river, *names.at(mouth.name));
        }
    }
    return check;
}

Check check_lakes(const Inspection& inspection) {
    Check check{"lakes", "A lake's floor is under its level, its shores reach that level except where a river passes, "
                         "and a river in it is at that level."};
    for (const LakeShape& lake : inspection.lakes) {
        check_lake(check, inspection, lake.lake());
    }
    const auto read = [&](const Centreline& river, Place place) -> std::optional<Gauging> {
        const Station station = river.station(place);
        if (station.kind != Kind::lake) {
            return std::nullopt;
        }
        double step = std::abs(station.surface) + 1;
        for (const LakeShape& lake : inspection.lakes) {
            if (std::abs(station.surface - lake.lake().level) < step &&
                lake.near(station.at, bank_reach(inspection.grid->cell()))) {
                step = std::abs(station.surface - lake.lake().level);
            }
        }
        return Gauging{step - level_match, step, station.at};
    };
    measure_along(check, inspection,
                  {"it is marked as in a lake, but is {:.2f} m off the level of any that is there", "m", read});
    return check;
}

} // namespace headwater
