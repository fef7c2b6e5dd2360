#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "core/angles.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "planet/cube_drainage.hpp"
#include "planet/strip.hpp"
#include "planet/whole_planet.hpp"
#include "support/refusal.hpp"

namespace headwater {
namespace {

using namespace testing;
using std::numbers::pi;

Vec3 random_direction(int number) {
    return unit(Vec3{random_at(1, number, 0), random_at(1, number, 1), random_at(1, number, 2)});
}

Continents continents_of(const std::function<double(Vec3)>& height, int size, const PlanetSettings& settings = {}) {
    const CubeGrid grid(size);
    Continents continents{.settings = settings, .seed = 3, .size = size};
    for (Node node = 0; node < grid.count(); ++node) {
        continents.elevations.push_back(static_cast<float>(height(grid.direction(node))));
    }
    return continents;
}

TEST(Cube, FollowsTheStripsFormulas) {
    for (int i = 0; i < 200; ++i) {
        const double a = random_at(2, i, 0);
        const double b = random_at(2, i, 1);
        const std::array<Vec3, 6> cube{{{1, b, -a}, {-1, b, a}, {a, 1, -b}, {a, -1, b}, {a, b, 1}, {-a, b, -1}}};
        const auto part = [](double x, double y, double z) {
            return x * std::sqrt(1 - y * y / 2 - z * z / 2 + y * y * z * z / 3);
        };
        const int face = i % cube_faces;
        const auto [x, y, z] = cube.at(face);
        const Vec3 wanted{part(x, y, z), part(y, z, x), part(z, x, y)};
        ASSERT_LT(length(direction_of(FacePoint{face, {a, b}}) - wanted), 1e-15);
        EXPECT_EQ(face_point_of(wanted).face, face);
        EXPECT_LT(distance(face_point_of(wanted).at, {a, b}), 1e-14);
        EXPECT_LT(distance(point_on_face(direction_of(FacePoint{face, {1.1, b}}), face), {1.1, b}), 1e-13);

        const LatLon point = lat_lon_of(wanted);
        EXPECT_NEAR(point.latitude, std::asin(wanted.y) * 180 / pi, 1e-11);
        EXPECT_NEAR(point.longitude, std::atan2(-wanted.z, wanted.x) * 180 / pi, 1e-11);
        EXPECT_LT(length(direction_of(point) - wanted), 1e-13);
        EXPECT_EQ(direction_of(FacePoint{0, {1, b}}), direction_of(FacePoint{5, {-1, b}}));
    }
}

TEST(Cube, CellsHaveTheirTrueAreas) {
    const CubeGrid grid(64);
    double sum = 0;
    for (Node node = 0; node < grid.count(); ++node) {
        sum += grid.area(node);
    }
    EXPECT_NEAR(sum, 4 * pi, 1e-7);
    for (const CubeGrid::Cell cell : {CubeGrid::Cell{2, 0, 0}, {2, 32, 0}, {2, 32, 32}}) {
        const auto corner = [&](double x, double y) {
            return direction_of(FacePoint{2, grid.centre_of(cell).at + Vec2{x, y} / 64});
        };
        const double by_diagonals = length(cross(corner(1, 1) - corner(-1, -1), corner(1, -1) - corner(-1, 1))) / 2;
        EXPECT_NEAR(grid.area(grid.node_of(cell)) / by_diagonals, 1, 1e-3);
    }
}

TEST(Cube, NeighboursAreMutualAcrossEdgesAndCorners) {
    const CubeGrid grid(9);
    int missing = 0;
    for (Node node = 0; node < grid.count(); ++node) {
        ASSERT_EQ(grid.node_at(grid.direction(node)), node);
        for (const Node next : grid.neighbours(node)) {
            if (next == CubeGrid::none) {
                ++missing;
                continue;
            }
            ASSERT_EQ(std::ranges::count(grid.neighbours(next), node), 1);
            ASSERT_LT(length(grid.direction(next) - grid.direction(node)), 2 * mean_cell(1, 9));
        }
    }
    EXPECT_EQ(missing, 8 * 3);
}

TEST(Continents, ElevationHasNoStepOrCreaseAtEdgesAndCorners) {
    int count = 0;
    const Continents rough = continents_of([&](Vec3) { return 1000 * random_at(5, ++count, 0); }, 16);
    // A step or a crease has a second difference that does not shrink with the square of the spacing.
    constexpr double spacing = 1e-4;
    const double limit = 4 * 1000 * square(spacing / (0.6 * mean_cell(1, 16)));
    for (int i = 0; i < 36; ++i) {
        const double along = i % 3 == 0 ? 1 : random_at(6, i, 0);
        const double side = i % 4 < 2 ? 1 : -1;
        const Vec3 on_edge = direction_of(FacePoint{i / 6, i % 2 == 0 ? Vec2{side, along} : Vec2{along, side}});
        const Vec3 way = unit(cross(on_edge, random_direction(i))) * spacing;
        const auto at = [&](int step) { return rough.elevation_at(unit(on_edge + way * step)); };
        std::array last{at(-1501), at(-1500)};
        for (int step = -1499; step < 1500; ++step) {
            const double next = at(step);
            ASSERT_LT(std::abs(next - 2 * last[1] + last[0]), limit) << "line " << i << ", step " << step;
            last = {last[1], next};
        }
    }
}

TEST(Continents, ReliefStaysInItsBoundAndOnItsSideOfTheShore) {
    const Continents tilted = continents_of([](Vec3 at) { return 60 * at.y; }, 32);
    std::vector<Vec3> directions(5000);
    std::ranges::generate(directions, [i = 0]() mutable { return random_direction(++i); });
    std::vector<float> ground(directions.size());
    tilted.ground_at(directions, ground);
    double most = 0;
    for (std::size_t i = 0; i < ground.size(); ++i) {
        const double elevation = tilted.elevation_at(directions[i]);
        ASSERT_NEAR(elevation, 60 * directions[i].y, 0.6);
        ASSERT_EQ(ground[i] > 0, elevation > 0);
        most = std::max(most, std::abs(ground[i] - elevation));
    }
    EXPECT_THAT(most, AllOf(Gt(8), Lt(12)));
}

TEST(PlanetDrainage, GathersTheWholeSphereOverEdgesAndACorner) {
    // One bowl, whose floor is the corner of three faces.
    const Vec3 corner = unit(Vec3{1, 1, 1});
    Continents bowl = continents_of([&](Vec3 at) { return 10 + 1000 * angle_between(at, corner); }, 32);
    bowl.courses = find_courses(bowl);
    const CourseNode& last = bowl.courses.at(0).nodes.back();
    EXPECT_EQ(bowl.courses[0].mouth.into, Mouth::Into::end);
    EXPECT_LT(angle_between(last.at, corner), mean_cell(1, 32));
    EXPECT_NEAR(last.catchment / (4 * pi * square(6371)), 1, 1e-5);
    EXPECT_NEAR(last.discharge, last.catchment * 1e6 * 0.8 * 0.5 / (365.25 * 86'400), 1e-3);
    std::set<std::pair<int, int>> crossed;
    for (const RiverCourse& course : bowl.courses) {
        for (std::size_t i = 1; i < course.nodes.size(); ++i) {
            crossed.emplace(face_point_of(course.nodes[i - 1].at).face, face_point_of(course.nodes[i].at).face);
        }
    }
    // From each far face into the two near faces that it touches.
    EXPECT_THAT(crossed,
                IsSupersetOf(std::vector<std::pair<int, int>>{{1, 2}, {1, 4}, {3, 0}, {3, 4}, {5, 0}, {5, 2}}));
}

TEST(PlanetDrainage, LeavesAShallowBasinAndEndsInADeepOne) {
    // A crater at the north pole, 400 m under the notch in its rim at longitude 0.
    const auto crater = [](Vec3 at) {
        const double from_pole = std::acos(at.y);
        const double rim = 1000 - 500 * smoothstep(0.6, 1, unit(Vec2{at.x, at.z}).x);
        return from_pole < 0.7 ? mix(100, rim, from_pole / 0.7) : mix(rim, 0, (from_pole - 0.7) / 0.5);
    };
    const auto largest = [&](double basin_depth) {
        return find_courses(continents_of(crater, 48, {.basin_depth = basin_depth})).at(0);
    };
    const RiverCourse closed = largest(330);
    EXPECT_EQ(closed.mouth.into, Mouth::Into::end);
    EXPECT_GT(lat_lon_of(closed.nodes.back().at).latitude, 87);
    const RiverCourse open = largest(420);
    EXPECT_EQ(open.mouth.into, Mouth::Into::sea);
    EXPECT_NEAR(lat_lon_of(open.nodes.back().at).longitude, 0, 12);
    EXPECT_GT(open.nodes.back().catchment, 0.95 * 2 * pi * square(6371) * (1 - std::cos(0.7)));
    EXPECT_THAT(open.nodes, Contains(testing::Field(&CourseNode::at, testing::Field(&Vec3::y, Gt(0.995)))))
        << "It runs over the floor";
}

TEST(PlanetDrainage, DrawsNoStraightLinesOverAFlat) {
    const Continents table = continents_of([](Vec3 at) { return at.x > 0.5 ? 100 : -100; }, 96);
    const CubeGrid grid(96);
    std::size_t steps = 0;
    std::size_t longest = 0;
    for (const RiverCourse& course : find_courses(table)) {
        const auto step = [&](std::size_t i) {
            return grid.node_at(course.nodes[i].at) - grid.node_at(course.nodes[i - 1].at);
        };
        for (std::size_t i = 2, run = 1; i < course.nodes.size(); ++i, ++steps) {
            run = step(i) == step(i - 1) ? run + 1 : 1;
            longest = std::max(longest, run);
        }
    }
    EXPECT_GT(steps, 1000);
    EXPECT_LT(longest, 12);
}

Continents small_seeded(std::uint64_t seed) {
    Continents continents =
        seeded_continents({.radius = 100'000, .ocean = 0.6, .mountains = 900, .drainage_size = 96}, seed);
    continents.courses = find_courses(continents);
    return continents;
}

void expect_one_tree(const Continents& continents) {
    const CubeGrid grid(continents.size);
    std::map<Node, std::string> owners;
    std::set<std::pair<Node, Node>> links;
    for (const RiverCourse& course : continents.courses) {
        for (std::size_t i = 1; i < course.nodes.size(); ++i) {
            const Node from = grid.node_at(course.nodes[i - 1].at);
            const Node to = grid.node_at(course.nodes[i].at);
            const auto round = grid.neighbours(from);
            const auto side = static_cast<std::size_t>(std::ranges::find(round, to) - round.begin());
            ASSERT_LT(side, 8);
            ASSERT_TRUE(owners.emplace(from, course.name).second);
            ASSERT_FALSE(side % 2 == 1 && links.contains(std::minmax(round.at(side - 1), round.at((side + 1) % 8))));
            ASSERT_GE(course.nodes[i].discharge, course.nodes[i - 1].discharge);
            links.insert(std::minmax(from, to));
        }
        const Vec3 end = course.nodes.back().at;
        if (course.mouth.into == Mouth::Into::river) {
            ASSERT_EQ(owners[grid.node_at(end)], course.mouth.name);
        } else {
            ASSERT_EQ(continents.elevation_at(end) <= 0, course.mouth.into == Mouth::Into::sea);
            owners.emplace(grid.node_at(end), course.name);
        }
    }
}

TEST(SeededContinents, HaveTheirOceanAndMountainsAndRiversThatNeverCross) {
    for (const std::uint64_t seed : {1, 2}) {
        const Continents continents = small_seeded(seed);
        const CubeGrid grid(continents.size);
        double sea = 0;
        for (Node node = 0; node < grid.count(); ++node) {
            sea += continents.elevations[node] <= 0 ? grid.area(node) / (4 * pi) : 0;
        }
        EXPECT_NEAR(sea, 0.6, 0.015);
        EXPECT_FLOAT_EQ(std::ranges::max(continents.elevations), 900);
        EXPECT_THAT(std::ranges::min(continents.elevations), AllOf(Gt(-900 * deepest_sea), Lt(-400)));
        EXPECT_GT(continents.courses.size(), 100);
        expect_one_tree(continents);
    }
}

TEST(Strip, KeepsLandAboveTheSeasValue) {
    const StripScale scale({});
    EXPECT_EQ(scale.step, 0.25);
    EXPECT_THAT((std::array{scale.value_of(-8000), scale.value_of(-0.01), scale.value_of(0), scale.value_of(0.01),
                            scale.value_of(100.1), scale.value_of(8383.75)}),
                ElementsAre(0, 32'000, 32'000, 32'001, 32'400, 65'535));
    const std::vector<float> heights{-8100, 500};
    test::expect_refusal([&] { return strip_of(heights, {}); }, {"-8100.00 m", "height_range = [-8100, 8283.75]"});
}

TEST(Strip, StepsAcrossTheTwelveEdgesAreNoLargerThanInside) {
    const Continents continents = small_seeded(3);
    const CubeGrid grid(192);
    std::vector<float> heights(grid.count());
    for_each_row(grid, [&](Node first, std::span<const Vec3> directions) {
        continents.ground_at(directions, std::span(heights).subspan(first, directions.size()));
    });
    Strip strip = strip_of(heights, {.face_size = 192});
    // The same stretch of ground, over an edge and one cell inside it.
    double across = 0;
    double inside = 0;
    for (Node node = 0; node < grid.count(); ++node) {
        const auto round = grid.neighbours(node);
        for (std::size_t side = 0; side < 8; side += 2) {
            if (grid.cell_of(round[side]).face != grid.cell_of(node).face) {
                across += std::abs(heights[round[side]] - heights[node]);
                inside += std::abs(heights[round[(side + 4) % 8]] - heights[node]);
            }
        }
    }
    EXPECT_NEAR(across / inside, 1, 0.05); // Two samples of one rough surface differ by a few hundredths.
    const Check sound = check_edges(strip, StripScale({}));
    EXPECT_THAT(sound.faults, IsEmpty());
    EXPECT_EQ(sound.looked_at, 12 * 192);

    std::ranges::reverse(std::span(strip.values).first(grid.count() / cube_faces));
    EXPECT_THAT(check_edges(strip, StripScale({})).faults,
                AllOf(SizeIs(4), Each(testing::Field(&Fault::what, HasSubstr("+X")))));
}

} // namespace
} // namespace headwater
