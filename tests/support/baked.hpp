#pragma once

#include <string>
#include <vector>

#include "headwater/verify_water.hpp"
#include "support/terrain.hpp"

namespace headwater::test {

/// A valley along y = 128 that falls 1 % to the east, with sides of 5 %.
double valley_height(Vec2 point);
/// It, on 257 by 257 samples a metre apart, with `extra` added.
Heightmap valley(const std::function<double(Vec2)>& extra = nullptr);
/// An 8 m river along it, from a spring to the east edge.
Sketch valley_sketch();

Sketch sketch_of(std::vector<Vec2> points, double width);

/// Every stage, run in memory.
struct Baked {
    Baked(Heightmap ground, const std::vector<Sketch>& sketches, const SolveSettings& settings = {});

    std::vector<std::string> notices;
    Heightmap uncarved;
    World world;
    std::vector<Fingerprint> fingerprints;

    [[nodiscard]] const River& river(std::size_t i = 0) const { return world.solution.rivers.at(i); }
    [[nodiscard]] const std::vector<Station>& stations(std::size_t i = 0) const { return river(i).stations; }
    [[nodiscard]] const Station& station_near(Vec2 point, std::size_t i = 0) const;
    /// The unit vector to the left bank of the first river.
    [[nodiscard]] Vec2 left(std::size_t station) const;
    [[nodiscard]] double length_of(Kind kind) const;

    [[nodiscard]] Water water(const WaterSettings& settings = {}) const;
    /// One line for each fault of some water on this world.
    [[nodiscard]] std::string faults_in(const Water& water) const;

    /// Verifies the world as it is now. One line for each fault, so empty if it is sound.
    [[nodiscard]] std::string faults() const;
    [[nodiscard]] std::vector<Fault> faults_of(const std::string& check) const;
};

} // namespace headwater::test
