#include "water/scene.hpp"

#include <algorithm>
#include <tuple>

#include "core/along.hpp"

namespace headwater {
namespace {

double widest_of(std::span<const Centreline> rivers) {
    double widest = 0;
    for (const Centreline& river : rivers) {
        widest = std::max(widest, river.widest());
    }
    return widest;
}

/// Whether a river ends in another, or branches from it.
bool defers_to(const River& river, const River& other) {
    return (river.mouth.into == Mouth::Into::river ? river.mouth.name : river.parent) == other.name &&
           !other.name.empty();
}

bool is_trunk(const River& river) { return river.mouth.into != Mouth::Into::river && river.parent.empty(); }

} // namespace

Scene::Scene(const Heightmap& carved, const Solution& solved, WaterSettings chosen)
    : ground(&carved), solution(&solved), settings(chosen), cell(carved.grid().cell()), rivers(centrelines_of(solved)),
      widest(widest_of(rivers)), ledges(ledges_of(rivers, solved.seed)),
      channels(rivers, widest / 2 + 2 * bank_reach(cell)), still(carved, solved, rivers, chosen.sea) {}

bool Scene::outranks(std::size_t river, std::size_t other) const {
    // It reads only these two, since a window may know no other.
    const River& a = rivers[river].river();
    const River& b = rivers[other].river();
    return std::tuple(defers_to(a, b), !is_trunk(a), river) < std::tuple(defers_to(b, a), !is_trunk(b), other);
}

bool Scene::left_to_engine(double level) const {
    return !settings.sea && solution->sea_level && std::abs(level - *solution->sea_level) < 1e-3;
}

Frame::Frame(const Centreline& river, double along) : station(river.station(river.line().place_at(along))) {
    const Polyline& line = river.line();
    const double reach = summable(station.width / 2);
    heading = unit(line.point(line.place_at(along + reach)) - line.point(line.place_at(along - reach)));
}

} // namespace headwater
