#include "carve/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "carve/draft.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/series.hpp"
#include "headwater/water.hpp"
#include "water/flood.hpp"
#include "water/ledges.hpp"
#include "water/tunnels.hpp"

namespace headwater {
namespace {

// How a natural bank differs from the stated slope and freeboard.
constexpr double outer_steepening = 1.0;
constexpr double inner_easing = 1.4;
constexpr double random_steepening = 0.25;
constexpr double outer_heightening = 0.9;
constexpr double random_heightening = 0.5;
/// A bend of this radius, in widths, is a full one.
constexpr double full_bend = 3.5;

bool is_natural(const CarveSettings& settings) { return settings.style == BankStyle::natural; }

double berm_of(const Station& station, const CarveSettings& settings, double cell) {
    return settings.berm.value_or(is_natural(settings) ? std::max(0.1 * station.width, cell)
                                                       : std::max(0.5 * station.width, 3 * cell));
}

double bank_width_of(const Station& station, const CarveSettings& settings, double cell) {
    double climb = freeboard_of(station, settings);
    if (is_natural(settings)) {
        // The gentlest inner bank must still reach the freeboard, and a cut bank climbs about a depth.
        climb =
            std::max(climb * (1 + inner_easing) / (1 - random_steepening), std::min(0.3 + 0.7 * station.depth, 3.0));
    }
    return std::max(climb * settings.bank_slope + berm_of(station, settings, cell), 2 * cell);
}

/// From -1 for a full right bend to 1 for a full left one; 0 at both ends.
std::vector<double> bends_of(const Centreline& river) {
    const auto& points = river.line().points();
    std::vector<double> bends(points.size());
    std::vector<double> radius(points.size());
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const double width = river.river().stations[i].width;
        bends[i] = full_bend * width * curvature(points[i - 1], points[i], points[i + 1]);
        radius[i] = 1.5 * width;
    }
    bends = smoothed(bends, river.line().along(), radius);
    for (double& bend : bends) {
        bend = std::clamp(bend, -1.5, 1.5);
        bend *= 1 - bend * bend / 6.75;
    }
    return bends;
}

/// What the banks are built on at one station.
struct Footing {
    double level = 0;
    bool on_brink = false; ///< Of a waterfall, where a bank would be a tower.
};

/// The level runs from lip to lip, or each ledge would rib the hillside. Under a waterfall, it stays on the ground.
std::vector<Footing> footings_of(const Centreline& river, const Heightmap& ground) {
    const auto& stations = river.river().stations;
    const auto& along = river.line().along();
    std::vector<Footing> footings(stations.size());
    std::ranges::transform(stations, footings.begin(), [](const Station& station) { return Footing{station.surface}; });
    const std::vector<Run> faces = faces_of(stations, along);
    for (std::size_t k = 0; k < faces.size(); ++k) {
        const auto [lip, foot] = faces[k];
        const double drop = stations[lip].surface - stations[foot].surface;
        const double next_lip = k + 1 < faces.size() ? along[faces[k + 1].first] : along.back();
        const double run = std::min(next_lip - along[lip], std::min(drop, waterfall_height) / rapids_slope);
        for (std::size_t i = foot; along[i] - along[lip] < run; ++i) {
            const double headroom = std::fmax(0, ground.at_local(river.line().points()[i]) - stations[i].surface);
            const double lift = drop * (1 - (along[i] - along[lip]) / run);
            footings[i].level += drop < waterfall_height ? lift : std::min(lift, headroom);
        }
        for (std::size_t i = lip; i < foot && drop >= 2 * waterfall_height; ++i) {
            footings[i].on_brink = true;
        }
    }
    return footings;
}

std::vector<double> least_depths(const Centreline& river) {
    std::vector<double> depths;
    std::vector<double> widths;
    for (const Station& station : river.river().stations) {
        depths.push_back(station.depth);
        widths.push_back(station.width);
    }
    return lowest_nearby(depths, river.line().along(), scaled(widths, 1.5));
}

/// `outward` is the unit vector from the line to this side.
void make_natural(HalfSection& half, Vec2 at, Vec2 outward, const Heightmap& ground, std::uint64_t seed) {
    const Vec2 edge = at + outward * half.half_width;
    const double width = 2 * half.half_width;
    half.rise *= half.outer > 0 ? 1 + outer_steepening * half.outer : 1 / (1 - inner_easing * half.outer);
    half.rise *= 1 + random_steepening * scaled_noise(stir(seed, 3), edge, 1.2 * width);
    half.freeboard *= 1 + outer_heightening * std::max(0.0, half.outer) +
                      random_heightening * (1 + scaled_noise(stir(seed, 4), edge, 1.5 * width)) / 2;
    // In a gorge the bank is the gorge's wall.
    const double hillside =
        (ground.at_local(edge + outward * half.bank_width) - ground.at_local(edge)) / half.bank_width;
    half.rise = std::fmax(half.rise, 0.85 * hillside);
}

/// For each station, the cover just inside the nearest tunnel's mouth; infinite far from any.
std::vector<double> covers_at_mouths(const Centreline& river, const Heightmap& ground) {
    const auto& along = river.line().along();
    std::vector<std::pair<double, double>> mouths;
    for (const Run tunnel : reaches_of(river.river(), Kind::underground)) {
        mouths.emplace_back(along[tunnel.first], cover_inside(river, tunnel, true, ground));
        mouths.emplace_back(along[tunnel.last], cover_inside(river, tunnel, false, ground));
    }
    std::vector<double> covers(along.size(), std::numeric_limits<double>::infinity());
    for (std::size_t i = 0, next = 0; i < along.size() && !mouths.empty(); ++i) {
        while (next + 1 < mouths.size() && 2 * along[i] > mouths[next].first + mouths[next + 1].first) {
            ++next;
        }
        if (std::abs(along[i] - mouths[next].first) <=
            mouth_reach(river.river().stations[i].width, ground.grid().cell())) {
            covers[i] = mouths[next].second;
        }
    }
    return covers;
}

/// Towards a tunnel the banks steepen and climb to the culvert's deck, so that its headwall does not stand proud.
void converge_on_arch(HalfSection& half, double metres_off, double cover, double cell) {
    constexpr double steepest_bank = 0.9;
    const double share = smoothstep(3 * half.half_width + 2 * cell, 0, metres_off);
    if (share > 0) {
        half.rise = mix(half.rise, std::max(half.rise, steepest_bank), share);
        half.freeboard = mix(half.freeboard, std::max(half.freeboard, Arches(2 * half.half_width, cover).deck), share);
        half.bank_width = std::max(half.bank_width, share * (1.5 * half.freeboard / half.rise + cell));
    }
}

} // namespace

double freeboard_of(const Station& station, const CarveSettings& settings) {
    return settings.freeboard.value_or(is_natural(settings) ? 0.1 + 0.12 * std::min(station.depth, 8.0) : 2);
}

double HalfSection::lowest_bank(double beyond, BankStyle style) const {
    const double climbed = rise * beyond / freeboard;
    if (style == BankStyle::embanked || climbed < 0.5 || climbed > 1.5) {
        return level + freeboard * std::min(climbed, 1.0);
    }
    return level + freeboard * (1 - square(1.5 - climbed) / 2);
}

double HalfSection::highest_bank(double beyond, BankStyle style) const {
    return style == BankStyle::embanked ? lowest_bank(beyond, style) : level + rise * beyond;
}

void HalfSection::meet(double old_height, BankStyle style) {
    cut = std::fmax(0, old_height - highest_bank(bank_width, style));
    fill = std::fmax(0, lowest_bank(bank_width, style) - old_height);
}

bool needs_banks(const Station& station, std::optional<double> sea_level) {
    const bool at_sea = sea_level && std::abs(station.surface - *sea_level) < 1e-3;
    return (station.kind <= Kind::fall || station.kind == Kind::overrun) && !at_sea;
}

std::vector<Section> sections_of(const Centreline& river, const Heightmap& ground, WorldFacts world) {
    const CarveSettings& settings = river.river().carve;
    const auto& stations = river.river().stations;
    const auto& points = river.line().points();
    const auto& along = river.line().along();
    const double cell = ground.grid().cell();
    const std::vector<double> bends = bends_of(river);
    const std::vector<double> from_tunnel = metres_from_tunnels(stations, along);
    const std::vector<double> covers = covers_at_mouths(river, ground);
    const std::vector<Footing> footings = footings_of(river, ground);
    const std::vector<double> shallowest = least_depths(river);
    std::vector<Section> sections(stations.size());
    parallel_for(stations.size(), [&](std::size_t i) {
        // The scour under each ledge is no reason for wider banks.
        Station station = stations[i];
        station.depth = station.kind == Kind::rapids || station.kind == Kind::fall ? shallowest[i] : station.depth;
        const std::size_t before = i > 0 ? i - 1 : i;
        const std::size_t after = std::min(i + 1, stations.size() - 1);
        const double metres = along[after] - along[before];
        for (const std::size_t side : {0U, 1U}) {
            const double leftward = side == 0 ? 1 : -1;
            const Vec2 outward = left_of(heading_at(points, i)) * leftward;
            HalfSection& half = sections[i].at(side);
            half = {.level = footings[i].level,
                    .half_width = station.width / 2,
                    .depth = stations[i].depth,
                    .outer = is_natural(settings) ? -leftward * bends[i] : 0,
                    .rise = 1 / settings.bank_slope,
                    .freeboard = freeboard_of(station, settings),
                    .bank_width = bank_width_of(station, settings, cell),
                    .daylight = station.kind == Kind::underground ? 0.0 : 1.0,
                    .embanked = needs_banks(station, world.sea_level) ? 1.0 : 0.0,
                    .step = metres / static_cast<double>(after - before)};
            if (is_natural(settings)) {
                // Down a slope, the water falls noticeably within one cell of its bank.
                half.freeboard += 0.3 * cell * std::min(1.0, (footings[before].level - footings[after].level) / metres);
                make_natural(half, points[i], outward, ground, world.seed);
            }
            converge_on_arch(half, from_tunnel[i], covers[i], cell);
            half.meet(ground.at_local(points[i] + outward * (half.half_width + half.bank_width)), settings.style);
            half.cut *= half.daylight;
            half.fill *= footings[i].on_brink ? 0 : half.embanked;
        }
    });
    return sections;
}

double section_reach(const Station& station, const CarveSettings& settings, double cell) {
    // The highest bank, on a bend or at a culvert's deck, at the gentlest that it climbs to one.
    const double to_deck = 1.7 * std::max(2.5, 2.4 * freeboard_of(station, settings) + 0.3 * cell) + cell;
    return station.width / 2 + std::max(bank_width_of(station, settings, cell), to_deck);
}

double blend_width(const HalfSection& half, double change, const CarveSettings& settings, double cell) {
    // A low natural levee spreads widely; with a short blend it would show as a kerb along the river.
    const double least = is_natural(settings) ? half.half_width * settings.blend_slope / 6 : 0;
    return std::max({change * settings.blend_slope, least, 2 * cell});
}

double middle_of_berm(const Station& station, const CarveSettings& settings, double cell) {
    return bank_width_of(station, settings, cell) - berm_of(station, settings, cell) / 2;
}

void fit_corridor(River& river, const Heightmap& ground, WorldFacts world) {
    const std::vector<Section> sections = sections_of(Centreline(river, {}), ground, world);
    for (std::size_t i = 0; i < sections.size(); ++i) {
        Station& station = river.stations[i];
        const double limit = widest_corridor(station.width) - 0.1;
        for (const HalfSection& half : sections[i]) {
            const double banks = half.half_width + half.daylight * half.bank_width + 2 * ground.grid().cell();
            if (banks > limit) {
                throw InputError(fmt::format("river '{}': its banks and berm would reach {:.0f} m from its line, and a "
                                             "corridor may reach {:.0f} m. Lower freeboard, bank_slope or berm",
                                             river.name, banks, limit));
            }
            const double blend = blend_width(half, std::max(half.cut, half.fill), river.carve, ground.grid().cell());
            station.corridor = std::max(station.corridor, banks + half.daylight * blend);
        }
        station.corridor = std::ceil(std::min(station.corridor, limit) * 10 - 1e-6) / 10;
    }
}

} // namespace headwater
