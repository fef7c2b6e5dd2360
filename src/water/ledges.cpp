#include "water/ledges.hpp"

#include <algorithm>
#include <cmath>

#include "core/along.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "headwater/water.hpp"

namespace headwater {
namespace {

constexpr double least_drop = 0.05;
// Shares of the pools beside a ledge: how far its lip is ragged, and how far its face may slide into the next.
constexpr double raggedness = 0.3;
constexpr double longest_slide = 0.85;
/// The share of the width by which neighbouring lips sway together, and the most that either of those may be.
constexpr double share_of_width = 0.25;
/// In metres. The sway moves no level by more than this.
constexpr double swayed_drop = 0.5;
constexpr double metres_between_knots = 1.6;

/// Skewed, bowed and ragged by chance; a waterfall's lip is the straightest. `room` is the shorter pool beside it.
void shape_lip(Ledge& ledge, const Centreline& river, double room, std::uint64_t seed) {
    const Place place = river.line().place_at(ledge.lip);
    const Station lip = river.station(place);
    const int last = std::clamp(static_cast<int>(std::lround(lip.width / metres_between_knots)), 3, 16);
    const auto chance = [&](int which, int number) { return 2 * ledge.random(which, number) - 1; };
    const double most = ledge.sheer ? share_of_width * lip.width * mix(1, 0.6, ledge.blend) : 0;
    const double from_ends = std::min(ledge.lip, river.line().length() - ledge.foot);
    const double sway = (1 - ledge.blend) * std::min({most, from_ends / 4, swayed_drop * ledge.pool / ledge.drop});
    for (int i = 0; i <= last; ++i) {
        const double across = 2 * (i + (i > 0 && i < last ? 0.3 * chance(1, i) : 0)) / last - 1;
        const Vec2 point = lip.at + river.left(place) * (across * lip.width / 2);
        const double ragged = (across * (chance(2, 0) + across * chance(2, 1)) + 1.5 * chance(3, i)) / 2.5;
        // Whole stretches of a lip give way to slides, so that it is no line from bank to bank.
        const double sliding = smoothstep(-0.35, 0.15, noise(ledge.key, {1.5 * i, 0}, 3));
        ledge.knots.push_back(
            {.across = across,
             .shift = sway * scaled_noise(stir(seed, 8), point, 0.8 * lip.width) +
                      ragged * std::min(raggedness * room, most),
             .slide = sliding * (1 - square(square(ledge.blend))) * std::min(longest_slide * ledge.pool, most)});
    }
    ledge.tongue = ledge.knots[1 + static_cast<std::size_t>(ledge.random(4, 0) * (last - 1))].across;
    const double on_line = ledge.shift_at(0);
    for (Ledge::Knot& knot : ledge.knots) {
        knot.shift -= on_line;
    }
}

/// Keeps a lip downstream of the ledge above, and ends that one's slides before it.
void keep_apart(Ledge& ledge, Ledge& above) {
    for (Ledge::Knot& knot : ledge.knots) {
        knot.shift = ledge.sheer ? std::max(knot.shift, above.shift_at(knot.across) - 0.8 * above.pool) : 0;
    }
    for (Ledge::Knot& knot : above.knots) {
        knot.slide = std::clamp(ledge.shift_at(knot.across) + 0.85 * above.pool - knot.shift, 0.0, knot.slide);
    }
}

/// Metres from a station, up or down stream, over which the level stays within `waterfall_height` of `level`.
double leeway(const Centreline& river, std::size_t from, bool downstream, double level) {
    const auto& stations = river.river().stations;
    const auto& along = river.line().along();
    std::size_t last = from;
    for (std::size_t i = from; i < stations.size() && std::abs(stations[i].surface - level) < 0.9 * waterfall_height;
         downstream ? ++i : --i) {
        last = i;
        if (std::abs(along[i] - along[from]) > stations[from].width) {
            break;
        }
    }
    return std::abs(along[last] - along[from]);
}

/// However its small ledges wander, no part of a river is a waterfall's height off the level of its line.
void keep_level(Ledge& ledge, const Centreline& river) {
    const auto& stations = river.river().stations;
    const double back = 0.55 * leeway(river, ledge.stations.first, false, stations[ledge.stations.last].surface);
    const double ahead = 0.55 * leeway(river, ledge.stations.last, true, stations[ledge.stations.first].surface);
    for (Ledge::Knot& knot : ledge.knots) {
        knot.shift = std::clamp(knot.shift, -back, ahead);
        knot.slide = std::min(knot.slide, ahead - knot.shift);
    }
}

/// Towards the banks of a wide river, neighbouring lips sweep up or down stream together.
void sweep_to_banks(Ledge& ledge, const Centreline& river, std::uint64_t seed) {
    const Place place = river.line().place_at(ledge.lip);
    const Station lip = river.station(place);
    const double from_ends = std::min(ledge.lip, river.line().length() - ledge.foot);
    const double most = smoothstep(8, 20, lip.width) * std::min(share_of_width * lip.width, from_ends / 4);
    for (Ledge::Knot& knot : ledge.knots) {
        const Vec2 bank = lip.at + river.left(place) * std::copysign(lip.width / 2, knot.across);
        const double outward = std::max(0.0, std::abs(knot.across) - 0.55) / 0.45;
        knot.shift += ledge.sheer ? most * square(outward) * scaled_noise(stir(seed, 9), bank, lip.width) : 0;
    }
}

} // namespace

double speed_over(const Station& lip) {
    // Even a trickle is quickened by the brink.
    constexpr double slowest = 1;
    const double critical = power(gravity * std::max(lip.discharge, 1e-9) / lip.width, 1.0 / 3);
    return std::max({lip.velocity, critical, slowest});
}

double throw_of(const Station& lip, double drop) { return speed_over(lip) * std::sqrt(2 * drop / gravity); }

std::vector<Run> faces_of(std::span<const Station> stations, std::span<const double> along) {
    std::vector<Run> faces = runs_where(stations.size() - 1, [&](std::size_t i) {
        return stations[i].surface - stations[i + 1].surface > ledge_slope * (along[i + 1] - along[i]) &&
               std::max(stations[i].kind, stations[i + 1].kind) < Kind::underground;
    });
    for (Run& face : faces) {
        ++face.last;
    }
    std::erase_if(faces,
                  [&](Run face) { return stations[face.first].surface - stations[face.last].surface < least_drop; });
    return faces;
}

Ledge::Knot Ledge::knot_at(double across) const {
    const auto after = std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, across, {}, &Knot::across);
    const Knot before = *(after - 1);
    const double t = std::clamp((across - before.across) / (after->across - before.across), 0.0, 1.0);
    return {across, mix(before.shift, after->shift, t), mix(before.slide, after->slide, t)};
}

bool Ledge::pours_at(double across) const {
    return std::abs(across - tongue) <= blend * blend * (1.001 + std::abs(tongue));
}

double Ledge::random(int which, int number) const { return (random_at(key, which, number) + 1) / 2; }

Ledges::Ledges(const Centreline& river, std::uint64_t seed) {
    const auto& stations = river.river().stations;
    const auto& along = river.line().along();
    const std::vector<Run> faces = faces_of(stations, along);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const Station& lip = stations[faces[i].first];
        Ledge ledge{.stations = faces[i],
                    .lip = along[faces[i].first],
                    .foot = along[faces[i].last],
                    .drop = lip.surface - stations[faces[i].last].surface,
                    .speed = speed_over(lip),
                    .key = key_of(seed, river.line().points()[faces[i].first])};
        const double thrown = throw_of(lip, ledge.drop);
        ledge.blend = std::min(1.0, ledge.drop / waterfall_height);
        ledge.sheer = faces[i].last == faces[i].first + 1 && ledge.foot - ledge.lip <= thrown;
        ledge.pool = (i + 1 < faces.size() ? along[faces[i + 1].first] : along.back()) - ledge.foot;
        ledge.landing = std::clamp(ledge.lip + summable(thrown), ledge.foot, ledge.foot + summable(ledge.pool / 2));
        shape_lip(ledge, river, std::min(ledge.pool, i > 0 ? ledges_.back().pool : ledge.lip), seed);
        if (ledge.blend < 1) {
            keep_level(ledge, river);
        }
        sweep_to_banks(ledge, river, seed);
        if (i > 0) {
            keep_apart(ledge, ledges_.back());
        }
        for (const Ledge::Knot knot : ledge.knots) {
            reach_ = std::max(reach_, ledge.sheer ? ledge.foot - ledge.lip + std::abs(knot.shift) + knot.slide +
                                                        2 * row_clearance
                                                  : 0);
        }
        ledges_.push_back(std::move(ledge));
    }
}

std::span<const Ledge> Ledges::between(double from, double to) const {
    return {std::ranges::lower_bound(ledges_, from, {}, &Ledge::lip),
            std::ranges::upper_bound(ledges_, to, {}, &Ledge::lip)};
}

double Ledges::rise(const Polyline& line, Place place, double across, Ramp ramp) const {
    const double along = line.along(place);
    const double start = line.along()[place.segment];
    double sum = 0;
    for (const Ledge& ledge :
         between(along - reach_ - std::max(0.0, ramp.end), along + reach_ - std::min(0.0, ramp.start))) {
        if (ledge.sheer) {
            // Taken in this order, it has the same bits however far away the source is.
            const double past_lip = (start - ledge.lip) + place.t * (line.along()[place.segment + 1] - start);
            const double in_stations = std::clamp(past_lip / (ledge.foot - ledge.lip), 0.0, 1.0);
            sum += ledge.drop * (in_stations - smoothstep(ramp.start, ramp.end, past_lip - ledge.shift_at(across)));
        }
    }
    return sum;
}

std::vector<Ledges> ledges_of(std::span<const Centreline> rivers, std::uint64_t seed) {
    std::vector<Ledges> ledges(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) { ledges[i] = Ledges(rivers[i], seed); });
    return ledges;
}

} // namespace headwater
