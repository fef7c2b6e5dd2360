#include "support/baked.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "headwater/carve.hpp"
#include "headwater/solve.hpp"

namespace headwater::test {
namespace {

std::string lines_of(const std::vector<Check>& checks) {
    std::string lines;
    for (const Check& check : checks) {
        for (const Fault& fault : check.faults) {
            lines += check.name + ": " + describe(fault) + "\n";
        }
    }
    return lines;
}

} // namespace

double valley_height(Vec2 point) { return 50 - 0.01 * point.x + 0.05 * std::abs(point.y - 128); }

Heightmap valley(const std::function<double(Vec2)>& extra) {
    return terrain_of(Grid::plain(257, 257, 1),
                      [&](Vec2 point) { return valley_height(point) + (extra ? extra(point) : 0); });
}

Sketch valley_sketch() { return sketch_of({{10, 128}, {256, 128}}, 8); }

Sketch sketch_of(std::vector<Vec2> points, double width) {
    return {.name = "brook", .points = std::move(points), .width = {width, width}};
}

Baked::Baked(Heightmap ground, const std::vector<Sketch>& sketches, const SolveSettings& settings)
    : uncarved(std::move(ground)),
      world{uncarved.copy(), SparseHeights(),
            solve(uncarved, sketches, settings, {.on_notice = [this](const auto& text) { notices.push_back(text); }})},
      fingerprints(fingerprints_of(uncarved, world.solution)) {
    world.before = carve(uncarved, world.solution);
    exchange(world.ground, world.before);
}

const Station& Baked::station_near(Vec2 point, std::size_t i) const {
    return *std::ranges::min_element(stations(i), {}, [&](const Station& s) { return distance(s.at, point); });
}

Vec2 Baked::left(std::size_t station) const {
    return left_of(unit(stations().at(station + 1).at - stations().at(station - 1).at));
}

double Baked::length_of(Kind kind) const {
    return measure(world).rivers.at(0).length_by_kind.at(static_cast<std::size_t>(kind));
}

Water Baked::water(const WaterSettings& settings) const { return build_water(world.ground, world.solution, settings); }

std::string Baked::faults_in(const Water& water) const {
    return lines_of(verify_water(world, {&water.surface, 1}, water.patches));
}

std::string Baked::faults() const { return lines_of(verify(world, fingerprints)); }

std::vector<Fault> Baked::faults_of(const std::string& check) const {
    for (const Check& found : verify(world, fingerprints)) {
        if (found.name == check) {
            return found.faults;
        }
    }
    throw std::invalid_argument("no check is named " + check);
}

} // namespace headwater::test
