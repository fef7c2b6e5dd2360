#include "headwater/patch.hpp"

#include <map>
#include <memory>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bake/patch_bake.hpp"
#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/query.hpp"
#include "headwater/verify_water.hpp"
#include "planet/strip.hpp"
#include "planet/surface/surface.hpp"
#include "planet/whole_planet.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater::test {
namespace {

constexpr double globe_radius = 60'000;

/// Nodes about a cell apart, on straight lines through these corners.
RiverCourse course_by(const char* name, const std::vector<Vec3>& corners, double discharge, Mouth mouth) {
    RiverCourse course{name, std::move(mouth), {{unit(corners[0]), discharge, discharge}}};
    for (std::size_t i = 1; i < corners.size(); ++i) {
        const Vec3 from = unit(corners[i - 1]);
        const Vec3 way = unit(corners[i]) - from;
        const int steps = static_cast<int>(length(way) / mean_cell(1, 64)) + 1;
        for (int step = 1; step <= steps; ++step) {
            course.nodes.push_back({unit(from + way * (1.0 * step / steps)), discharge, discharge});
        }
    }
    return course;
}

/// Land falls from the north pole to a shore at 20° north, with a rim 60 m high across it at 30°. One river runs from
/// the top face, past the corner (1, 1, 1) and over two edges, to the sea. Another joins it.
const Planet& corner_planet() {
    static const Planet planet = [] {
        Continents continents{.settings = {.radius = globe_radius, .face_size = 256}, .seed = 5, .size = 64};
        const CubeGrid grid(continents.size);
        for (Node node = 0; node < grid.count(); ++node) {
            const double latitude = lat_lon_of(grid.direction(node)).latitude;
            const double rim = 60 * smoothstep(3, 0, std::abs(latitude - 30));
            continents.elevations.push_back(static_cast<float>(6 * (latitude - 20) + rim));
        }
        const Vec3 junction{0.85, 1, 0.9};
        RiverCourse trunk =
            course_by("trunk", {{0.7, 1, 0.65}, junction, {0.99, 0.99, 1}, {1, 0.7, 0.95}, {1, 0.4, 0.9}}, 12,
                      {Mouth::Into::sea});
        for (CourseNode& node : trunk.nodes) {
            node.discharge = node.catchment += node.at.y < unit(junction).y + 1e-9 ? 5 : 0;
        }
        continents.courses = {trunk, course_by("branch", {{0.6, 1, 0.85}, junction}, 5, {Mouth::Into::river, "trunk"})};
        return Planet(std::make_shared<const Continents>(std::move(continents)));
    }();
    return planet;
}

const Planet& wet_planet() {
    static const Planet planet = [] {
        Continents continents = seeded_continents({.radius = globe_radius, .rainfall = 8000, .drainage_size = 48}, 3);
        continents.courses = find_courses(continents);
        return Planet(std::make_shared<const Continents>(std::move(continents)));
    }();
    return planet;
}

std::vector<ChannelPoint> channel_of(const Planet& planet, std::size_t river, double gauges_apart) {
    const Valley& valley = planet.surface().valleys.at(river);
    const int steps = static_cast<int>(valley.knots.back().along / gauges_apart) + 1;
    std::vector<ChannelPoint> points;
    for (int step = 0; step <= steps; ++step) {
        points.push_back(PlanetChannel(valley).at(valley.knots.back().along * step / steps));
    }
    return points;
}

PatchSettings patch_at(Vec3 position, double size, double cell = 2) {
    return {lat_lon_of(unit(position)), {size, size}, cell};
}

/// The last point on the top face, and the first on the next.
std::pair<Vec3, Vec3> edge_crossing() {
    const std::vector<ChannelPoint> points = channel_of(corner_planet(), 0, 1);
    const auto next =
        std::ranges::find_if(points, [](const auto& point) { return face_point_of(unit(point.at)).face != 2; });
    return {std::prev(next)->at, next->at};
}

std::string faults_in_patch(const Planet& planet, const PatchSettings& patch) {
    const World world = patch_world(planet, patch);
    std::vector<Check> checks = verify(world, fingerprints_of(patch_ground(planet, patch), world.solution));
    const Water water = build_water(world.ground, world.solution);
    std::ranges::copy(verify_water(world, {&water.surface, 1}, water.patches), std::back_inserter(checks));
    std::string faults = world.solution.rivers.empty() ? "no river\n" : "";
    for (const Check& check : checks) {
        for (const Fault& fault : check.faults) {
            faults += check.name + ": " + fault.river + ": " + fault.what + "\n";
        }
    }
    return faults;
}

TEST(PlanetRivers, AreContinuousOverEdgesAndPastACorner) {
    const Planet& planet = corner_planet();
    const std::vector<ChannelPoint> points = channel_of(planet, 0, 0.5);
    std::vector<int> faces;
    double to_corner = globe_radius;
    // The spring and the bar at the mouth change faster.
    for (std::size_t i = 60; i + 30 < points.size(); ++i) {
        const ChannelPoint& before = points[i - 1];
        const ChannelPoint& point = points[i];
        faces.push_back(face_point_of(unit(point.at)).face);
        to_corner = std::min(to_corner, length(point.at - unit(Vec3{1, 1, 1}) * globe_radius));
        EXPECT_NEAR(point.level(), before.level(), 0.125 * length(point.at - before.at));
        EXPECT_NEAR(point.width(), before.width(), 0.12 * point.width());
        EXPECT_LT(std::abs(turn_at(before.at, point.at, points[i + 1].at)) * point.width(), 0.6);

        const LatLon where = lat_lon_of(unit(point.at));
        const Reading reading = planet.at(where);
        ASSERT_NEAR(reading.level.value_or(-1), point.level(), 1e-3) << i;
        EXPECT_GT(reading.depth, point.depth() / 2);
        const LatLon next = lat_lon_of(unit(points[i + 1].at));
        const Vec2 way{(next.longitude - where.longitude) * std::cos(where.latitude * M_PI / 180),
                       next.latitude - where.latitude};
        EXPECT_GT(dot(unit(reading.flow), unit(way)), 0.97);
    }
    faces.erase(std::ranges::unique(faces).begin(), faces.end());
    EXPECT_THAT(faces, testing::IsSupersetOf({2, 4, 0}));
    EXPECT_LT(to_corner, 600);
}

TEST(PlanetRivers, CutThroughARimAndReachTheSea) {
    const Planet& planet = corner_planet();
    double deepest_cut = 0;
    for (const ChannelPoint& point : channel_of(planet, 0, 4)) {
        const double cut = planet.continents().elevation_at(unit(point.at)) - point.level();
        deepest_cut = std::max(deepest_cut, cut);
        EXPECT_TRUE(cut > 0 || point.level() < tidal_level);
    }
    EXPECT_GT(deepest_cut, 30);
    const PlanetStation& mouth = planet.rivers()[0].stations.back();
    EXPECT_EQ(mouth.surface, 0);
    EXPECT_NEAR(lat_lon_of(mouth.at).latitude, 19.9, 0.1);
    EXPECT_NEAR(mouth.discharge, 17, 1e-9);
}

TEST(PlanetRivers, NeverRiseAndLieInValleys) {
    const Planet& planet = wet_planet();
    ASSERT_GT(planet.rivers().size(), 30);
    int sections = 0;
    int perched = 0;
    for (std::size_t river = 0; river < planet.rivers().size(); river += 3) {
        const std::vector<ChannelPoint> points = channel_of(planet, river, 3);
        for (std::size_t i = 1; i < points.size(); ++i) {
            const ChannelPoint& point = points[i];
            ASSERT_TRUE(point.level() < points[i - 1].level() || point.level() == 0) << river;
            const Vec3 out =
                left_at(point.at, planet.surface().valleys[river].place_at(point.along).heading) * (3 * point.width());
            std::array<float, 2> carved{};
            std::array<float, 2> sides{};
            SurfaceSampler(planet.surface())
                .sample(std::array{unit(point.at + out), unit(point.at - out)}, carved, sides);
            sections += point.level() > tidal_level ? 1 : 0;
            perched += point.level() > tidal_level && std::ranges::min(sides) < point.level() ? 1 : 0;
        }
    }
    EXPECT_GT(sections, 1000);
    EXPECT_EQ(perched, 0);
}

TEST(PlanetRivers, EndOnTheirTrunksAtTheirLevel) {
    std::map<std::string, const PlanetRiver*> trunks;
    int junctions = 0;
    for (const PlanetRiver& river : wet_planet().rivers()) {
        trunks[river.name] = &river;
        if (river.mouth.into == Mouth::Into::river) {
            const PlanetStation& end = river.stations.back();
            const auto below =
                std::ranges::min_element(trunks.at(river.mouth.name)->stations, {},
                                         [&](const PlanetStation& station) { return length(station.at - end.at); });
            EXPECT_LT(length(below->at - end.at) * globe_radius, 0.05);
            EXPECT_NEAR(below->surface, end.surface, 1e-6);
            EXPECT_GE(below->discharge - std::prev(below)->discharge, 0.999 * end.discharge);
            ++junctions;
        }
    }
    EXPECT_GT(junctions, 5);
}

TEST(Patches, AgreeWithTheStripAndWithQueries) {
    const Planet& planet = corner_planet();
    const PlanetSettings& settings = planet.continents().settings;
    const Strip strip = strip_of(strip_heights(planet), settings);
    const StripScale scale(settings);
    const CubeGrid grid(strip.size);
    int in_channel = 0;
    int dry = 0;
    std::vector<Node> nodes;
    for (const ChannelPoint& point : channel_of(planet, 0, 5)) {
        nodes.push_back(grid.node_at(unit(point.at)));
    }
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    for (const Node node : nodes) {
        const Vec3 direction = grid.direction(node);
        const PatchSettings patch = patch_at(direction, 16);
        const PatchFrame frame = frame_of(settings, patch);
        const Vec2 index = frame.grid.index(frame.map_point(direction) - frame.grid.origin());
        const auto column = static_cast<int>(std::lround(index.x));
        const auto row = static_cast<int>(std::lround(index.y));
        ASSERT_EQ(frame.direction(column, row), direction);

        const float height = patch_world(planet, patch).ground.at(column, row);
        const Reading reading = planet.at(lat_lon_of(direction));
        EXPECT_NEAR(scale.height_of(strip.values[node]), height, scale.step);
        EXPECT_NEAR(reading.height, height, 1e-3);
        in_channel += reading.flow != Vec2{} ? 1 : 0;
        dry += reading.level ? 0 : 1;
    }
    EXPECT_GE(in_channel, 3);
    EXPECT_GE(dry, 30);
}

TEST(Patches, ShowTheWaterThatThePlanetAnswers) {
    const Planet& planet = corner_planet();
    const Vec3 middle = planet.rivers()[0].stations[3].at;
    const PatchSettings patch = patch_at(middle, 160, 1);
    const PatchFrame frame = frame_of(planet.continents().settings, patch);
    const World world = patch_world(planet, patch);
    const WorldQuery query(world);
    int wet = 0;
    for_each_sample({1, 1, 30, 30}, [&](int column, int row) {
        const Vec2 point = frame.grid.origin() + frame.grid.local(5 * column, 5 * row);
        const LatLon where = lat_lon_of(frame.direction(point));
        const Reading own = planet.at(where);
        const Reading flat = query.at(point);
        EXPECT_NEAR(own.height, flat.height, 1e-3);
        EXPECT_NEAR(own.depth, flat.depth, 0.1);
        if (own.depth > 0.5) {
            const auto [x, y] = frame.axes(point);
            const Vec3 east = direction_of(LatLon{0, where.longitude + 90});
            const Vec3 flow = east * own.flow.x + cross(frame.direction(point), east) * own.flow.y;
            EXPECT_GT(dot(unit(flow), unit(x * flat.flow.x + y * flat.flow.y)), 0.98);
            EXPECT_NEAR(length(own.flow) / length(flat.flow), 1, 0.25);
            ++wet;
        }
    });
    EXPECT_GT(wet, 40);
}

/// How many samples two patches share, and how many of those the river shaped. All must have the same bits.
std::pair<int, int> compare_shared(const PatchSettings& first, const PatchSettings& second) {
    const Planet& planet = corner_planet();
    const PatchFrame a = frame_of(planet.continents().settings, first);
    const PatchFrame b = frame_of(planet.continents().settings, second);
    const World one = patch_world(planet, first);
    std::optional<World> other;
    with_threads(1, [&] { other = patch_world(planet, second); });
    std::pair<int, int> counts;
    for_each_sample(a.grid.whole(), [&](int column, int row) {
        const Vec2 index = b.grid.index(b.map_point(a.direction(column, row)) - b.grid.origin());
        const auto there = std::pair<int, int>(std::lround(index.x), std::lround(index.y));
        if (b.grid.whole().contains(there.first, there.second) &&
            b.direction(there.first, there.second) == a.direction(column, row)) {
            EXPECT_EQ(one.ground.at(column, row), other->ground.at(there.first, there.second));
            ++counts.first;
            counts.second += std::isnan(one.before.at(column, row)) ? 0 : 1;
        }
    });
    return counts;
}

TEST(Patches, AgreeWithTheirNeighboursToTheBit) {
    const Vec3 junction = corner_planet().rivers()[1].stations.back().at * globe_radius;
    const auto [shared, shaped] = compare_shared(patch_at(junction, 400), patch_at(junction + Vec3{37, 0, -54}, 333));
    EXPECT_GT(shared, 15'000);
    EXPECT_GT(shaped, 2'000);
}

TEST(Patches, AgreeOverACubeEdge) {
    const auto [above, below] = edge_crossing();
    const auto [shared, shaped] = compare_shared(patch_at(above, 300), patch_at(below, 300));
    EXPECT_GT(shared, 100);
    EXPECT_LT(shared, 160); // Only the edge itself.
    EXPECT_GT(shaped, 10);
}

TEST(Patches, PassEveryCheck) {
    const Planet& planet = corner_planet();
    const auto& trunk = planet.rivers()[0].stations;
    const auto by_corner =
        std::ranges::min_element(trunk, {}, [](const PlanetStation& s) { return length(s.at - unit(Vec3{1, 1, 1})); });
    for (const Vec3 at : {trunk.front().at, trunk.back().at, by_corner->at, edge_crossing().first,
                          planet.rivers()[1].stations.back().at}) {
        EXPECT_EQ(faults_in_patch(planet, patch_at(at, 400, 1.5)), "") << lat_lon_of(unit(at)).latitude;
    }
    for (std::size_t river = 0; river < wet_planet().rivers().size(); river += 5) {
        const auto& stations = wet_planet().rivers()[river].stations;
        const Vec3 at = stations[river % 2 == 0 ? stations.size() - 1 : stations.size() / 2].at;
        EXPECT_EQ(faults_in_patch(wet_planet(), patch_at(at, 300, 1.5)), "") << river;
    }
}

TEST(Patches, KeepASteepBrookWetWhereTheGridIsSheared) {
    Continents continents = seeded_continents({.radius = 20'000, .face_size = 128, .drainage_size = 128}, 2);
    continents.courses = find_courses(continents);
    const Planet planet(std::make_shared<const Continents>(std::move(continents)));
    const Vec3 at = frame_of(planet.continents().settings, {{35.43, -96.3}}).direction({-335, 14'619});
    EXPECT_EQ(faults_in_patch(planet, patch_at(at, 300)), "");
}

TEST(Patches, AreWetWhereARiversLinePassesOutside) {
    const Planet& planet = corner_planet();
    const PlanetChannel channel(planet.surface().valleys[0]);
    const ChannelPoint point = channel.at(900);
    const Vec3 aside = point.at + left_at(point.at, channel.at(900.1).at - point.at) * (0.35 * point.width());
    const PatchSettings patch = patch_at(aside, 6, 0.5);
    const World world = patch_world(planet, patch);
    const Grid& grid = world.ground.grid();
    for (const Station& station : world.solution.rivers.at(0).stations) {
        ASSERT_FALSE(grid.local_bounds().contains(station.at - grid.origin()));
    }
    EXPECT_NEAR(WorldQuery(world).at(grid.origin() + grid.local_bounds().high / 2).level.value_or(-1), point.level(),
                0.1);
    EXPECT_EQ(faults_in_patch(planet, patch), "");
}

TEST(Patches, RefuseWhatTheyCannotHold) {
    const Planet& planet = corner_planet();
    const PatchSettings coarse = patch_at(planet.rivers()[0].stations[3].at, 1000, 20);
    expect_refusal([&] { (void)patch_world(planet, coarse); }, {"river 'trunk'", "too coarse", "Set cell_size to"});
    EXPECT_GT(patch_ground(planet, coarse).at(0, 0), 0);
    expect_refusal([&] { (void)patch_world(planet, patch_at({1, 1, 0}, 20'000)); }, {"past the edge of its cube face"});
    expect_refusal([&] { (void)patch_world(planet, patch_at({1, 0, 0}, 20'000, 0.05)); }, {"over the limit"});
}

TEST(Patches, BakeToAnOrdinaryFolder) {
    const Planet& planet = corner_planet();
    const Scratch scratch;
    const PatchSettings patch = patch_at(planet.rivers()[0].stations.back().at, 300);
    const Report report = bake_patch(planet, {}, patch, {.out = scratch / "out", .goal = Goal::height}, {});
    for (const Check& check : verify_folder(scratch / "out").checks) {
        EXPECT_THAT(check.faults, testing::IsEmpty()) << check.name;
    }
    const World written = open_world(scratch / "out");
    EXPECT_EQ(hash_of(written.ground), hash_of(patch_world(planet, patch).ground));
    EXPECT_EQ(written.solution.ground_hash, hash_of(patch_ground(planet, patch)));
    EXPECT_EQ(written.solution.sea_level, 0);
    const std::string record = bytes_of(scratch / "out" / "patch.json");
    EXPECT_THAT(record, testing::HasSubstr(R"("planet": ")" + id_text(world_id(planet))));
    EXPECT_THAT(record, testing::HasSubstr(R"("world": ")" + id_text(report.world)));
    EXPECT_THAT(record, testing::HasSubstr(R"("face": 0,)"));
}

} // namespace
} // namespace headwater::test
