#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/hydraulics.hpp"
#include "core/parallel.hpp"
#include "core/series.hpp"
#include "planet/surface/channel.hpp"
#include "solve/course.hpp"

// The valleys' levels, and the room that they and their meanders take.
namespace headwater {
namespace {

// In metres a metre. The second holds where the land is too low for the first, all the way to the sea.
constexpr double usual_least_fall = 2e-5;
constexpr double least_fall = 1e-6;
constexpr double steepest_fall = 0.12;
/// The most metres that a river falls along one of its widths, and the most near a junction.
constexpr double most_drop = 6;
constexpr double most_drop_at_junction = 0.3;
/// In metres a second. A channel that would need more is deepened instead.
constexpr double fastest_mean_flow = 4;
/// The share of the way to another river that a meander may take.
constexpr double share_of_gap = 0.4;

/// What the ground is like across a valley, at each knot.
struct Terrace {
    std::vector<double> metres; ///< From the source.
    std::vector<double> lowest;
    std::vector<double> highest;
};

Terrace terrace_of(const Valley& valley, const Continents& continents, double cell) {
    static constexpr std::array across{-1.0, -0.4, 0.0, 0.4, 1.0};
    const auto& knots = valley.knots;
    std::vector<Vec3> probes;
    probes.reserve(across.size() * knots.size());
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const Vec3 heading = knots[std::min(i + 1, knots.size() - 1)].at - knots[i > 0 ? i - 1 : 0].at;
        const Vec3 out = left_at(knots[i].at, heading) * std::min(14 * knots[i].width + 200, 0.4 * cell);
        for (const double share : across) {
            probes.push_back(unit(knots[i].at + out * share));
        }
    }
    std::vector<float> heights(probes.size());
    continents.ground_at(probes, heights);
    Terrace land{valley.metres(), std::vector<double>(knots.size()), std::vector<double>(knots.size())};
    for (std::size_t i = 0; i < knots.size(); ++i) {
        // A knot has a say in the line as far as its neighbours.
        const std::size_t first = i > 0 ? i - 1 : 0;
        const std::size_t end = std::min(i + 2, knots.size());
        const auto [low, high] =
            std::ranges::minmax(std::span(heights).subspan(first * across.size(), (end - first) * across.size()));
        land.lowest[i] = low;
        land.highest[i] = high;
    }
    return land;
}

/// Metres from the water up to the flood plain, where the land is high enough.
double bank_for(double depth) { return std::min(0.5 + 0.7 * depth, 3.5); }

/// As high as it can be while it falls and lies under the land. `caps` are the levels that its tributaries need.
void sink_under_land(Valley& valley, const Terrace& land, std::span<const double> caps) {
    auto& knots = valley.knots;
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const double under = land.lowest[i] - bank_for(natural_depth(knots[i].width)) - 1;
        knots[i].level = std::min(caps[i], std::max(under, 0.3 * land.lowest[i]));
        if (i > 0) {
            const double fall = usual_least_fall * (land.metres[i] - land.metres[i - 1]);
            knots[i].level = std::min(knots[i].level, knots[i - 1].level - std::min(fall, knots[i - 1].level / 50));
        }
        knots[i].level = std::max(knots[i].level, 0.0);
    }
    // Each brink is worn back, so that the profile is no staircase.
    constexpr int passes = 12;
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t i = knots.size() - 2; i > 0; --i) {
            const double share = (land.metres[i] - land.metres[i - 1]) / (land.metres[i + 1] - land.metres[i - 1]);
            const double even = mix(knots[i - 1].level, knots[i + 1].level, share);
            knots[i].level = std::min(knots[i].level, (knots[i].level + even) / 2);
        }
    }
}

/// The highest that each knot may be, for the tributaries to fall into it.
std::vector<double> caps_on(const Valley& valley, std::span<const Valley> valleys) {
    std::vector<double> caps(valley.knots.size(), std::numeric_limits<double>::infinity());
    for (const Join& join : valley.joins) {
        const auto below = std::ranges::lower_bound(valley.knots, join.along, {}, &Knot::along) - valley.knots.begin();
        double& cap = caps[static_cast<std::size_t>(std::max<std::ptrdiff_t>(below - 1, 0))];
        cap = std::min(cap, valleys[join.tributary].knots.back().level);
    }
    return caps;
}

/// What a river ends in.
struct Outfall {
    double level = 0;
    double slope = 0; ///< Of a trunk's water, along the tributary's way into it.
    double held = 0;  ///< Metres over which the two share their water.
    double eased = 0; ///< Metres over which a tributary crosses its trunk's flood plain.
};

Outfall outfall_in(const Valley& trunk, const Valley& tributary) {
    const PlanetChannel channel(trunk);
    const ChannelPoint junction = channel.at(tributary.joins_at);
    const ChannelPoint above = channel.at(tributary.joins_at - 1);
    const Vec3 downstream = junction.at - above.at;
    const Knot& last = tributary.knots.back();
    const Vec3 heading = unit(last.at - tributary.knots[tributary.knots.size() - 2].at);
    const double slope = (above.level() - junction.level()) * dot(heading, downstream) / dot(downstream, downstream);
    const double held = 1.5 * junction.width() + 3 * last.width;
    return {junction.level(), std::fmax(0, slope), held, 2 * held + 8 * junction.width()};
}

/// From the mouth up, keeps each slope within what the river may have.
void bound_slopes(Valley& valley, const Terrace& land, const Outfall& outfall) {
    auto& knots = valley.knots;
    knots.back().level = outfall.level;
    for (std::size_t i = knots.size() - 1; i-- > 0;) {
        const double run = land.metres[i + 1] - land.metres[i];
        const double from_mouth = land.metres.back() - land.metres[i + 1];
        double from_junction = std::numeric_limits<double>::infinity();
        for (const Join& join : valley.joins) {
            from_junction = std::min(from_junction, std::abs(join.along - knots[i].along));
        }
        const double drop = mix(most_drop_at_junction, most_drop, smoothstep(6, 18, from_junction));
        double least = least_fall;
        double most = std::min(steepest_fall, drop / knots[i].width);
        if (valley.trunk) {
            least = std::max(least, from_mouth < outfall.held ? outfall.slope : 0);
            most = mix(outfall.slope, most, smoothstep(outfall.held, outfall.eased, from_mouth));
        }
        knots[i].level = knots[i + 1].level +
                         run * std::clamp((knots[i].level - knots[i + 1].level) / run, least, std::max(least, most));
    }
}

double depth_for(const Knot& knot) {
    // A face's shear turns a section, so that one bank lies up the slope of the other. Its bar must stay wet.
    const double for_shear = 0.7 * knot.slope * knot.width;
    return std::max({manning_depth(knot.flow, knot.width, knot.slope),
                     knot.flow / fastest_mean_flow / wet_area(knot.width, 1), for_shear});
}

void fit_depths(Valley& valley, const Terrace& land) {
    auto& knots = valley.knots;
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const std::size_t before = i > 0 ? i - 1 : 0;
        const std::size_t after = std::min(i + 1, knots.size() - 1);
        Knot& knot = knots[i];
        knot.slope = (knots[before].level - knots[after].level) / (land.metres[after] - land.metres[before]);
        knot.depth = depth_for(knot);
        // A winding channel meets the plain's level a little up and down the valley.
        knot.bank =
            std::clamp(0.7 * (land.lowest[i] - knot.level), 0.4, bank_for(knot.depth)) + knot.slope * knot.width;
    }
}

/// In the sea, the flow spreads and the channel shoals to a bar.
void shoal(Valley& valley, const Terrace& land) {
    for (std::size_t i = 0; i < valley.knots.size(); ++i) {
        Knot& knot = valley.knots[i];
        const double left = mix(0.05, 1, smoothstep(0, 3 * knot.width, land.metres.back() - land.metres[i]));
        knot.depth *= left;
        knot.flow *= left;
    }
}

/// Metres that the channel may lie off each knot, for the other rivers and its own other reaches.
std::vector<double> room_of(std::size_t river, std::span<const Valley> valleys, const BallTree& index, double cell) {
    const Valley& valley = valleys[river];
    std::vector<double> rooms;
    rooms.reserve(valley.knots.size());
    std::vector<ValleyArc> near;
    for (const Knot& knot : valley.knots) {
        double gap = std::min(1.5 * cell, (fullest_drift + bulge_for(fullest_swing)) * knot.gauge / share_of_gap);
        index.find({knot.at, gap + 2 * knot.width}, near);
        for (const ValleyArc other : near) {
            const Controls<Knot> controls = valleys[other.river].controls(other.arc);
            const Arc::Foot foot = Arc(controls).foot(knot.at, unit(knot.at));
            const double way = std::abs(controls.value(&Knot::along, foot.t) - knot.along) * knot.gauge;
            if (other.river != river || way > 2 * foot.distance + usual_bend * knot.gauge) {
                gap = std::min(gap, foot.distance - 2 * (knot.width + controls.value(&Knot::width, foot.t)));
            }
        }
        rooms.push_back(std::max(0.0, share_of_gap * gap));
    }
    // Its ends stay where they were laid, and it keeps inside the valley's own bends.
    rooms.front() = rooms.back() = 0;
    for (std::size_t i = 1; i + 1 < rooms.size(); ++i) {
        const Knot& knot = valley.knots[i];
        const double turn = std::abs(turn_at(valley.knots[i - 1].at, knot.at, valley.knots[i + 1].at));
        rooms[i] = std::min(rooms[i], 0.15 / (turn + 1e-12) * smoothstep(0.06, 0.01, turn * knot.gauge));
    }
    return rooms;
}

/// Lowers values until none rises faster than this for each gauge.
void limit_rise(std::vector<double>& values, std::span<const double> along, double rate) {
    for (std::size_t i = 1; i < values.size(); ++i) {
        values[i] = std::min(values[i], values[i - 1] + rate * (along[i] - along[i - 1]));
    }
    for (std::size_t i = values.size() - 1; i-- > 0;) {
        values[i] = std::min(values[i], values[i + 1] + rate * (along[i + 1] - along[i]));
    }
}

double steepness_of(const Knot& knot) { return smoothstep(0.001, 0.012, knot.slope); }

/// Near a junction there is no room, so the channel stays as it was when the tributary was led into it.
void fit_meanders(Valley& valley, std::span<const double> room) {
    auto& knots = valley.knots;
    std::vector<double> along(knots.size());
    std::vector<double> gauges(knots.size());
    std::vector<double> look(knots.size());
    for (std::size_t i = 0; i < knots.size(); ++i) {
        along[i] = knots[i].along;
        gauges[i] = room[i] / knots[i].gauge;
        // An inflection shapes the bend on each side of it, and takes its figures from three knots.
        const double step = std::min(knots[std::min(i + 1, knots.size() - 1)].along - along[i],
                                     i > 0 ? along[i] - along[i - 1] : longest_bend);
        look[i] = longest_bend + 2 + 1.5 * step;
    }
    for (const Join& join : valley.joins) {
        const auto below = static_cast<std::size_t>(std::ranges::lower_bound(along, join.along) - along.begin());
        gauges[below] = gauges[below > 0 ? below - 1 : 0] = 0;
    }
    gauges = lowest_nearby(gauges, along, look);
    std::vector<double> swings(knots.size());
    std::vector<double> drifts(knots.size());
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const double wanted = fullest_swing * mix(1, 0.55, steepness_of(knots[i]));
        swings[i] = std::max(knots[i].swing, wanted * std::min(1.0, gauges[i] / bulge_for(wanted)));
        drifts[i] = std::clamp(gauges[i] - bulge_for(swings[i]), 0.0, fullest_drift);
    }
    limit_rise(swings, along, 0.07 / usual_bend);
    limit_rise(drifts, along, 0.05);
    for (std::size_t i = 0; i < knots.size(); ++i) {
        knots[i].swing = std::max(knots[i].swing, swings[i]);
        knots[i].drift = drifts[i];
    }
}

/// A lowland river winds over a wide plain, and a steep one takes its narrow floor with it.
void fit_sides(Valley& valley, const Terrace& land, double cell) {
    constexpr double run_for_each_metre_cut = 7;
    std::vector<double> reaches;
    reaches.reserve(valley.knots.size());
    for (std::size_t i = 0; i < valley.knots.size(); ++i) {
        Knot& knot = valley.knots[i];
        const double steepness = steepness_of(knot);
        const double bulge = bulge_for(knot.swing) * knot.gauge;
        knot.follow = mix(0.35, 1, steepness);
        knot.plain = mix(2.2, 0.9, steepness) * knot.width + 4 + (1.1 - knot.follow) * bulge;
        knot.belt = knot.plain + knot.follow * bulge + knot.drift * knot.gauge;
        const double side = 3 * knot.width + run_for_each_metre_cut * std::max(0.0, land.highest[i] - knot.level);
        reaches.push_back(std::min(side, std::max(0.4 * cell, 2 * knot.width)));
    }
    reaches = smoothed(reaches, land.metres, scaled(reaches, 2));
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        valley.knots[i].reach = valley.knots[i].belt + reaches[i];
    }
}

} // namespace

void grade_valleys(std::span<Valley> valleys, const Continents& continents, const Context& context) {
    const double cell = mean_cell(continents.settings.radius, continents.size);
    std::vector<Terrace> lands(valleys.size());
    parallel_for(valleys.size(), context, "Grading the rivers",
                 [&](std::size_t river) { lands[river] = terrace_of(valleys[river], continents, cell); });
    for (std::size_t river = valleys.size(); river-- > 0;) {
        sink_under_land(valleys[river], lands[river], caps_on(valleys[river], valleys));
    }
    from_trunks_up(valleys, context, [&](std::size_t river) {
        Valley& valley = valleys[river];
        const bool reaches_sea = continents.courses[river].mouth.into == Mouth::Into::sea;
        Outfall outfall;
        if (valley.trunk) {
            outfall = outfall_in(valleys[*valley.trunk], valley);
        } else if (!reaches_sea) {
            outfall.level = valley.knots.back().level;
        }
        bound_slopes(valley, lands[river], outfall);
        fit_depths(valley, lands[river]);
        if (reaches_sea) {
            shoal(valley, lands[river]);
        }
    });

    const BallTree index = index_of(valleys, [](const Knot& knot) { return 2 * knot.width; });
    std::vector<std::vector<double>> rooms(valleys.size());
    parallel_for(valleys.size(), context, "Winding the rivers",
                 [&](std::size_t river) { rooms[river] = room_of(river, valleys, index, cell); });
    parallel_for(valleys.size(), [&](std::size_t river) {
        fit_meanders(valleys[river], rooms[river]);
        fit_sides(valleys[river], lands[river], cell);
    });
}

} // namespace headwater
