#include "bake/part_solution.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/parallel.hpp"
#include "headwater/solve.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

/// Whether a run of stations drops by the 0.5 % that rapids must.
bool drops_as_rapids(const River& river, Run run) {
    constexpr double least_slope = 0.005;
    const std::vector<Station>& stations = river.stations;
    double metres = 0;
    for (std::size_t i = run.first; i < run.last; ++i) {
        metres += distance(stations[i].at, stations[i + 1].at);
    }
    return stations[std::max<std::size_t>(run.first, 1) - 1].surface -
               stations[std::min(run.last + 1, stations.size() - 1)].surface >
           least_slope * metres;
}

void mark_run(std::vector<bool>& marks, Run run) {
    for (std::size_t i = run.first; i <= run.last; ++i) {
        marks[i] = true;
    }
}

/// A piece of a fall may be no fall, and likewise of rapids, so these are marked whole.
void complete_drops(std::vector<bool>& marks, const River& river) {
    for (const Kind kind : {Kind::fall, Kind::rapids}) {
        for (const Run reach : reaches_of(river, kind)) {
            const auto marked = [&](std::size_t i) { return static_cast<bool>(marks[reach.first + i]); };
            if (std::ranges::any_of(runs_where(reach.last - reach.first + 1, marked), [&](Run run) {
                    return kind == Kind::fall ||
                           !drops_as_rapids(river, {reach.first + run.first, reach.first + run.last});
                })) {
                mark_run(marks, reach);
            }
        }
    }
}

/// Cuts a solution down to what one part sees. Points are map points.
class PartView {
  public:
    PartView(const PartShape& shape, const Solution& whole)
        : shape_(&shape), whole_(&whole), cell_(shape.map().cell()),
          seen_{.seed = whole.seed,
                .origin = grid_of_window(shape.window(), shape.map()).origin(),
                .tunnel_cover = whole.tunnel_cover,
                .sea_level = whole.sea_level} {}

    [[nodiscard]] SeenSolution cut() && {
        for (const River& river : whole_->rivers) {
            add_stretches(river);
        }
        name_stretches();
        add_lakes();
        std::ranges::copy_if(whole_->hollows, std::back_inserter(seen_.hollows),
                             [&](const Ring& ring) { return is_near(ring, 0); });
        add_places();
        std::vector<KindRun> kinds;
        for (River& river : seen_.rivers) {
            join_ends(river);
            mark_overruns(river, kinds);
        }
        parallel_for(seen_.rivers.size(),
                     [&](std::size_t i) { seen_.rivers[i].spline = decimate(seen_.rivers[i].stations); });
        return {std::move(seen_), std::move(kinds)};
    }

  private:
    [[nodiscard]] Box bounds_of(std::span<const Vec2> points) const {
        Box box;
        for (const Vec2 point : points) {
            box.include(point - whole_->origin);
        }
        return box;
    }
    [[nodiscard]] bool is_near(std::span<const Vec2> points, double metres) const {
        return shape_->is_near(bounds_of(points).grown(metres));
    }
    [[nodiscard]] bool is_near(Vec2 point, double metres) const { return is_near({&point, 1}, metres); }
    [[nodiscard]] bool owns(Vec2 point) const { return shape_->owns(point - whole_->origin); }

    /// Each has all whose corridor reaches the rim, and the few widths more that the checks look along a river.
    void add_stretches(const River& river) {
        const std::vector<Station>& stations = river.stations;
        std::vector<bool> wanted(stations.size());
        for (std::size_t i = 0; i < stations.size(); ++i) {
            if (is_near(stations[i].at, stations[i].corridor + 3 * stations[i].width + std::max(10.0, 2 * cell_))) {
                mark_run(wanted, {std::max<std::size_t>(i, 1) - 1, std::min(i + 1, stations.size() - 1)});
            }
        }
        complete_drops(wanted, river);
        const std::vector<double> along = distances_along(river);
        for (const Run run : runs_where(stations.size(), [&](std::size_t i) { return static_cast<bool>(wanted[i]); })) {
            const auto kept = std::span(stations).subspan(run.first, run.last - run.first + 1);
            stretches_of_[river.name].push_back(seen_.rivers.size());
            seen_.rivers.push_back({.name = river.name,
                                    .mouth = run.last + 1 == stations.size() ? river.mouth : Mouth{Mouth::Into::edge},
                                    .parent = run.first == 0 ? river.parent : "",
                                    .carve = river.carve,
                                    .stations = {kept.begin(), kept.end()},
                                    .run_before = river.run_before + along[run.first],
                                    .fall_before = river.fall_before + (stations[0].surface - kept[0].surface)});
        }
    }

    /// The first of a river's stretches keeps its name.
    void name_stretches() {
        std::set<std::string> given;
        for (const auto& [name, stretches] : stretches_of_) {
            int number = 1;
            for (const std::size_t i : std::span(stretches).subspan(1)) {
                std::string& own = seen_.rivers[i].name;
                while (stretches_of_.contains(own) || !given.insert(own).second) {
                    own = fmt::format("{} ({})", name, ++number);
                }
            }
        }
    }

    /// The name of a river's stretch that has the nearest station to a box of local points; empty if it has none.
    [[nodiscard]] std::string stretch_by(const std::string& river, const Box& box) const {
        const auto found = stretches_of_.find(river);
        if (found == stretches_of_.end()) {
            return {};
        }
        const auto gap_to = [&](const Station& station) {
            return distance(station.at - whole_->origin, box.clamp(station.at - whole_->origin));
        };
        const auto gap = [&](std::size_t i) { return gap_to(std::ranges::min(seen_.rivers[i].stations, {}, gap_to)); };
        return seen_.rivers[std::ranges::min(found->second, {}, gap)].name;
    }
    [[nodiscard]] std::string stretch_by(const std::string& river, Vec2 point) const {
        return stretch_by(river, bounds_of({&point, 1}));
    }
    [[nodiscard]] bool has_lake(const std::string& name) const {
        return std::ranges::count(seen_.lakes, name, &Lake::name) > 0;
    }

    void add_lakes() {
        std::vector<Station> afloat;
        for (const River& river : seen_.rivers) {
            std::ranges::copy_if(river.stations, std::back_inserter(afloat),
                                 [](const Station& station) { return station.kind == Kind::lake; });
        }
        for (const Lake& lake : whole_->lakes) {
            const Box bounds = bounds_of(lake.outline).grown(bank_reach(cell_));
            const auto is_in = [&](const Station& station) { return bounds.contains(station.at - whole_->origin); };
            if (shape_->is_near(bounds) || std::ranges::any_of(afloat, is_in)) {
                seen_.lakes.push_back(lake);
                seen_.lakes.back().outlet = stretch_by(lake.outlet, bounds);
            }
        }
    }

    void add_places() {
        const Places& places = whole_->places;
        for (ProtectedArea area : places.areas) {
            std::erase_if(area.parts, [&](const Polygon& polygon) { return !is_near(polygon.outline, 2 * cell_); });
            if (!area.parts.empty()) {
                seen_.places.areas.push_back(std::move(area));
            }
        }
        std::ranges::copy_if(places.named, std::back_inserter(seen_.places.named),
                             [&](const NamedPlace& place) { return owns(place.at); });
        std::ranges::copy_if(whole_->gradings, std::back_inserter(seen_.gradings),
                             [&](const Grading& grading) { return is_near(grading.footprint, 0); });
        for (const Road& road : places.roads) {
            const double reach = road.width + 2 * cell_;
            if (is_near(road.points, reach) || std::ranges::count(seen_.gradings, road.name, &Grading::road) > 0) {
                seen_.places.roads.push_back(road);
                add_crossings_of(road, reach);
            }
        }
    }

    void add_crossings_of(const Road& road, double reach) {
        for (const RoadCrossing& crossing : whole_->crossings) {
            if (crossing.road != road.name || !is_near(crossing.at.plan(), crossing.span + reach)) {
                continue;
            }
            const bool is_still = crossing.water.empty() || has_lake(crossing.water);
            const std::string water = is_still ? crossing.water : stretch_by(crossing.water, crossing.at.plan());
            if (is_still || !water.empty()) {
                seen_.crossings.emplace_back(crossing).water = water;
            }
        }
    }

    /// An end that lies clear of the rim is past the edge, whatever it meets there.
    void join_ends(River& river) const {
        const Station& source = river.stations.front();
        river.parent = is_near(source.at, source.width) ? stretch_by(river.parent, source.at) : "";
        const Station& end = river.stations.back();
        Mouth& mouth = river.mouth;
        if (mouth.into == Mouth::Into::river) {
            mouth.name = stretch_by(mouth.name, end.at);
        }
        if (!is_near(end.at, end.width) || (mouth.into == Mouth::Into::river && mouth.name.empty()) ||
            (mouth.into == Mouth::Into::lake && !has_lake(mouth.name))) {
            mouth = {Mouth::Into::edge};
        }
    }

    /// Beyond the part, a station keeps its kind only if that explains the water in the part, or why it is level.
    void mark_overruns(River& river, std::vector<KindRun>& kinds) const {
        std::vector<Station>& stations = river.stations;
        std::vector<bool> keeps(stations.size());
        for (std::size_t i = 0; i < stations.size(); ++i) {
            const Station& station = stations[i];
            keeps[i] = owns(station.at) || station.kind == Kind::lake || station.kind == Kind::overrun ||
                       (station.kind != Kind::open &&
                        is_near(station.at, station.kind == Kind::broad ? station.corridor : 2 * station.width));
        }
        complete_drops(keeps, river);
        for (std::size_t i = 0; i < stations.size(); ++i) {
            if (keeps[i]) {
                continue;
            }
            const Kind kind = std::exchange(stations[i].kind, Kind::overrun);
            if (i > 0 && !keeps[i - 1] && kinds.back().kind == kind) {
                kinds.back().last = i;
            } else {
                kinds.push_back({river.name, i, i, kind});
            }
        }
    }

    const PartShape* shape_;
    const Solution* whole_;
    double cell_;
    Solution seen_;
    std::map<std::string, std::vector<std::size_t>> stretches_of_; ///< By the name in the whole.
};

} // namespace

SeenSolution seen_from(const PartShape& shape, const Solution& whole) { return PartView(shape, whole).cut(); }

} // namespace headwater
