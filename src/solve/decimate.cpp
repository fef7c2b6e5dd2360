#include <algorithm>
#include <cmath>

#include "core/polyline.hpp"
#include "headwater/solve.hpp"

namespace headwater {
namespace {

/// A little inside the promise, so that no reader's rounding finds a station outside it.
constexpr double tolerance = 0.999 * spline_tolerance;
/// A longer chord can fit where a shorter did not, but not after this many failures in a row.
constexpr std::size_t patience = 24;
/// Keeps the time linear on a dead straight river.
constexpr std::size_t longest_chord = 2000;

bool chord_fits(std::span<const Station> stations, std::size_t from, std::size_t to) {
    const Station& a = stations[from];
    const Station& b = stations[to];
    const auto fits = [&](const Station& station) {
        const double t = nearest_share({}, b.at - a.at, station.at - a.at);
        return distance((b.at - a.at) * t, station.at - a.at) <= tolerance &&
               std::abs(mix(a.surface, b.surface, t) - station.surface) <= tolerance;
    };
    return fits(stations[(from + to) / 2]) && std::ranges::all_of(stations.subspan(from, to - from), fits);
}

} // namespace

// The shortest path through the graph of all chords that fit (Imai and Iri), searched breadth first.
std::vector<SplinePoint> decimate(std::span<const Station> stations) {
    const std::size_t count = stations.size();
    std::vector<std::size_t> previous(count, count);
    std::vector<std::size_t> frontier{0};
    while (count > 1 && previous.back() == count) {
        std::vector<std::size_t> reached;
        for (const std::size_t from : frontier) {
            std::size_t failures = 0;
            for (std::size_t to = from + 1; to < std::min(count, from + longest_chord) && failures < patience; ++to) {
                if (previous[to] != count) {
                    continue;
                }
                if (chord_fits(stations, from, to)) {
                    previous[to] = from;
                    reached.push_back(to);
                    failures = 0;
                } else {
                    ++failures;
                }
            }
        }
        std::ranges::sort(reached, std::greater{});
        frontier = reached;
    }
    std::vector<SplinePoint> spline;
    for (std::size_t i = count - 1; i < count; i = previous[i]) {
        spline.push_back({stations[i].at, stations[i].surface});
    }
    std::ranges::reverse(spline);
    return spline;
}

} // namespace headwater
