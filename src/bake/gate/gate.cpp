#include "headwater/gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bake/folder.hpp"
#include "bake/gate/inspector.hpp"
#include "core/parallel.hpp"
#include "io/crs.hpp"
#include "io/document/document.hpp"
#include "io/input_file.hpp"
#include "io/terrain/placement.hpp"

namespace headwater {
namespace gate {
namespace {

namespace fs = std::filesystem;

/// A solved folder, with as much as it tells of its ground.
struct Solved {
    std::optional<World> world;
    Solution solution;
    SiteRecord site;
};

/// For a solution on its own: a map that reaches well past its water.
Grid grid_round(const Solution& solution) {
    constexpr double margin = 10'000;
    Box box = Box::around(solution.origin, 0);
    for (const River& river : solution.rivers) {
        std::ranges::for_each(river.stations, [&](const Station& station) { box.include(station.at); });
    }
    for (const Lake& lake : solution.lakes) {
        std::ranges::for_each(lake.outline, [&](Vec2 point) { box.include(point); });
    }
    const Vec2 size = box.high + Vec2{margin, margin} - solution.origin;
    const auto samples = [](double side) { return static_cast<int>(std::min(side, 1e9)); };
    return {
        samples(size.x), samples(size.y), solution.origin.x - 0.5, solution.origin.y + samples(size.y) - 0.5, 1, 1, {}};
}

Solved open_solved(const fs::path& folder, const Context& context) {
    if (!fs::exists(folder / files::rivers)) {
        refuse(folder, fmt::format("it has no {}. Give a folder that `headwater solve` or `headwater bake` wrote.",
                                   files::rivers));
    }
    Solved solved;
    const bool has_site = fs::exists(folder / files::site);
    if (has_site) {
        solved.site = read_site_record(folder / files::site);
    }
    if (fs::exists(folder / files::height) && fs::exists(folder / files::before)) {
        const World& world = solved.world.emplace(open_world(folder, context));
        solved.solution = world.solution;
        solved.site.grid = world.ground.grid();
        solved.site.spread = spread_waters(world.ground, world.solution);
        return solved;
    }
    solved.solution = solution_in(folder);
    if (solved.solution.sea_level && !(has_site && solved.site.has_spread)) {
        refuse(folder, "it holds neither the ground nor the sea's shore. Solve or bake it again.");
    }
    if (!has_site) {
        solved.site.grid = grid_round(solved.solution);
    }
    if (!solved.site.has_spread) {
        context.notice(fmt::format("{} does not hold all that `headwater solve` writes, so broads count only to their "
                                   "stations' width{}.",
                                   folder.string(),
                                   has_site ? "" : ", and the features are taken to be in the map's metres"));
    }
    return solved;
}

void place_on_map(FeatureLayer& layer, const SiteRecord& site, const fs::path& file) {
    const CrsFacts own = facts_of(site.own_crs);
    const bool reprojected = own.geographic || own.mercator;
    const Placement placement{.grid = site.grid,
                              .source_crs = site.own_crs,
                              .metres_a_unit = reprojected ? 1 : own.metres_a_unit,
                              .reprojected = reprojected};
    try {
        move_points(layer, map_points(placement, points_of(layer), layer.crs, file));
    } catch (const InputError&) { // Its words are for a sketch.
        refuse(file, facts_of(site.grid.crs).on_earth
                         ? "its points have no place in the map's coordinate system. Check which system they are in, "
                           "and that east or longitude comes first."
                         : "is in longitude and latitude, but the map has no coordinate system. Save the features in "
                           "the map's metres.");
    }
}

bool is_way(Role role) { return role != Role::unsaid && role != Role::building && role != Role::other; }

/// Its attributes decide, then its layer's name.
Role said_role(const MapFeature& feature, const FeatureLayer& layer) {
    const Role role = role_of(feature);
    return role == Role::unsaid ? role_called(layer.name) : role;
}

/// A table lists a road as a row for each point. Rows of no kind are buildings if each has a name of its own.
void join_rows_of_roads(FeatureLayer& layer, const fs::path& file, const Context& context) {
    std::vector<MapFeature> features;
    const auto differ = [&](const MapFeature& a, const MapFeature& b) {
        const Role role = said_role(a, layer);
        return role != said_role(b, layer) || (role != Role::road && a.name() != b.name());
    };
    bool guessed = false;
    for (auto first = layer.features.begin(); first != layer.features.end();) {
        auto end = std::adjacent_find(first, layer.features.end(), differ);
        end += end == layer.features.end() ? 0 : 1;
        const Role role = said_role(*first, layer);
        if (end - first == 1 && is_way(role) && role != Role::bridge) {
            refuse(file,
                   fmt::format("feature {} is a road of one point. Give it a row for each point, one after another.",
                               first->label()));
        }
        const bool joins = end - first > 1 && (is_way(role) || role == Role::unsaid);
        guessed = guessed || (joins && role == Role::unsaid);
        std::ranges::move(joins ? joined_points({first, end}) : std::vector(first, end), std::back_inserter(features));
        first = end;
    }
    layer.features = std::move(features);
    if (guessed) {
        context.notice(fmt::format("{}: rows in a run with one name, or with none, are taken as the points of a road. "
                                   "If they are buildings, say so in a column `kind`.",
                                   file.string()));
    }
}

/// Drops lines with no length, and makes a building's closed lines into polygons.
void tidy_shapes(Built& built) {
    std::erase_if(built.polygons, [](const Polygon& polygon) { return polygon.outline.empty(); });
    std::erase_if(built.lines, [&](std::vector<Vec3>& line) {
        line.erase(std::ranges::unique(line, {}, &Vec3::plan).begin(), line.end());
        const bool ring = built.role == Role::building && line.size() > 3 && line.front().plan() == line.back().plan();
        if (ring) {
            built.polygons.push_back({.outline = in_plan(line)});
        } else if (line.size() == 1) {
            built.points.push_back(line.front());
        }
        return ring || line.size() == 1;
    });
}

/// Nothing for what is no road, bridge or building.
std::optional<Built> built_from(MapFeature feature, const FeatureLayer& layer, const fs::path& file,
                                const GateOptions& options) {
    Role role = said_role(feature, layer);
    if (role == Role::unsaid) {
        role = feature.lines.empty() ? Role::building : Role::road;
    }
    // A point on a road is a sign or a junction.
    const bool marker = is_way(role) && role != Role::bridge && feature.lines.empty() && feature.polygons.empty();
    if (role == Role::other || marker) {
        return std::nullopt;
    }
    Built built{{},
                feature.label(),
                layer.name,
                role,
                planned_in(feature, file).value_or(options.planned),
                is_way(role) ? width_in(feature, file).value_or(0) : 0};
    static_cast<GeometryParts&>(built) = std::move(static_cast<GeometryParts&>(feature));
    tidy_shapes(built);
    return built;
}

void tally(Role role, GateReport& report) {
    if (role == Role::building) {
        ++report.buildings;
    } else {
        ++(role == Role::bridge ? report.bridges : report.roads);
    }
}

Vec2 first_point_of(const Built& built) {
    if (!built.lines.empty()) {
        return built.lines.front().front().plan();
    }
    return built.polygons.empty() ? built.points.at(0).plan() : built.polygons.front().outline.front();
}

void inspect(const std::vector<Built>& features, const Solved& solved, const fs::path& file, GateReport& report,
             const Context& context) {
    const Grid& grid = solved.site.grid;
    const Box map{grid.origin(), grid.origin() + grid.local_bounds().high};
    const Scene scene(solved.solution, solved.site.spread);
    const Inspector inspector({&scene, solved.world ? &*solved.world : nullptr, map, grid.cell()}, features);
    std::vector<std::optional<std::vector<GateFault>>> results(features.size());
    parallel_for(features.size(), context, "Checking",
                 [&](std::size_t i) { results[i] = inspector.faults_of(features[i]); });
    const Built* stray = nullptr;
    for (std::size_t i = 0; i < features.size(); ++i) {
        if (auto& faults = results[i]) {
            tally(features[i].role, report);
            std::ranges::move(*faults, std::back_inserter(report.faults));
        } else if (++report.off_map == 1) {
            stray = &features[i];
        }
    }
    if (stray == nullptr) {
        return;
    }
    const Vec2 at = first_point_of(*stray);
    const std::string where =
        fmt::format("{} is at [{:.9g}, {:.9g}], and the map runs from [{:.9g}, {:.9g}] to [{:.9g}, {:.9g}]",
                    stray->label, at.x, at.y, map.low.x, map.low.y, map.high.x, map.high.y);
    if (report.off_map == features.size()) {
        refuse(file, fmt::format("no feature lies on the map: {}. Check the file's coordinate system, and that east or "
                                 "longitude comes first.",
                                 where));
    }
    context.notice(fmt::format("{} of {} features lie off the map and were not checked: {}.", report.off_map,
                               features.size(), where));
}

} // namespace
} // namespace gate

GateReport check_features(const std::filesystem::path& folder, const std::filesystem::path& features,
                          const GateOptions& options, const Context& context) {
    GateReport report;
    Context noting = context;
    noting.on_notice = [&](const std::string& text) {
        report.notices.push_back(text);
        context.notice(text);
    };
    const gate::Solved solved = gate::open_solved(folder, noting);
    std::vector<gate::Built> built;
    for (FeatureLayer& layer : read_features({.file = features, .layer = options.layer}, "")) {
        gate::place_on_map(layer, solved.site, features);
        if (layer.rows_of_points) {
            gate::join_rows_of_roads(layer, features, noting);
        }
        for (MapFeature& feature : layer.features) {
            if (auto one = gate::built_from(std::move(feature), layer, features, options)) {
                built.push_back(std::move(*one));
            } else {
                ++report.others;
            }
        }
    }
    if (built.empty()) {
        refuse(features, "holds no road, bridge or building, so there is nothing to check. Draw roads and bridges as "
                         "lines, and buildings as polygons or points.");
    }
    gate::inspect(built, solved, features, report, noting);
    return report;
}

std::string gate_json(const GateReport& report) {
    std::vector<std::string> faults;
    faults.reserve(report.faults.size());
    for (const GateFault& fault : report.faults) {
        faults.push_back(fmt::format(
            "\n    "
            R"({{"problem": "{}", "feature": {}, "layer": {}, "against": {}, "x": {:.3f}, "y": {:.3f}, "size": {:.3f}, )"
            R"("unit": "{}", "moved": {}, "what": {}, "remedy": {}}})",
            gate_problem_names.at(static_cast<std::size_t>(fault.problem)), string_literal(fault.feature),
            string_literal(fault.layer), fault.against.empty() ? "null" : string_literal(fault.against), fault.at.x,
            fault.at.y, fault.size, fault.unit, fault.moved ? fmt::format("{:.3f}", *fault.moved) : "null",
            string_literal(fault.what), string_literal(fault.remedy)));
    }
    std::vector<std::string> notices;
    std::ranges::transform(report.notices, std::back_inserter(notices),
                           [](const std::string& text) { return string_literal(text); });
    return fmt::format(R"({{
  "format": "headwater-check",
  "version": 1,
  "passed": {},
  "checked": {{"roads": {}, "bridges": {}, "buildings": {}}},
  "skipped": {{"off_map": {}, "others": {}}},
  "notices": [{}],
  "faults": [{}]
}}
)",
                       report.passed(), report.roads, report.bridges, report.buildings, report.off_map, report.others,
                       fmt::join(notices, ", "), fmt::join(faults, ","));
}

} // namespace headwater
