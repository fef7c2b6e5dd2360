#include "headwater/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carve/sections.hpp"
#include "core/series.hpp"
#include "solve/bends.hpp"
#include "solve/broads.hpp"
#include "solve/channel.hpp"
#include "solve/confluence.hpp"
#include "solve/joint.hpp"
#include "solve/meander.hpp"
#include "solve/reaches.hpp"
#include "solve/surface.hpp"
#include "solve/valley_path.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

/// From coarse to fine. Sizes are in widths of the river.
Line find_line(const Brief& brief, const Heightmap& ground, const Context& context) {
    const Survey survey(brief, ground, context);
    const Land land{brief, survey, ground};
    Line line = valley_path(brief, survey, context);
    const auto respace = [&](int smoothing, double spacing) {
        context.check_cancel();
        smooth(line, smoothing);
        cut_loops(line);
        if (line.size() < 2) {
            throw InputError(brief.about("its source and mouth fall on one point. Draw them further apart"));
        }
        line = resampled_by_width(line, brief, spacing);
    };
    drop_anchors(line, static_cast<std::size_t>(std::max(8 * brief.widest(), 100.0) / survey.spacing()));
    respace(2, 0.5);
    line = eased(line, brief);
    respace(0, 1);
    smooth(line, 1);
    line = fit_line_and_level(line, land, {.steps = 30, .step = 0.5});
    respace(1, 0.5);
    line = fit_line_and_level(line, land, {.steps = 12, .step = 0.2});
    respace(2, 0.5);
    line = eased(line, brief);
    for (const double step : {0.15, 0.06, 0.02}) {
        line = fit_bends(line, land, step);
        respace(0, 0.5);
    }
    smooth(line, 1);
    return eased(meandering(line, land), brief);
}

Line as_stations(const Line& line, const Brief& brief) {
    // Narrow streams need closer stations to draw their bends; coarse maps gain nothing from close ones.
    std::vector<double> spacing = scaled(Course(line, brief).widths, 0.65);
    for (double& metres : spacing) {
        metres = 0.97 * std::max(std::min(metres, brief.settings.station_spacing), brief.cell / 2);
    }
    Line stations = resampled(line, spacing);
    for (Node& node : stations) {
        node.at = Vec2{std::round(node.at.x * 1000), std::round(node.at.y * 1000)} / 1000;
    }
    return stations;
}

/// The first fit lets the water spread wherever it might be held; later ones only where it proved to be.
void fit_water(River& river, const Course& course, const Brief& brief, const Heightmap& ground) {
    constexpr int most_fits = 4;
    std::vector<bool> may_spread(course.size(), true);
    for (int fit = 0; fit < most_fits; ++fit) {
        river.stations = stations_of(course, brief, fit_surface(course, brief, ground, may_spread).levels);
        mark_reaches(river, ground, brief.settings.tunnel_cover);
        const std::vector<bool> spreads = mark_broads(river, course, ground);
        if (spreads == may_spread) {
            break;
        }
        may_spread = spreads;
    }
}

void tell_of_changes(const River& river, const Course& course, const Brief& brief, const Context& context) {
    const Taper asked = brief.sketch.width;
    if (std::min(asked.source, asked.mouth) < brief.floor_width()) {
        context.notice(brief.about(
            fmt::format("widened from {:g} m to the floor of {:g} m, which is {}", std::min(asked.source, asked.mouth),
                        brief.floor_width(),
                        brief.floor_width() > 2 * brief.cell ? "1.5 texels" : "two cells; resample for less")));
    }
    for (const Run broad : course.broads) {
        if (river.stations[(broad.first + broad.last) / 2].kind < Kind::broad) {
            context.notice(brief.about(fmt::format(
                "the broad {:.0f} m from its source keeps its banks, because the land there would not hold the water",
                course.along[broad.first])));
        }
    }
    if (river.mouth.into == Mouth::Into::river) {
        context.notice(
            brief.about(fmt::format("ends in river '{}', after {:.0f} m", river.mouth.name, course.along.back())));
    }
}

/// In local points.
River solve_river(Brief brief, const Heightmap& ground, std::span<const Centreline> solved, const Context& context) {
    Line line = find_line(brief, ground, context);
    const Junctions junctions = join_others(line, brief, solved);
    line = as_stations(line, brief);
    pin_to_others(line, brief, junctions);
    Course course(line, brief);
    shape_channel(course, brief, ground);

    River river{.name = brief.sketch.name, .carve = brief.sketch.carve};
    fit_water(river, course, brief, ground);
    fit_corridor(river, ground, brief.settings.seed);
    if (junctions.trunk != nullptr) {
        river.mouth = {Mouth::Into::river, junctions.trunk->river().name};
    } else if (river.stations.back().kind == Kind::overrun) {
        river.mouth.into = Mouth::Into::edge;
    }
    tell_of_changes(river, course, brief, context);
    return river;
}

} // namespace

Solution solve(const Heightmap& ground, std::span<const Sketch> sketches, const SolveSettings& settings,
               const Context& context) {
    Solution solution{.seed = settings.seed,
                      .origin = ground.grid().origin(),
                      .ground_hash = hash_of(ground),
                      .tunnel_cover = settings.tunnel_cover,
                      .rivers = std::vector<River>(sketches.size())};
    std::vector<Sketch> downstream;
    for (const Sketch& sketch : sketches) {
        downstream.push_back(downstream_sketch(sketch, ground, context));
    }
    std::vector<Centreline> solved;
    for (const std::size_t i : trunks_first(downstream)) {
        context.progress("solving", static_cast<double>(solved.size()) / static_cast<double>(sketches.size()));
        lead_to_trunk(downstream[i], solved, solution.origin);
        River& river = solution.rivers[i];
        river = solve_river(brief_for(downstream[i], ground, settings), ground, solved, context);
        river.sketch = sketches[i].points;
        solved.emplace_back(river, Vec2{});
    }
    embank_leaking_broads(solution.rivers, ground);
    for (River& river : solution.rivers) {
        fit_corridor(river, ground, settings.seed);
        for (Station& station : river.stations) {
            station.at += solution.origin;
        }
        river.spline = decimate(river.stations);
    }
    return solution;
}

} // namespace headwater
