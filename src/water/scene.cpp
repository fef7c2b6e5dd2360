#include "water/scene.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace headwater {
namespace {

double widest_of(std::span<const Centreline> rivers) {
    double widest = 0;
    for (const Centreline& river : rivers) {
        widest = std::max(widest, river.widest());
    }
    return widest;
}

std::vector<std::size_t> generations_of(std::span<const River> rivers) {
    std::map<std::string_view, const River*> named;
    for (const River& river : rivers) {
        named.emplace(river.name, &river);
    }
    const auto senior = [&](const River* river) {
        const auto found = named.find(river->mouth.into == Mouth::Into::river ? river->mouth.name : river->parent);
        return found == named.end() ? nullptr : found->second;
    };
    std::vector<std::size_t> generations(rivers.size());
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        // An edited file may lead round in a circle.
        for (const River* next = senior(&rivers[i]); next != nullptr && generations[i] < rivers.size();
             next = senior(next)) {
            ++generations[i];
        }
    }
    return generations;
}

} // namespace

Scene::Scene(const Heightmap& carved, const Solution& solved, WaterSettings chosen)
    : ground(&carved), solution(&solved), settings(chosen), cell(carved.grid().cell()), rivers(centrelines_of(solved)),
      ledges(ledges_of(rivers, solved.seed)), channels(rivers, widest_of(rivers) / 2 + 2 * bank_reach(cell)),
      still(carved, solved, rivers, chosen.sea), generations_(generations_of(solved.rivers)) {}

bool Scene::outranks(std::size_t river, std::size_t other) const {
    return std::pair(generations_[river], river) < std::pair(generations_[other], other);
}

bool Scene::left_to_engine(double level) const {
    return !settings.sea && solution->sea_level && std::abs(level - *solution->sea_level) < 1e-3;
}

Frame::Frame(const Centreline& river, double along) : station(river.station(river.line().place_at(along))) {
    const Polyline& line = river.line();
    const double reach = station.width / 2;
    heading = unit(line.point(line.place_at(along + reach)) - line.point(line.place_at(along - reach)));
}

} // namespace headwater
