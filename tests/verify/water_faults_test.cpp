#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "headwater/verify_water.hpp"
#include "support/terrain.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

constexpr Vec2 origin{5000, 9000};

double level_at(double x) { return 20 - x / 128; }

River river_between(const std::string& name, Vec2 from, Vec2 to) {
    River river{.name = name};
    const int steps = static_cast<int>(distance(from, to) / 4);
    for (int i = 0; i <= steps; ++i) {
        const Vec2 at = mix(from, to, static_cast<double>(i) / steps);
        river.stations.push_back({.at = at + origin, .surface = level_at(at.x), .width = 8, .depth = 1});
    }
    return river;
}

/// Squares of 2 m over a local box, at the level of the water.
Mesh sheet_over(const Box& box) {
    Mesh mesh;
    const auto columns = static_cast<std::uint32_t>((box.high.x - box.low.x) / 2) + 1;
    const auto rows = static_cast<std::uint32_t>((box.high.y - box.low.y) / 2) + 1;
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            const Vec2 at = box.low + Vec2{2.0 * column, 2.0 * row};
            mesh.vertices.push_back({lifted(at, level_at(at.x))});
            if (const std::uint32_t i = row * columns + column; row > 0 && column > 0) {
                mesh.triangles.push_back({i - columns - 1, i - columns, i});
                mesh.triangles.push_back({i - columns - 1, i, i - 1});
            }
        }
    }
    return mesh;
}

/// A trough 8 m wide along y = 32, across a map whose local and map points differ, with its water in two chunks.
class WaterFault : public testing::Test {
  public:
    static World trough() {
        Grid grid = Grid::plain(129, 97, 1);
        grid.west += origin.x;
        grid.north += origin.y;
        return {terrain_of(grid, [](Vec2 p) { return level_at(p.x) + std::min(1.0, std::abs(p.y - 32) / 4 - 1); }),
                SparseHeights(),
                {.origin = origin, .rivers = {river_between("brook", {0, 32}, {128, 32})}}};
    }

    [[nodiscard]] std::vector<Fault> faults_of(const std::string& name) const {
        const auto checks = verify_water(world, chunks, patches);
        return std::ranges::find(checks, name, &Check::name)->faults;
    }
    [[nodiscard]] std::string faults() const {
        std::string lines;
        for (const Check& check : verify_water(world, chunks, patches)) {
            for (const Fault& fault : check.faults) {
                lines += check.name + ": " + describe(fault) + "\n";
            }
        }
        return lines;
    }
    /// The check's one fault, which must be within 4 m of a local point.
    [[nodiscard]] Fault only_fault(const std::string& check, Vec2 near) const {
        const auto found = faults_of(check);
        EXPECT_EQ(found.size(), 1U) << faults();
        EXPECT_LT(distance(found.at(0).at, near + origin), 4) << faults();
        return found.at(0);
    }

    void move(const Box& box, Vec3 by, std::size_t chunk = 0) {
        for (Vertex& vertex : chunks.at(chunk).vertices) {
            vertex.at = box.contains(vertex.at.plan()) ? vertex.at + by : vertex.at;
        }
    }
    /// The lower right half of the square whose north-east corner is at (x, 32).
    Triangle& triangle_at(int x) { return chunks[0].triangles.at(2 * (2 * 32 + x / 2 - 1)); }
    void sink(const Box& box, double to) {
        for_each_sample(world.ground.grid().samples_in(box),
                        [&](int column, int row) { world.ground(column, row) = static_cast<float>(to); });
    }
    std::vector<Station>& stations() { return world.solution.rivers[0].stations; }
    void add_patch(Vec2 at, double radius) { patches.push_back({.at = lifted(at + origin, 20), .radius = radius}); }
    void add_lake() {
        sink({{20, 60}, {60, 90}}, 15);
        world.solution.lakes.push_back(
            {"tarn", 18, {origin + Vec2{19, 59}, origin + Vec2{61, 59}, origin + Vec2{61, 91}, origin + Vec2{19, 91}}});
        chunks.push_back({{{{18, 58, 18}}, {{62, 58, 18}}, {{62, 92, 18}}, {{18, 92, 18}}}, {{0, 1, 2}, {0, 2, 3}}});
    }

    World world = trough();
    std::vector<Mesh> chunks{sheet_over({{0, 26}, {64, 38}}), sheet_over({{64, 26}, {128, 38}})};
    std::vector<Patch> patches;
};

TEST_F(WaterFault, SoundWaterPassesSixChecksThatEachLookAtSomething) {
    add_lake();
    add_patch({50, 33}, 3);
    add_patch({40, 75}, 10);
    EXPECT_EQ(faults(), "");
    const auto checks = verify_water(world, chunks, patches);
    ASSERT_EQ(checks.size(), 6U);
    EXPECT_EQ(checks[0].looked_at, 2U * (64 + 6) + 4);
    EXPECT_EQ(checks[1].looked_at, 64U * 7 + 65 * 6 + 64 * 6 + 5);
    EXPECT_EQ(checks[2].looked_at, 64U * 6 * 2 + 2);
    EXPECT_EQ(checks[3].looked_at, 64U * 6 * 2 + 2);
    EXPECT_EQ(checks[4].looked_at, 257U * 3 + 41 * 31);
    EXPECT_EQ(checks[5].looked_at, 2U);
}

TEST_F(WaterFault, ChunksThatMissByHalfAMillimetre) {
    move({{64, 0}, {64, 99}}, {0, 0, 0.0005});
    const Fault fault = faults_of("cracks").at(0);
    EXPECT_EQ(faults(), "cracks: " + describe(fault) + "\n");
    EXPECT_EQ(fault.river, "brook");
    EXPECT_NEAR(fault.distance, 64, 0.01);
    EXPECT_NEAR(fault.size, 0.0005, 1e-9);
}

TEST_F(WaterFault, ChunksThatMissByMoreAreACrack) {
    move({{64, 0}, {64, 99}}, {-0.002, 0, 0});
    EXPECT_NEAR(only_fault("cracks", {64, 32}).size, 1, 0.01);
}

TEST_F(WaterFault, AVertexOnAnothersEdgeIsACrack) {
    const auto [a, b, c] = triangle_at(50);
    const auto middle = static_cast<std::uint32_t>(chunks[0].vertices.size());
    chunks[0].vertices.push_back({(chunks[0].vertices[b].at + chunks[0].vertices[c].at) * 0.5});
    triangle_at(50) = {a, b, middle};
    chunks[0].triangles.push_back({a, middle, c});
    EXPECT_EQ(faults(), "cracks: " + describe(only_fault("cracks", {50, 31})) + "\n");
}

TEST_F(WaterFault, AnEdgeUnderAMillimetreLongIsNoCrack) {
    move(Box::around({48, 32}, 0.5), {1.9995, 0, level_at(50) - level_at(48)});
    EXPECT_EQ(faults(), "");
}

TEST_F(WaterFault, TwoHolesAreTwoFaults) {
    triangle_at(50) = chunks[0].triangles.back();
    chunks[0].triangles.pop_back();
    EXPECT_NEAR(only_fault("seams", {50, 32}).size, 1, 0.01);
    triangle_at(10) = chunks[0].triangles.back();
    chunks[0].triangles.pop_back();
    EXPECT_EQ(faults_of("seams").size(), 2U);
}

TEST_F(WaterFault, ARimThatShowsOnlyBetweenItsVertices) {
    sink({{41, 38}, {41, 38}}, level_at(41) - 0.3);
    EXPECT_NEAR(only_fault("seams", {41, 38}).size, 0.3, 1e-3);
}

TEST_F(WaterFault, ARimThatShowsOnlyInsideOneCell) {
    sink({{40, 70}, {45, 75}}, 30);
    sink({{41, 70}, {41, 70}}, 26);
    sink({{40, 71}, {40, 71}}, 26);
    chunks.push_back({{{{40, 70, 28.5}}, {{44, 74, 28.5}}, {{42, 74, 27}}}, {{0, 1, 2}}});
    EXPECT_THAT(faults_of("seams"), testing::Contains(testing::Field(&Fault::size, testing::DoubleNear(0.5, 1e-6))));
}

TEST_F(WaterFault, ARimMayShowAtSeaAndBesideNoData) {
    sink({{41, 38}, {41, 38}}, 10);
    world.solution.sea_level = 19.7;
    EXPECT_EQ(faults(), "");
    world.solution.sea_level = 19.5;
    EXPECT_EQ(faults_of("seams").size(), 1U);
    sink({{30, 39}, {50, 39}}, no_data);
    EXPECT_EQ(faults(), "");
}

TEST_F(WaterFault, TheSeaIsMeshedWholeOrNotAtAll) {
    sink({{101, 0}, {128, 96}}, 10);
    const double sea = level_at(100);
    world.solution.sea_level = sea;
    stations().resize(26);
    chunks = {sheet_over({{0, 26}, {104, 38}})};
    EXPECT_EQ(faults(), "") << "the river ends just under the sea";

    const auto add_sea = [&](const Box& box) {
        for (Vertex& vertex : chunks.emplace_back(sheet_over(box)).vertices) {
            vertex.at.z = sea;
        }
    };
    chunks = {sheet_over({{0, 26}, {100, 38}})};
    add_sea({{100, 0}, {128, 70}});
    EXPECT_THAT(faults(), HasSubstr("deep has no surface"));
    add_sea({{100, 70}, {128, 96}});
    EXPECT_EQ(faults(), "");
    move({{0, 70}, {128, 70}}, {0, 0.01, 0}, 2);
    EXPECT_EQ(faults_of("cracks").size(), 1U);
}

TEST_F(WaterFault, AnEditedGroundIsMeasuredWithItsRounding) {
    EditedGround edited{world.ground.copy()};
    edited.heights(41, 96 - 38) = static_cast<float>(level_at(41) - 0.3);
    EXPECT_EQ(verify_water(world, chunks, patches, &edited)[0].faults.size(), 1U);
    edited.step = 0.5;
    EXPECT_EQ(verify_water(world, chunks, patches, &edited)[0].faults.size(), 0U);
}

TEST_F(WaterFault, ATriangleTwiceOver) {
    chunks[0].triangles.push_back(triangle_at(50));
    const Fault fault = only_fault("cracks", {50, 32});
    EXPECT_THAT(fault.what, HasSubstr("three or more"));
    EXPECT_NEAR(fault.size, 4 + std::sqrt(8), 0.01);
    EXPECT_NEAR(only_fault("layers", {50, 32}).size, 2, 0.01);
}

TEST_F(WaterFault, ATriangleThatFacesDown) {
    std::swap(triangle_at(50)[0], triangle_at(50)[1]);
    EXPECT_THAT(faults(), HasSubstr("2 m² of the surface faces down"));
    EXPECT_THAT(faults(), HasSubstr("face opposite ways share 6.83 m"));
    EXPECT_LT(distance(faults_of("folds").at(0).at, origin + Vec2{49, 31}), 1);
}

TEST_F(WaterFault, ATriangleWithNoArea) {
    chunks.push_back({{{{10, 70, 0}}, {{11, 70, 0}}, {{13, 70, 0}}}, {{0, 1, 2}}});
    EXPECT_EQ(only_fault("folds", {11, 70}).size, 3);
}

TEST_F(WaterFault, ASecondLayerCountsOnlyWhereItShows) {
    chunks.push_back(sheet_over({{21, 30}, {27, 34}}));
    move({{0, 0}, {99, 99}}, {0, 0.25, 0.05}, 2);
    const Fault fault = only_fault("layers", {24, 32});
    EXPECT_NEAR(fault.size, 24, 5);
    EXPECT_EQ(fault.unit, "m²");
    move({{0, 0}, {99, 99}}, {0, 0, -2}, 2);
    EXPECT_EQ(faults(), "");
}

TEST_F(WaterFault, ASliverOverALake) {
    add_lake();
    chunks.push_back({{{{18, 60, 18.05}}, {{62, 88, 18.05}}, {{62, 88.01, 18.05}}}, {{0, 1, 2}}});
    EXPECT_THAT(only_fault("layers", {47, 79}).what, HasSubstr("more than one layer"));
}

TEST_F(WaterFault, ASurfaceOffItsLevel) {
    move({{30, 0}, {32, 99}}, {0, 0, -0.25});
    EXPECT_NEAR(only_fault("cover", {31, 32}).size, 0.25, 1e-6);
    EXPECT_EQ(faults_of("cracks").size(), 0U);
}

TEST_F(WaterFault, ALakeThatIsLowOrMissing) {
    add_lake();
    move({{0, 0}, {99, 99}}, {0, 0, -0.5}, 2);
    EXPECT_THAT(faults_of("cover"), testing::ElementsAre(testing::Field(&Fault::size, 0.5)));
    chunks.pop_back();
    EXPECT_THAT(faults(), HasSubstr("water 3.00 m deep has no surface, over 50 m"));
}

TEST_F(WaterFault, ALakesShallowsNeedNoSurface) {
    add_lake();
    chunks.pop_back();
    sink({{20, 60}, {60, 90}}, 17.9);
    EXPECT_EQ(faults(), "");
    sink({{20, 60}, {60, 90}}, 17.8);
    EXPECT_EQ(faults_of("cover").size(), 1U);
}

TEST_F(WaterFault, ALipMayBeSkewedInRapidsButNotMovedOnTheLine) {
    for (Station& station : stations()) {
        station.surface -= station.at.x > origin.x + 40 ? 0.5 : 0;
        station.kind = Kind::rapids;
    }
    stations()[11].at.x = origin.x + 42;
    stations()[11].surface = level_at(42) - 0.5;
    move({{42, 0}, {128, 99}}, {0, 0, -0.5}, 0);
    move({{42, 0}, {128, 99}}, {0, 0, -0.5}, 1);
    move({{42, 34}, {46, 99}}, {0, 0, 0.5});
    EXPECT_EQ(faults_of("cover").size(), 0U) << faults();
    move({{42, 32}, {46, 32}}, {0, 0, 0.5});
    EXPECT_NEAR(only_fault("cover", {44, 32}).size, 0.5, 1e-6);
}

TEST_F(WaterFault, ATributaryOnASheetOfItsOwn) {
    world.solution.rivers.push_back(river_between("beck", {40, 96}, {40, 32}));
    world.solution.rivers[1].mouth = {Mouth::Into::river, "brook"};
    EXPECT_THAT(only_fault("seams", {40, 32}).what, HasSubstr("missing where it joins 'brook'"));
    chunks.push_back(sheet_over({{34, 38}, {46, 96}}));
    EXPECT_EQ(faults(), "");
    move({{0, 38}, {99, 38}}, {0, 0, -0.01}, 2);
    const Fault fault = only_fault("seams", {40, 32});
    EXPECT_EQ(fault.river, "beck");
    EXPECT_THAT(fault.what, HasSubstr("in two sheets"));
}

TEST_F(WaterFault, ARiverThatDoesNotReachItsLake) {
    add_lake();
    world.solution.rivers.push_back(river_between("beck", {40, 32}, {40, 60}));
    world.solution.rivers[1].mouth = {Mouth::Into::lake, "tarn"};
    chunks.push_back(sheet_over({{34, 38}, {46, 56}}));
    EXPECT_THAT(faults(), HasSubstr("two sheets where it meets the lake 'tarn'"));
}

TEST_F(WaterFault, ASheetThatPartsAtAFallOrATunnel) {
    move({{64, 0}, {64, 99}}, {-0.5, 0, 0});
    move({{64, 0}, {64, 99}}, {-0.25, 0, 0}, 1);
    stations()[16].kind = Kind::fall;
    EXPECT_THAT(faults(), HasSubstr("two sheets at a fall"));
    for (std::size_t i = 16; i < stations().size(); ++i) {
        stations()[i].kind = Kind::underground;
    }
    EXPECT_THAT(faults(), HasSubstr("two sheets at a tunnel's mouth"));
}

TEST_F(WaterFault, SprayWhoseEdgeLeavesTheChannelIsDryHoweverLowTheGround) {
    sink({{0, 36}, {128, 50}}, 0);
    add_patch({50, 35}, 1.5);
    EXPECT_NEAR(only_fault("spray", {50, 35}).size, 0.5, 1e-6);
}

TEST_F(WaterFault, SprayInATunnel) {
    stations()[20].kind = stations()[21].kind = Kind::underground;
    add_patch({74, 32}, 2);
    EXPECT_EQ(faults_of("spray").size(), 0U);
    add_patch({76, 32}, 2);
    EXPECT_NEAR(only_fault("spray", {76, 32}).size, 2, 1e-6);
}

TEST_F(WaterFault, NumbersThatAreNoNumbersAreFaults) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    triangle_at(50)[2] = 4'000'000'000;
    move(Box::around({10, 32}, 0.5), {nan, 0, 0});
    move(Box::around({100, 32}, 0.5), {0, 0, std::numeric_limits<double>::infinity()}, 1);
    move(Box::around({120, 32}, 0.5), {1e30, 0, 0}, 1);
    add_patch({nan, 32}, 1);
    add_patch({90, 32}, 0);
    const auto broken = [](double count) {
        return testing::FieldsAre("brook", testing::_, testing::_, count, "triangles", testing::_);
    };
    EXPECT_THAT(faults_of("cracks"), testing::IsSupersetOf({broken(1), broken(6)}));
    EXPECT_EQ(faults_of("spray").size(), 2U);
}

TEST_F(WaterFault, ScrambledIndicesAreToldWithoutProbingEveryLayer) {
    std::uint32_t next = 1;
    for (Triangle& triangle : chunks[0].triangles) {
        for (std::uint32_t& corner : triangle) {
            next = next * 48271 % 65537;
            corner = next % chunks[0].vertices.size();
        }
    }
    EXPECT_THAT(faults(), HasSubstr("many layers deep"));
}

TEST_F(WaterFault, NoSurfaceIsSoundOnlyWithNoWater) {
    chunks.clear();
    EXPECT_EQ(faults_of("cover").size(), 1U);
    world.solution.rivers.clear();
    EXPECT_EQ(faults(), "");
}

} // namespace
} // namespace headwater::test
