#include "solve/surface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/series.hpp"
#include "solve/falling_fit.hpp"
#include "solve/site.hpp"
#include "solve/terraces.hpp"

namespace headwater {
namespace {

// Prices for a metre of height along a metre of river. Cutting, and standing over a bank, cost 1.
constexpr double per_metre_off_brim = 0.23;
constexpr double per_metre_of_dyke = 8;
constexpr double per_metre_of_high_dyke = 150;
constexpr double per_metre_of_dyke_in_broad = 1000;
/// A stream that nobody drew would rather sink into its bed than pond, and rather pond than tunnel.
constexpr double per_metre_incised = 0.2;
constexpr double per_metre_buried = 25;
constexpr double per_metre_off_pin = 1e9;
/// Water may stand this many depths over a bank before that counts as a dyke.
constexpr double lip = 0.1;
/// In metres. A long tunnel is better than a higher dyke, even over a narrow gully.
constexpr double high_dyke = 2;
/// The same for a stream, which would otherwise perch to keep out of a tunnel.
constexpr double low_dyke = 0.5;
/// The share of the tunnel threshold that the fit may cut just to find a natural bank, or its least fall.
constexpr double bench_cut = 0.6;
constexpr double mouth_cut = 0.8;

double open_cut(const Brief& brief) {
    return brief.land->settings.tunnel_cover.value_or(SolveSettings{}.tunnel_cover.value_or(0));
}

/// The highest water that the ground to both sides would hold, within the reach of a broad and short of kept ground.
double holding_level(const Land& land, Vec2 at, Vec2 left, double width) {
    const Covered ground = land.ground();
    const double step = std::max(ground.grid().cell(), width / 4);
    double level = std::numeric_limits<double>::infinity();
    for (const double side : {-1, 1}) {
        double highest = -std::numeric_limits<double>::infinity();
        // The steps grow, so a thin ridge far out may be missed. It would hardly hold a broad.
        for (int i = 1; i * step < 0.7 * farthest_spread(width) && highest < level;
             i += land.kept.empty() ? std::max(1, i / 8) : 1) {
            const Vec2 point = at + left * (side * i * step);
            if (!land.kept.empty() && land.kept.holds(point)) {
                break;
            }
            highest = std::max(highest, ground.at_local(point));
        }
        level = std::min(level, highest);
    }
    return level;
}

using PinnedLevels = std::map<std::size_t, double>;

PinnedLevels pinned_levels(const Course& course, const Brief& brief, Vec2 origin) {
    PinnedLevels levels = brief.fixed_levels;
    for (std::size_t i = 0; i < course.pins.size(); ++i) {
        if (const auto level = brief.sketch.pins[i].level) {
            levels.emplace(course.pins[i], *level);
        }
    }
    double above = std::numeric_limits<double>::infinity();
    for (const auto& [node, level] : levels) {
        const bool still = brief.fixed_levels.contains(node) && brief.fixed_levels.contains(node - 1);
        if (level > above || (level == above && !still)) {
            const Vec2 at = course.points[node] + origin;
            throw InputError(brief.about(fmt::format(
                "its level at ({:.1f}, {:.1f}) is fixed at {:.2f} m, by a pin or by the water that it joins, but a "
                "level upstream is fixed at {:.2f} m. Water must fall: change a pin's level",
                at.x, at.y, level, above)));
        }
        above = level;
    }
    return levels;
}

/// The minimum fall, eased between any two fixed levels that cannot afford it. A free mouth may sink into an
/// open cut to afford it.
std::vector<double> least_fall(const Course& course, const Brief& brief, PinnedLevels levels, Run on_ground,
                               std::span<const CrossSection> sections) {
    const PinnedLevels pinned = levels;
    levels.emplace(0, sections[on_ground.first].middle);
    levels.emplace(course.size() - 1, sections[on_ground.last].middle - mouth_cut * open_cut(brief));
    const double wanted = brief.land->settings.min_fall / 1000;
    std::vector<double> fallen(course.size());
    for (auto from = levels.begin(), to = std::next(from); to != levels.end(); from = to++) {
        const double affordable = (from->second - to->second) / (course.along[to->first] - course.along[from->first]);
        const bool fixed = pinned.contains(from->first) && pinned.contains(to->first);
        const double slope = std::min(wanted, fixed ? affordable : std::max(affordable, wanted / 20));
        for (std::size_t i = from->first; i < to->first; ++i) {
            fallen[i + 1] = fallen[i] + slope * (course.along[i + 1] - course.along[i]);
        }
    }
    return fallen;
}

/// Rounds the fit's steps off, within a part of the depth so that a cliff stays one, and puts the pins back.
std::vector<double> rounded(const std::vector<double>& fit, const Course& course, const PinnedLevels& pins) {
    std::vector<double> levels = smoothed(fit, course.along, scaled(course.widths, 1.5));
    for (std::size_t i = 0; i < fit.size(); ++i) {
        const double play = course.depths[i] / 3;
        levels[i] = std::clamp(levels[i], fit[i] - play, fit[i] + play);
        const auto next = pins.lower_bound(i);
        if (next != pins.end()) {
            levels[i] = next->first == i ? fit[i] : std::max(levels[i], fit[next->first]);
        }
        levels[i] = std::min(levels[i], levels[i > 0 ? i - 1 : 0]);
    }
    return levels;
}

/// Heights that are stored in coarse steps turn a slope into terraces. This cuts their edges off, by at most one step.
std::vector<double> without_terraces(const Surface& surface, const Course& course, const Brief& brief,
                                     const PinnedLevels& pins, std::span<const CrossSection> sections) {
    constexpr double finest_terrace = 0.05;
    constexpr double calm_slope = 0.02; // Half that of rapids. Cutting to a gentler one would only deepen the trench.
    const double step = brief.land->settings.height_step;
    if (step < finest_terrace) {
        return surface.levels;
    }
    // On a slope the treads are short, and rounding has dealt with them.
    const std::vector<double> slopes = downward_slopes(surface.levels, course.along, scaled(course.widths, 8));
    std::vector<double> lowest = surface.levels;
    double ramp = lowest.back();
    for (std::size_t i = course.size() - 1; i-- > 0;) {
        ramp = std::min(lowest[i], ramp + calm_slope * (course.along[i + 1] - course.along[i]));
        const double play = pins.contains(i) ? 0 : std::min(lowest[i] - ramp, step * smoothstep(0.06, 0.03, slopes[i]));
        const double buried = sections[i].middle + surface.fallen[i] - 0.9 * open_cut(brief);
        lowest[i] = std::max(std::min(lowest[i], std::fmax(lowest[i] - play, buried)), lowest[i + 1]);
    }
    return pulled_taut(lowest, surface.levels, course.along);
}

/// The ground at one node.
struct Footing {
    CrossSection section;
    double dyke_level = 0; ///< Water above this needs an embankment.
    double bridged = 0;    ///< The same, over any short gap in the bank.
};

/// Every level is raised by `lift` before it is charged.
void charge_for_ground(FallingFit& fit, const Course& course, std::size_t i, const Brief& brief, const Footing& footing,
                       double lift) {
    const double metres = course.along[std::min(i + 1, course.size() - 1)] - course.along[i > 0 ? i - 1 : 0];
    const auto under = [&](double level, double price) { fit.charge_under(level + lift, price * metres); };
    const auto over = [&](double level, double price) { fit.charge_over(level + lift, price * metres); };
    const CrossSection& section = footing.section;
    const double depth = course.depths[i];
    const double bench = section.middle - bench_cut * open_cut(brief);

    // Where it is free to, the water fills an existing channel to its edge, under its banks.
    const double brim = std::clamp(std::min(section.edge, std::max(section.bank - depth / 4, section.middle)), bench,
                                   section.middle + depth);
    under(brim, per_metre_off_brim);
    over(brim, per_metre_off_brim);
    under(section.middle, brief.drawn ? 1 : per_metre_incised);
    over(section.bank, 1);
    if (course.in_broad(i)) {
        over(std::max(section.bank, bench) - lip * depth, per_metre_of_dyke_in_broad);
    } else {
        over(footing.bridged + lip * depth, per_metre_of_dyke);
        over(footing.dyke_level + high_dyke, per_metre_of_high_dyke);
    }
    if (!brief.drawn && brief.land->settings.tunnel_cover) {
        under(section.middle - mouth_cut * open_cut(brief), per_metre_buried);
        over(footing.bridged + low_dyke, per_metre_of_high_dyke);
    }
}

} // namespace

Surface fit_surface(const Course& course, const Brief& brief, const std::vector<bool>& may_spread) {
    const Covered ground = brief.land->ground();
    std::vector<CrossSection> sections(course.size());
    std::vector<double> dyke_levels(course.size()); // Water above these needs an embankment.
    parallel_for(course.size(), [&](std::size_t i) {
        const CrossSection section = cross_section(ground, course.points[i], course.left(i), course.widths[i]);
        sections[i] = section;
        double level = std::max({section.edge, section.bank, section.middle - bench_cut * open_cut(brief)});
        if (i < may_spread.size() && may_spread[i] && !std::isnan(level)) {
            level = std::max(level, holding_level(*brief.land, course.points[i], course.left(i), course.widths[i]));
        }
        dyke_levels[i] = level;
    });
    // A short gap in a bank is filled; it must not drag the river down for a long way after it.
    const std::vector<double> bridged = without_dips(dyke_levels, course.along, scaled(course.widths, 2));
    const auto on_ground = runs_where(course.size(), [&](std::size_t i) { return !std::isnan(sections[i].middle); });
    if (on_ground.empty()) {
        throw InputError(brief.about("its line finds no ground. Draw it further inside the map"));
    }
    const PinnedLevels pins = pinned_levels(course, brief, ground.grid().origin());
    Surface surface{.fallen =
                        least_fall(course, brief, pins, {on_ground.front().first, on_ground.back().last}, sections),
                    .pinned = pins};

    // With the least fall added to every height, "falls by that much" becomes "never rises".
    FallingFit fit;
    std::vector<double> fitted_along;
    for (std::size_t i = 0; i < course.size(); ++i) {
        const auto pin = pins.find(i);
        const CrossSection& section = sections[i];
        const double lift = surface.fallen[i];
        if (pin != pins.end()) {
            fit.charge_under(pin->second + lift, per_metre_off_pin);
            fit.charge_over(pin->second + lift, per_metre_off_pin);
        } else if (!std::isnan(section.middle)) {
            charge_for_ground(fit, course, i, brief, {section, dyke_levels[i], bridged[i]}, lift);
        } else {
            continue;
        }
        fit.next();
        fitted_along.push_back(course.along[i]);
    }
    const std::vector<double> fitted = fit.values();
    for (const double metres : course.along) {
        surface.levels.push_back(interpolate(fitted, fitted_along, metres));
    }
    surface.levels = rounded(surface.levels, course, pins);
    surface.levels = without_terraces(surface, course, brief, pins, sections);
    for (std::size_t i = 0; i < course.size(); ++i) {
        surface.levels[i] -= surface.fallen[i];
    }
    for (const auto& [node, level] : pins) {
        surface.levels[node] = level;
    }
    return surface;
}

} // namespace headwater
