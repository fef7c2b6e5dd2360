#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/shapes.hpp"
#include "verify/water/rules.hpp"

namespace headwater::water_checks {
namespace {

/// Two waters that must be one sheet, with a point on each.
struct Meeting {
    const Centreline* river = nullptr;
    Place place; ///< Where it is told.
    std::array<Vec3, 2> sides;
    std::string where;
};

class Meetings {
  public:
    explicit Meetings(const Inspection& inspection) : inspection_(&inspection) {
        for (const Centreline& river : inspection.rivers) {
            add_reaches(river);
            add_ends(river);
        }
        for (const LakeShape& lake : inspection.lakes) {
            add_lake(lake);
        }
    }

    [[nodiscard]] const std::vector<Meeting>& all() const { return meetings_; }

  private:
    static Vec3 point_on(const Centreline& river, Place place) {
        const Station station = river.station(place);
        return lifted(station.at, station.surface);
    }
    static Place place_of(const Centreline& river, std::size_t station) {
        return station + 1 < river.river().stations.size() ? Place{station, 0} : Place{station - 1, 1};
    }

    /// A part cannot tell if two waters join somewhere past its rim.
    [[nodiscard]] bool is_in_sight(const Meeting& meeting) const {
        if (inspection_->scope == nullptr) {
            return true;
        }
        const std::array way{meeting.sides[0].plan(), meeting.river->line().point(meeting.place),
                             meeting.sides[1].plan()};
        return inspection_->concerns(way[1]) &&
               std::ranges::none_of(subdivided(way, inspection_->grid->cell()),
                                    [&](Vec2 point) { return by_void(*inspection_, point); });
    }

    void add(const Meeting& meeting) {
        if (is_in_sight(meeting) && std::ranges::none_of(meeting.sides, [&](Vec3 side) {
                return at_sea(*inspection_, side.z) || by_void(*inspection_, side.plan());
            })) {
            meetings_.push_back(meeting);
        }
    }

    void add_reaches(const Centreline& river) {
        const std::vector<Station>& stations = river.river().stations;
        const auto across = [&](std::size_t above, std::size_t below, const char* where) {
            const Place place = place_of(river, above);
            add({&river, place, {point_on(river, place), point_on(river, place_of(river, below))}, where});
        };
        const auto runs_of = [&](Kind kind) {
            return runs_where(stations.size(), [&](std::size_t i) { return stations[i].kind == kind; });
        };
        for (const Run fall : runs_of(Kind::fall)) {
            across(std::max<std::size_t>(fall.first, 1) - 1, std::min(fall.last + 1, stations.size() - 1), "at a fall");
        }
        for (const auto& [kind, where] :
             {std::pair(Kind::underground, "at a tunnel's mouth"), std::pair(Kind::lake, "at a lake's shore")}) {
            for (const Run run : runs_of(kind)) {
                if (run.first > 0) {
                    across(run.first - 1, run.first, where);
                }
                if (run.last + 1 < stations.size()) {
                    across(run.last, run.last + 1, where);
                }
            }
        }
    }

    /// Joins a point of another water to the river, `clear` metres in from one of its ends.
    void add_end(const Centreline& river, bool mouth, double clear, Vec3 other, std::string where) {
        const double length = river.line().length();
        clear = std::min(clear, length / 2);
        const Place end = river.line().place_at(mouth ? length : 0);
        const Place own = river.line().place_at(mouth ? length - clear : clear);
        if (!near_kind(river, end, Kind::underground, clear)) {
            add({&river, end, {point_on(river, own), other}, std::move(where)});
        }
    }

    /// A neighbourhood may hold several stretches of a river under its name, and only the nearest is met.
    void add_junction(const Centreline& river, bool mouth, const std::string& name) {
        const Vec2 end = mouth ? river.line().points().back() : river.line().points().front();
        const Centreline* other = nullptr;
        for (const Centreline& stretch : inspection_->rivers) {
            if (stretch.river().name == name &&
                (other == nullptr || stretch.line().nearest(end).distance < other->line().nearest(end).distance)) {
                other = &stretch;
            }
        }
        if (other == nullptr) {
            return;
        }
        const Place place = other->line().nearest(end).place;
        if (const Station station = other->station(place); station.kind < Kind::underground) {
            add_end(river, mouth, station.width + bank_reach(inspection_->grid->cell()), point_on(*other, place),
                    fmt::format("where it {} '{}'", mouth ? "joins" : "leaves", name));
        }
    }

    void add_ends(const Centreline& river) {
        const River& own = river.river();
        if (own.mouth.into == Mouth::Into::river) {
            add_junction(river, true, own.mouth.name);
        }
        if (!own.parent.empty()) {
            add_junction(river, false, own.parent);
        }
    }

    void add_lake(const LakeShape& shape) {
        const Lake& lake = shape.lake();
        const std::vector<Vec3> points = points_on(lake, *inspection_).points;
        for (const Centreline& river : inspection_->rivers) {
            const River& own = river.river();
            const bool ends = own.mouth.into == Mouth::Into::lake && own.mouth.name == lake.name;
            const bool starts =
                lake.outlet == own.name && shape.near(river.line().points().front(), own.stations[0].width);
            if (!points.empty() && (ends || starts)) {
                const Station& end = ends ? own.stations.back() : own.stations.front();
                const Vec2 at = end.at - inspection_->grid->origin();
                const Vec3 nearest = std::ranges::min(points, {}, [&](Vec3 p) { return distance(p.plan(), at); });
                add_end(river, ends, end.width + bank_reach(inspection_->grid->cell()), nearest,
                        fmt::format("where it meets the lake '{}'", lake.name));
            }
        }
    }

    const Inspection* inspection_;
    std::vector<Meeting> meetings_;
};

} // namespace

Check check_seams(const Inspection& inspection, const Welded& surface, const OpenEdges& open) {
    const Meetings meetings(inspection);
    Check check{"seams",
                "The surface's rim is under the ground, at sea or off the map, and waters that meet are one sheet.",
                surface.rim.size() + meetings.all().size()};
    tell(check, inspection, open.in_air, {.wording = "an edge of the water stands {:.2f} m over the ground"});

    std::vector<Vec3> points;
    for (const Meeting& meeting : meetings.all()) {
        points.insert(points.end(), meeting.sides.begin(), meeting.sides.end());
    }
    const auto hits = nearest_hits(surface, points);
    for (std::size_t i = 0; i < meetings.all().size(); ++i) {
        const Meeting& meeting = meetings.all()[i];
        const auto& first = hits[2 * i];
        const auto& second = hits[2 * i + 1];
        if (!first || !second || surface.sheet[first->triangle] != surface.sheet[second->triangle]) {
            const double width = meeting.river->station(meeting.place).width;
            check.faults.push_back(
                fault_on(*meeting.river, meeting.place, inspection, width, "m",
                         fmt::format("the surface is {} {}, across {:.1f} m",
                                     first && second ? "in two sheets" : "missing", meeting.where, width)));
        }
    }
    return check;
}

} // namespace headwater::water_checks
