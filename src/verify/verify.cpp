#include "headwater/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/north_first.hpp"
#include "verify/checks.hpp"

namespace headwater {

int scope_margin(const Grid& grid) {
    return static_cast<int>(std::ceil((bank_reach(grid.cell()) + grid.cell()) / std::min(grid.cell_x, grid.cell_y)));
}

int rim_margin(const Grid& grid) { return 2 * scope_margin(grid) + 1; }

double from_source(const Centreline& river, Place place) {
    return river.river().run_before + river.line().along(place);
}

void add_fault(Check& check, const Inspection& inspection, Fault fault) {
    if (inspection.concerns(fault.at - inspection.grid->origin())) {
        check.faults.push_back(std::move(fault));
    }
}

void measure_along(Check& check, const Inspection& inspection, const Measurement& measurement) {
    const std::span rivers = inspection.rivers;
    std::vector<Check> by_river(rivers.size());
    const auto northing = [&](std::size_t i) { return middle_of(rivers[i].line().points()).y; };
    parallel_for_north_first(rivers.size(), northing, [&](std::size_t number) {
        const Centreline& river = rivers[number];
        Check& own = by_river[number];
        const auto places =
            river.every(measurement.spacing > 0 ? measurement.spacing : std::numeric_limits<double>::infinity());
        std::vector<Gauging> readings(places.size());
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (const auto reading = measurement.read(river, places[i]); reading && inspection.concerns(reading->at)) {
                readings[i] = *reading;
                ++own.looked_at;
            }
        }
        for (const Run run : runs_where(places.size(), [&](std::size_t i) { return !(readings[i].excess <= 0); })) {
            std::size_t worst = run.first;
            for (std::size_t i = run.first; i <= run.last; ++i) {
                worst = readings[i].excess > readings[worst].excess ? i : worst;
            }
            const double metres = river.line().along(places[run.last]) - river.line().along(places[run.first]);
            std::string what = fmt::format(fmt::runtime(measurement.wording), readings[worst].size);
            what += metres >= 1 ? fmt::format(", along {:.0f} m", metres) : "";
            own.faults.push_back({river.river().name, from_source(river, places[worst]),
                                  readings[worst].at + inspection.grid->origin(), readings[worst].size,
                                  measurement.unit, what});
        }
    });
    for (Check& own : by_river) {
        check.looked_at += own.looked_at;
        std::ranges::move(own.faults, std::back_inserter(check.faults));
    }
}

Fault fault_on(const Centreline& river, Place place, const Inspection& inspection, double size, std::string unit,
               std::string what) {
    return {river.river().name,
            from_source(river, place),
            river.line().point(place) + inspection.grid->origin(),
            size,
            std::move(unit),
            std::move(what)};
}

Fault fault_at(Vec2 point, const Inspection& inspection, double size, std::string unit, std::string what) {
    Fault fault{
        .at = point + inspection.grid->origin(), .size = size, .unit = std::move(unit), .what = std::move(what)};
    double least = std::numeric_limits<double>::infinity();
    for (const Centreline& river : inspection.rivers) {
        if (const auto nearest = river.line().nearest(point); nearest.distance < least) {
            least = nearest.distance;
            fault.river = river.river().name;
            fault.distance = from_source(river, nearest.place);
        }
    }
    return fault;
}

bool near_kind(const Centreline& river, Place place, Kind kind, double metres) {
    const double along = river.line().along(place);
    const std::size_t last = river.line().place_at(along + metres).segment + 1;
    for (std::size_t i = river.line().place_at(along - metres).segment; i <= last; ++i) {
        if (river.river().stations[i].kind == kind) {
            return true;
        }
    }
    return false;
}

std::vector<Check> validate(const Solution& solution, const Heightmap& ground) {
    const std::vector<Centreline> rivers = centrelines_of(solution);
    const Inspection inspection{.rivers = rivers,
                                .sea_level = solution.sea_level,
                                .solution = &solution,
                                .grid = &ground.grid(),
                                .baked = &ground,
                                .ground = &ground};
    return {check_stations(inspection), check_downhill(inspection)};
}

Inspector::Inspector(const World& world, const EditedGround* edited, const Scope* scope)
    : world_(&world), edited_(edited), scope_(scope), rivers_(centrelines_of(world.solution)) {
    lakes_.reserve(world.solution.lakes.size());
    for (const Lake& lake : world.solution.lakes) {
        lakes_.emplace_back(lake, world.solution.origin);
    }
}

Inspection Inspector::inspection() const {
    return {rivers_,
            lakes_,
            world_->solution.sea_level,
            &world_->solution,
            &world_->ground.grid(),
            &world_->ground,
            edited_ != nullptr ? &edited_->heights : &world_->ground,
            edited_ != nullptr ? edited_->step : 0,
            scope_};
}

std::vector<Check> apply_rules(std::span<const Rule> rules, const Inspection& inspection, const Context& context,
                               std::string_view stage) {
    std::vector<Check> checks(rules.size());
    parallel_for(rules.size(), context, stage, [&](std::size_t i) { checks[i] = rules[i](inspection); });
    return checks;
}

std::vector<Check> verify(const World& world, const std::vector<Fingerprint>& uncarved, const EditedGround* edited,
                          const Context& context) {
    return verify_within(nullptr, world, uncarved, edited, context);
}

std::vector<Check> verify_within(const Scope* scope, const World& world, const std::vector<Fingerprint>& uncarved,
                                 const EditedGround* edited, const Context& context) {
    context.progress("Verifying the ground", 0);
    const Grid& grid = world.ground.grid();
    const KeptGround kept(world.solution.places, world.solution.crossings, grid);
    const SparseGrid<std::uint8_t> changeable = changeable_samples(world.solution, grid);
    const auto blaming = [&](Check (*rule)(const Inspection&)) {
        return [&, rule](const Inspection& same) {
            Check check = rule(same);
            blame_kept_ground(check, kept, grid);
            return check;
        };
    };
    std::vector<Rule> rules{blaming(check_bed),
                            blaming(check_banks),
                            blaming(check_tunnels),
                            check_downhill,
                            check_bends,
                            check_stations,
                            check_spline,
                            check_mouths,
                            check_junctions,
                            check_lakes,
                            [&](const Inspection& same) { return check_untouched(same, world, changeable, uncarved); }};
    if (!kept.empty()) {
        rules.emplace_back([&](const Inspection& same) { return check_kept(same, world, kept, changeable); });
    }
    if (std::ranges::any_of(world.solution.places.roads, &Road::planned)) {
        rules.emplace_back(blaming(check_roads));
    }
    return apply_rules(rules, Inspector(world, edited, scope).inspection(), context, "Verifying the ground");
}

} // namespace headwater
