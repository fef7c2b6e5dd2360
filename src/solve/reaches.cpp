#include "solve/reaches.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/centreline.hpp"
#include "core/parallel.hpp"
#include "core/series.hpp"
#include "headwater/water.hpp"
#include "water/ledges.hpp"

namespace headwater {
namespace {

/// The thinnest ground that can be left as a roof.
constexpr double thinnest_roof = 0.3;

/// The shortest tunnel, and the shortest daylight between two, in metres.
double shortest_reach(double width) { return std::clamp(3 * width, 20.0, 45.0); }

class Tunnels {
  public:
    Tunnels(const Centreline& river, Covered ground, double threshold)
        : stations_(river.river().stations), along_(river.line().along()),
          thinnest_(stations_.size(), std::numeric_limits<double>::infinity()) {
        const std::vector<Place> places = river.every(ground.grid().cell() / 2);
        std::vector<double> covers(places.size());
        parallel_for(places.size(), [&](std::size_t i) {
            const Station station = river.station(places[i]);
            covers[i] = ground.at_local(station.at) - station.surface;
        });
        for (std::size_t probe = 0; probe < places.size(); ++probe) {
            const Place place = places[probe];
            const double cover = covers[probe];
            for (const std::size_t i : {place.segment, place.segment + 1}) {
                thinnest_[i] = std::min(thinnest_[i], std::isnan(cover) ? 0 : cover);
            }
        }
        for (std::size_t i = 0; i < stations_.size(); ++i) {
            thinnest_[i] = stations_[i].kind == Kind::lake ? 0 : thinnest_[i];
            under_.push_back(ground.at_local(stations_[i].at) - stations_[i].surface > threshold &&
                             thinnest_[i] > thinnest_roof);
        }
        const auto open_the_slight = [&] {
            for (const Run run : runs()) {
                const bool shallow =
                    std::ranges::none_of(stations_.subspan(run.first, run.last - run.first + 1), [&](const Station& s) {
                        return ground.at_local(s.at) - s.surface > threshold;
                    });
                if (shallow || is_short(run)) {
                    set(run, false);
                }
            }
        };
        close_gaps();
        open_the_slight();
        widen_gaps();
        open_the_slight();
    }

    [[nodiscard]] std::vector<Run> runs() const {
        return runs_where(under_.size(), [this](std::size_t i) { return under_[i]; });
    }

  private:
    /// Each end station stands for half the way to its neighbour.
    [[nodiscard]] double length(Run run) const {
        const double before = along_[run.first > 0 ? run.first - 1 : 0];
        const double after = along_[std::min(run.last + 1, along_.size() - 1)];
        return (after + along_[run.last] - along_[run.first] - before) / 2;
    }

    void set(Run run, bool under) {
        for (std::size_t i = run.first; i <= run.last; ++i) {
            under_[i] = under;
        }
    }

    [[nodiscard]] bool is_short(Run run) const { return length(run) < shortest_reach(stations_[run.first].width); }

    /// A short gap is roofed over if it has any cover.
    void close_gaps() {
        const std::vector<Run> tunnels = runs();
        for (std::size_t i = 1; i < tunnels.size(); ++i) {
            const Run gap{tunnels[i - 1].last + 1, tunnels[i].first - 1};
            if (is_short(gap) &&
                std::ranges::min(std::span(thinnest_).subspan(gap.first, gap.last - gap.first + 1)) > thinnest_roof) {
                set(gap, true);
            }
        }
    }

    /// Any other is cut back to a proper reach, where the roof is thinner. But a tunnel that would be left too short
    /// is spared if the other can afford it, since it would become a trench.
    void widen_gaps() {
        std::vector<Run> tunnels = runs();
        for (std::size_t i = 1; i < tunnels.size(); ++i) {
            Run& above = tunnels[i - 1];
            Run& below = tunnels[i];
            while (is_short({above.last + 1, below.first - 1}) && above.first < above.last &&
                   below.first < below.last) {
                const auto upper = std::pair(is_short({above.first, above.last - 1}), thinnest_[above.last]);
                const auto lower = std::pair(is_short({below.first + 1, below.last}), thinnest_[below.first]);
                under_[upper < lower ? above.last-- : below.first++] = false;
            }
        }
    }

    std::span<const Station> stations_;
    std::span<const double> along_;
    std::vector<double> thinnest_; ///< The least cover on the way to either neighbour.
    std::vector<bool> under_;
};

void mark(River& river, Run run, Kind kind) {
    for (std::size_t i = run.first; i <= run.last; ++i) {
        river.stations[i].kind = std::max(river.stations[i].kind, kind);
    }
}

} // namespace

void mark_steep(River& river) {
    const std::vector<double> along = distances_along(river);
    std::vector<double> levels;
    std::vector<double> widths;
    for (const Station& station : river.stations) {
        levels.push_back(station.surface);
        widths.push_back(station.width);
    }
    const auto drop = [&](Run run) { return levels[run.first] - levels[run.last]; };
    const auto metres = [&](Run run) { return along[run.last] - along[run.first]; };
    const auto slopes = downward_slopes(levels, along, scaled(widths, 2));
    const auto runs_down = [&](Run step) { return drop(step) >= rapids_slope / 4 * metres(step); };
    const auto steep = [&](std::size_t i) {
        return slopes[i] > rapids_slope && runs_down({i > 0 ? i - 1 : 0, i}) &&
               runs_down({i, std::min(i + 1, levels.size() - 1)});
    };
    for (const Run run : runs_where(levels.size(), steep)) {
        if (metres(run) > widths[run.first]) {
            mark(river, run, Kind::rapids);
        }
    }
    const auto plunges = [&](std::size_t i) { return drop({i, i + 1}) > ledge_slope * metres({i, i + 1}); };
    for (const Run run : runs_where(levels.size() - 1, plunges)) {
        const Run fall{run.first, run.last + 1};
        const auto whole = std::span(river.stations).subspan(fall.first, fall.last - fall.first + 1);
        if (drop(fall) >= waterfall_height &&
            std::ranges::all_of(whole, [](const Station& s) { return s.kind < Kind::fall; })) {
            mark(river, fall, Kind::fall);
        }
    }
}

void mark_reaches(River& river, Covered ground, std::optional<double> tunnel_cover) {
    const Centreline line(river, {});
    for (Station& station : river.stations) {
        if (std::isnan(ground.at_local(station.at)) && station.kind != Kind::lake) {
            station.kind = Kind::overrun;
        }
    }
    if (tunnel_cover) {
        for (const Run run : Tunnels(line, ground, *tunnel_cover).runs()) {
            mark(river, run, Kind::underground);
        }
    }
    mark_steep(river);
}

} // namespace headwater
