#include "solve/lips.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "core/series.hpp"
#include "water/ledges.hpp"

namespace headwater {
namespace {

/// Down anything steeper the water is in the air already, so no new ledge starts there.
constexpr double cliff_slope = 1.5;
/// The longest pools are this many times as long as the shortest.
constexpr double irregularity = 5.5;
/// Lips are laid out between stations about this many apart, which a hash picks, so that an edit moves none far away.
constexpr std::size_t anchor_radius = 4;

/// Real steps lie 0.43 to 2.4 widths apart, and the closer the steeper the reach.
double ledges_per_metre(double slope, double width, const SolveSettings& settings) {
    if (slope > ledge_slope) {
        return slope > cliff_slope ? 0 : 1 / std::max(1.2 * width, 8.0);
    }
    if (settings.ledge_height) {
        constexpr double shortest_pool = 1;
        return std::min(slope / *settings.ledge_height, 1 / shortest_pool);
    }
    // Down a wide river such pools would make every ledge a waterfall, so there they are shorter.
    const double shortest = std::max(std::clamp(0.43 * width, 1.0, 2.0), 0.1 * width);
    const double height = std::clamp(0.07 * width, 0.25, 0.7);
    return std::min(std::max(slope / height, 1 / (2.4 * width)), 1 / shortest);
}

/// The stations of a reach that must be lips: its ends, the brink of each plunge and the tail of the pool under it.
/// Others are added by chance, clear of these.
std::vector<std::size_t> anchors_of(const Centreline& river, Run reach, std::span<const double> count,
                                    const std::vector<bool>& plunging, std::uint64_t seed) {
    const auto key = [&](std::size_t i) { return key_of(seed, river.line().points()[reach.first + i]); };
    const std::size_t last = count.size() - 1;
    std::vector<std::size_t> fixed{0};
    for (std::size_t i = 1; i <= last; ++i) {
        if (i == last || plunging[i] != plunging[i - 1]) {
            fixed.push_back(i);
        }
    }
    std::vector<std::size_t> anchors{0};
    for (std::size_t span = 1; span < fixed.size(); ++span) {
        for (std::size_t i = fixed[span - 1] + anchor_radius; i + anchor_radius < fixed[span] && !plunging[i]; ++i) {
            bool greatest = count[i] - count[anchors.back()] > 1 && count[fixed[span]] - count[i] > 1;
            for (std::size_t other = i - anchor_radius; greatest && other <= i + anchor_radius; ++other) {
                greatest = key(other) <= key(i);
            }
            if (greatest) {
                anchors.push_back(i);
            }
        }
        anchors.push_back(fixed[span]);
    }
    return anchors;
}

/// The segments of a reach that are steep enough to be a waterfall, and after each run of them those that its pool
/// needs.
std::vector<bool> plunges_of(std::span<const Station> stations, std::span<const double> along) {
    std::vector<bool> plunging(stations.size());
    for (const Run face : faces_of(stations, along)) {
        const Station& lip = stations[face.first];
        const double tail =
            along[face.first] + throw_of(lip, lip.surface - stations[face.last].surface) + lip.width / 2;
        for (std::size_t i = face.first; i < stations.size() && (i < face.last || along[i] < tail); ++i) {
            plunging[i] = true;
        }
    }
    return plunging;
}

} // namespace

std::vector<double> lips_along(const Centreline& river, Run reach, const SolveSettings& settings) {
    const auto stations = std::span(river.river().stations).subspan(reach.first, reach.last - reach.first + 1);
    const auto along = std::span(river.line().along()).subspan(reach.first, stations.size());
    const std::vector<bool> plunging = plunges_of(stations, along);
    std::vector<double> count(stations.size()); // Of usual ledges, down to each station.
    for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
        const double metres = along[i + 1] - along[i];
        const double slope = (stations[i].surface - stations[i + 1].surface) / metres;
        const bool in_pool = plunging[i] && slope <= ledge_slope;
        count[i + 1] =
            count[i] + metres * std::max(in_pool ? 0 : ledges_per_metre(slope, stations[i].width, settings), 1e-6);
    }
    const std::vector<std::size_t> anchors = anchors_of(river, reach, count, plunging, settings.seed);
    std::vector<double> lips;
    for (std::size_t span = 0; span + 1 < anchors.size(); ++span) {
        const double from = count[anchors[span]];
        const double to = count[anchors[span + 1]];
        const std::uint64_t key = key_of(settings.seed, stations[anchors[span]].at);
        std::vector<double> ends(static_cast<std::size_t>(std::max(1L, std::lround(to - from))));
        for (std::size_t i = 0; i < ends.size(); ++i) {
            ends[i] =
                (i > 0 ? ends[i - 1] : 0) + power(irregularity, random_at(key, 0, static_cast<std::int64_t>(i)) / 2);
        }
        lips.push_back(along[anchors[span]]);
        for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
            lips.push_back(interpolate(along, count, mix(from, to, ends[i] / ends.back())));
        }
    }
    lips.push_back(along.back());
    return lips;
}

} // namespace headwater
