#include "solve/river.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carve/sections.hpp"
#include "solve/bends.hpp"
#include "solve/broads.hpp"
#include "solve/channel.hpp"
#include "solve/joint.hpp"
#include "solve/meander.hpp"
#include "solve/passage.hpp"
#include "solve/reaches.hpp"
#include "solve/surface.hpp"
#include "solve/valley_path.hpp"

namespace headwater {
namespace {

/// Half a width between nodes is enough to draw the tightest bend.
Line respaced(Line line, int smoothing, const Brief& brief, double widths = 0.5) {
    smooth(line, smoothing);
    cut_loops(line);
    if (line.size() < 2) {
        throw InputError(brief.about("its source and mouth fall on one point. Draw them further apart"));
    }
    return resampled_by_width(line, brief, widths);
}

Line anchored(Line path, const Brief& brief, double step) {
    drop_anchors(path, static_cast<std::size_t>(std::max(8 * brief.widest(), 100.0) / step));
    return path;
}

/// From a line that is on the right course to the finished one, by `steps` of so many widths to either side.
Line refined(Line line, std::initializer_list<double> steps, const Brief& brief, const Context& context) {
    line = eased(std::move(line), brief);
    for (const double step : steps) {
        context.check_cancel();
        line = respaced(fit_bends(line, brief, step), 0, brief);
    }
    smooth(line, 1);
    return eased(meandering(line, brief), brief);
}

/// A river that runs over land above the sea stays above it too. So does one that leaves the map, or the sea
/// would come in by its channel.
std::vector<double> levels_for(const Course& course, const Brief& brief, const Passage& passage,
                               const std::vector<bool>& may_spread) {
    std::vector<double> levels = passage.lowered(fit_surface(course, brief, may_spread));
    const auto sea = brief.land->settings.sea_level;
    const auto under_sea = [&](Vec2 point) { return brief.land->ground().at_local(point) < *sea; };
    const auto pinned = [](const Pin& pin) { return pin.level.has_value(); };
    if (sea && levels.back() < *sea && !brief.fixed_levels.contains(course.size() - 1) &&
        (brief.leaves || std::ranges::none_of(course.points, under_sea)) &&
        std::ranges::none_of(brief.sketch.pins, pinned) &&
        std::ranges::all_of(brief.fixed_levels, [&](const auto& fixed) { return fixed.second > *sea; })) {
        Brief held = brief;
        held.fixed_levels[course.size() - 1] = *sea;
        levels = passage.lowered(fit_surface(course, held, may_spread));
    }
    return levels;
}

/// The first fit lets the water spread wherever it might be held; later ones only where it proved to be.
void fit_water(River& river, const Course& course, const Brief& brief) {
    constexpr int most_fits = 4;
    std::vector<bool> may_spread(course.size(), true);
    const Passage passage(course, brief);
    for (int fit = 0; fit < most_fits; ++fit) {
        river.stations = stations_of(course, brief, levels_for(course, brief, passage, may_spread));
        passage.mark(river);
        mark_reaches(river, brief.land->ground(), brief.land->settings.tunnel_cover);
        const std::vector<bool> spreads = mark_broads(river, course, brief.land->waters.bed());
        if (spreads == may_spread) {
            break;
        }
        may_spread = spreads;
    }
}

void tell_of_changes(const River& river, const Course& course, const Brief& brief, const Context& context) {
    const double asked = std::min(brief.sketch.width.source, brief.sketch.width.mouth);
    if (asked < brief.floor_width() && !brief.sketch.width_from_flow) {
        context.notice(brief.about(
            fmt::format("widened from {:g} m to the floor of {:g} m, which is {}", asked, brief.floor_width(),
                        brief.floor_width() > 2 * brief.cell ? "1.5 texels" : "two cells; resample for less")));
    }
    constexpr double high_dyke = 4;
    const auto height = [&](const Station& s) {
        return needs_banks(s, brief.land->settings.sea_level)
                   ? std::fmax(0, s.surface - brief.land->ground().at_local(s.at) - s.depth)
                   : 0;
    };
    if (const auto top = std::ranges::max_element(river.stations, {}, height); height(*top) > high_dyke) {
        context.notice(brief.about(fmt::format("{:.0f} m from its source it is carried {:.1f} m over a hollow, between "
                                               "dykes. Move the sketch or a pin if that is not meant",
                                               course.along[static_cast<std::size_t>(top - river.stations.begin())],
                                               height(*top))));
    }
    for (const Run broad : course.broads) {
        if (river.stations[(broad.first + broad.last) / 2].kind < Kind::broad) {
            context.notice(brief.about(fmt::format(
                "the broad {:.0f} m from its source keeps its banks, because the land there would not hold the water",
                course.along[broad.first])));
        }
    }
}

} // namespace

Line line_for_sketch(const Brief& brief, const Context& context) {
    const Survey survey(brief, context);
    Line line = anchored(valley_path(brief, survey, context), brief, survey.spacing());
    line = respaced(eased(respaced(line, 2, brief), brief), 0, brief, 1);
    smooth(line, 1);
    line = fit_line_and_level(line, brief, {.steps = 30, .step = 0.5});
    context.check_cancel();
    line = fit_line_and_level(respaced(line, 1, brief), brief, {.steps = 12, .step = 0.2});
    return refined(respaced(line, 2, brief), {0.15, 0.06, 0.02}, brief, context);
}

Line line_for_stream(const Line& path, const Brief& brief, double step, const Context& context) {
    // Enough to lose the grid's stairs.
    constexpr int smoothing = 4;
    Line line = eased(respaced(anchored(path, brief, step), smoothing, brief), brief);
    // The path already runs along the lowest ground, so a coarser search will do than a sketch gets.
    line = fit_line_and_level(respaced(line, 0, brief, 1), brief, {.steps = 6, .step = 0.4});
    return refined(respaced(line, 1, brief), {0.15, 0.04}, brief, context);
}

Line as_stations(const Line& line, const Brief& brief) {
    // Narrow streams need closer stations to draw their bends; coarse maps gain nothing from close ones.
    // Where one has grown wide, they would only multiply the work at each sample of its corridor.
    const Course course(line, brief, Course::Sizes::widths);
    std::vector<double> spacing(line.size());
    for (std::size_t i = 0; i < line.size(); ++i) {
        const double width = std::min(course.widths[i], course.flow_widths[i]);
        const double wanted =
            std::min(std::max(0.65 * brief.narrowest(), 0.3 * width), brief.land->settings.station_spacing);
        spacing[i] = 0.95 * std::max(wanted, brief.cell / 2);
    }
    Line stations = resampled(line, spacing);
    for (LineNode& node : stations) {
        node.at = Vec2{std::round(node.at.x * 1000), std::round(node.at.y * 1000)} / 1000;
    }
    return stations;
}

River river_along(const Line& stations, const Brief& brief, const Context& context) {
    Course course(stations, brief);
    shape_channel(course, brief);
    River river{.name = brief.sketch.name, .carve = brief.sketch.carve};
    fit_water(river, course, brief);
    fit_corridor(river, brief.land->waters.bed(), {brief.land->settings.seed, brief.land->settings.sea_level});
    tell_of_changes(river, course, brief, context);
    return river;
}

} // namespace headwater
