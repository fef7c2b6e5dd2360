#include "water/tunnels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace headwater {
namespace {

// In metres. The highest deck fits under the ground that starts a tunnel by default.
constexpr double widest_arch = 6;
constexpr double lowest_rise = 0.8;
constexpr double highest_rise = 1.65;
constexpr double crown_thickness = 0.55;
constexpr double lowest_deck = 0.45;
constexpr double least_soil = 0.1;

} // namespace

std::vector<double> metres_from_tunnels(std::span<const Station> stations, std::span<const double> along) {
    std::vector<double> metres(stations.size(), std::numeric_limits<double>::infinity());
    const auto pass_on = [&](std::size_t from, std::size_t to) {
        const bool roofed = stations[from].kind == Kind::underground || stations[to].kind == Kind::underground;
        metres[to] = roofed ? 0 : std::min(metres[to], metres[from] + std::abs(along[to] - along[from]));
    };
    for (std::size_t i = 1; i < stations.size(); ++i) {
        pass_on(i - 1, i);
    }
    for (std::size_t i = stations.size() - 1; i > 0; --i) {
        pass_on(i, i - 1);
    }
    return metres;
}

double cover_inside(const Centreline& river, Run tunnel, bool inlet, const Heightmap& ground) {
    const auto& along = river.line().along();
    const double mouth = along[inlet ? tunnel.first : tunnel.last];
    const auto& stations = river.river().stations;
    // The arches are measured from the water at their face.
    const double face = inlet && tunnel.first > 0 ? stations[tunnel.first - 1].surface : stations[tunnel.last].surface;
    double cover = 0;
    for (std::size_t i = tunnel.first; i <= tunnel.last; ++i) {
        if (std::abs(along[i] - mouth) <= std::max(20.0, 3 * ground.grid().cell())) {
            cover = std::fmax(cover, ground.at_local(river.line().points()[i]) - std::max(face, stations[i].surface));
        }
    }
    return cover;
}

Arches::Arches(double width, double cover)
    : count(std::max(1, static_cast<int>(std::ceil(width / widest_arch)))), span((width - pier * (count - 1)) / count),
      soffit(springing + std::clamp(0.45 * span, lowest_rise, highest_rise)), deck(soffit + crown_thickness) {
    const double flattening = std::min(1.0, std::max(cover - least_soil, lowest_deck) / deck);
    springing *= flattening;
    soffit *= flattening;
    deck *= flattening;
}

} // namespace headwater
