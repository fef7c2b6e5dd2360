#include "network/details.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "solve/channel.hpp"
#include "solve/steps.hpp"
#include "water/channels.hpp"
#include "water/tunnels.hpp"

namespace headwater {
namespace {

/// A tunnel is this share of the open river's width, which it takes this many widths to narrow to.
constexpr double tunnel_share = 0.6;
constexpr double funnel_widths = 3;

/// Metres along the river from each station to the nearest pin that sets `figure`.
std::vector<double> from_pins(const Centreline& river, std::span<const Pin> pins, std::optional<double> Pin::* figure,
                              Vec2 origin) {
    const auto& along = river.line().along();
    std::vector<double> metres(along.size(), std::numeric_limits<double>::infinity());
    for (const Pin& pin : pins) {
        const double place = river.line().along(river.line().nearest(pin.at - origin).place);
        for (std::size_t i = 0; pin.*figure && i < along.size(); ++i) {
            metres[i] = std::min(metres[i], std::abs(along[i] - place));
        }
    }
    return metres;
}

/// Metres that each station may widen before no bank is left between it and another river.
std::vector<double> elbow_room(const Channels& channels, std::size_t river, double bank) {
    std::vector<double> rooms;
    for (const Station& station : channels.rivers()[river].river().stations) {
        double room = station.width / 2;
        for (const InChannel& other : channels.near(station.at, station.width + bank)) {
            room = other.river == river ? room : std::min(room, other.beyond - station.width / 2 - bank);
        }
        rooms.push_back(room);
    }
    return rooms;
}

void narrow_into_tunnels(River& river, std::span<const double> from_width_pin, double floor_width) {
    const std::vector<double> from_tunnel = metres_from_tunnels(river.stations, distances_along(river));
    for (std::size_t i = 0; i < river.stations.size(); ++i) {
        Station& station = river.stations[i];
        const double funnel = funnel_widths * station.width;
        const double share =
            smoothstep(funnel, 0, from_tunnel[i]) * smoothstep(station.width, funnel, from_width_pin[i]);
        if (share > 0) {
            resize(station, std::max(floor_width, station.width * mix(1, tunnel_share, share)), station.depth);
        }
    }
}

} // namespace

void add_details(std::span<River> rivers, std::span<const Sketch> sketches, const Land& land) {
    std::vector<Centreline> lines;
    double widest = 0;
    for (const River& river : rivers) {
        widest = std::max(widest, lines.emplace_back(river, Vec2{}).widest());
    }
    const double bank = bank_reach(land.grid().cell());
    const Channels channels(lines, widest + bank);
    std::vector<std::vector<double>> rooms(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) { rooms[i] = elbow_room(channels, i, bank); });
    parallel_for(rivers.size(), [&](std::size_t i) {
        const auto pins = i < sketches.size() ? std::span(sketches[i].pins) : std::span<const Pin>();
        const std::vector<double> from_level = from_pins(lines[i], pins, &Pin::level, land.grid().origin());
        const std::vector<double> from_width = from_pins(lines[i], pins, &Pin::width, land.grid().origin());
        for (std::size_t k = 0; k < rooms[i].size(); ++k) {
            const double held = std::max(rivers[i].stations[k].width, land.settings.station_spacing);
            const Station& station = rivers[i].stations[k];
            const double beside_kept = land.kept.gap(station.at, 2 * station.width + bank) - station.width / 2 - bank;
            rooms[i][k] =
                std::min({rooms[i][k], beside_kept, from_level[k] - held, std::max(0.0, from_width[k] - held)});
        }
        narrow_into_tunnels(rivers[i], from_width, land.floor_width());
        if (land.settings.ledges) {
            cut_steps(rivers[i], rooms[i], land.settings);
        }
    });
}

} // namespace headwater
