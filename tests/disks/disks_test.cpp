// Forced features and the search for places, on ground that is given in closed form.
#include <numbers>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "disks/sample_set.hpp"
#include "headwater/disk.hpp"
#include "headwater/flood.hpp"
#include "support/baked.hpp"
#include "support/refusal.hpp"
#include "water/hollows.hpp"

namespace headwater::test {
namespace {

using Of = Requirement::Of;
using Formula = std::function<double(Vec2)>;
using PatchHeights = LandscapePatch::Heights;

class HeldGround final : public Ground {
  public:
    explicit HeldGround(const Formula& height) : map_(terrain_of(Grid::plain(201, 201, 1), height)) {}
    [[nodiscard]] const Grid& grid() const override { return map_.grid(); }
    [[nodiscard]] Heightmap read(Window window, const Context& /*context*/) const override { return map_.copy(window); }

  private:
    Heightmap map_;
};

double tilted_plain(Vec2 point) { return 100 + 0.1 * point.x; }

/// 100 by 60 m at (100, 100), with samples 2 m apart and a feather of 20 m. `height` takes an offset.
ForcedFeature patch_of(const Formula& height, PatchHeights heights, double rotation = 0) {
    const Vec2 size{100, 60};
    Heightmap samples = terrain_of(Grid::plain(51, 31, 2), [&](Vec2 at) { return height(at - size / 2); });
    return {
        "mesa", {100, 100}, LandscapePatch{patch_surface(std::move(samples), size, 20), size, rotation, 20, heights}};
}

Disk disk_with(std::vector<ForcedFeature> features, const std::string& id = "one") {
    return {.manifest = "disk.toml", .id = id, .features = std::move(features)};
}

Heightmap forced_map(const std::vector<Disk>& disks, const Formula& ground = tilted_plain,
                     const Context& context = {}) {
    const HeldGround relief(ground);
    return force_features(relief, disks, context)->read(relief.grid().whole(), {});
}

/// The greatest change of slope between points 5 cm apart, across a feature on level ground at 0.
double sharpest_crease(const ForcedFeature& feature, Vec2 from, Vec2 to) {
    constexpr double step = 0.05;
    std::vector<Vec2> offsets(static_cast<std::size_t>(distance(from, to) / step));
    std::ranges::generate(offsets, [&, i = 0]() mutable { return from + unit(to - from) * (step * i++); });
    std::vector<float> heights(offsets.size());
    force(feature, 0, offsets, heights);
    EXPECT_GT(std::ranges::max(heights), 1);
    double sharpest = 0;
    for (std::size_t i = 2; i < heights.size(); ++i) {
        sharpest = std::max(sharpest, std::abs(heights[i] - 2.0 * heights[i - 1] + heights[i - 2]) / step);
    }
    return sharpest;
}

TEST(DiskPatch, GivesItsHeightsInEachOfThreeWays) {
    const Formula saddle = [](Vec2 at) { return 5 + 0.01 * at.x * at.y + 0.002 * at.x * at.x; };
    const auto height_with = [&](PatchHeights heights) {
        return forced_map({disk_with({patch_of(saddle, heights)})}).at({121, 107}); // Between its samples.
    };
    EXPECT_NEAR(height_with(PatchHeights::absolute), saddle({21, 7}), 1e-4);
    EXPECT_NEAR(height_with(PatchHeights::above_centre), 110 + saddle({21, 7}), 1e-4);
    EXPECT_NEAR(height_with(PatchHeights::above_ground), 112.1 + saddle({21, 7}), 1e-4);
}

TEST(DiskPatch, TurnsAnticlockwiseAndFadesOverItsFeather) {
    const ForcedFeature ramp = patch_of([](Vec2 at) { return 50 + at.x; }, PatchHeights::above_ground, 90);
    const Heightmap map = forced_map({disk_with({ramp})}, [](Vec2) { return 0; });
    EXPECT_NEAR(map.at({100, 125}), 75, 1e-4);
    EXPECT_NEAR(map.at({100, 140}), 90 / 2.0, 1e-4);
    EXPECT_NEAR(map.at({120, 100}), 50 / 2.0, 1e-4);
    EXPECT_EQ(map.at({131, 100}), 0);
    EXPECT_NEAR(distance(outline_of(ramp)[0], {30, -50}), 0, 1e-9);
    EXPECT_NEAR(reach_of(ramp), std::hypot(50, 30), 1e-9);
}

TEST(DiskPatch, KeepsTheGroundUnderNoDataAndLeavesNoCreaseThereOrAtItsEdge) {
    const ForcedFeature holed =
        patch_of([](Vec2 at) { return length(at - Vec2{10, 0}) < 5 ? no_data : 10; }, PatchHeights::absolute);
    const Heightmap map = forced_map({disk_with({holed})});
    for (const Vec2 point : {Vec2{110, 100}, Vec2{114, 100}, Vec2{107, 101}}) {
        EXPECT_EQ(map.at(point), static_cast<float>(tilted_plain(point)));
    }
    EXPECT_NEAR(map.at({80, 100}), 10, 1e-4);
    // A straight ramp over the feather would change the slope by 0.5 at once.
    EXPECT_LT(sharpest_crease(holed, {-60, 0}, {60, 0}), 0.03);
    EXPECT_LT(sharpest_crease(holed, {-55, -5}, {-25, -35}), 0.03);
    EXPECT_LT(sharpest_crease(holed, {-30, -35}, {40, 25}), 0.03);
}

TEST(DiskHill, HasItsSummitAtTheAnchorOnASlopeAndLowersNothing) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const bool absolute = seed % 2 == 1;
        const Hill hill{absolute ? 116.0 : 6.0, absolute, {90, 50}, 0, 2, seed};
        const Heightmap map = forced_map({disk_with({{"top", {100, 100}, hill}})});
        EXPECT_EQ(map.at({100, 100}), 116);
        int wrong = 0;
        for_each_sample(map.window(), [&](int column, int row) {
            const Vec2 at = map.grid().local(column, row);
            const auto old = static_cast<float>(tilted_plain(at));
            const bool outside = length(Vec2{(at.x - 100) / 90, (at.y - 100) / 50}) >= 1;
            wrong += map.at(column, row) < old || map.at(column, row) > (outside ? old : std::max(old, 116.0F)) ? 1 : 0;
        });
        EXPECT_EQ(wrong, 0);
    }
}

TEST(DiskHill, IsNotRoundAndMeetsTheGroundWithoutACrease) {
    const ForcedFeature hill{"top", {}, Hill{.height = 20, .radii = {100, 100}, .seed = 3}};
    std::vector<Vec2> ring(64);
    std::ranges::generate(ring, [turn = 0.0]() mutable { return Vec2{std::cos(turn += 0.1), std::sin(turn)} * 45; });
    std::vector<float> heights(ring.size());
    force(hill, 0, ring, heights);
    EXPECT_GT(std::ranges::max(heights) - std::ranges::min(heights), 2);
    EXPECT_LT(sharpest_crease(hill, {-110, 0}, {-60, 0}), 0.1);
}

TEST(DiskGround, LaysEachFeatureOnThoseBeforeItAndTellsWhatIsCovered) {
    const Disk mesa = disk_with({patch_of([](Vec2) { return 200; }, PatchHeights::absolute)}, "first");
    const Disk hill = disk_with({{"top", {100, 100}, Hill{.height = 30, .radii = {40, 40}}}}, "second");
    std::string notices;
    const Context context{.on_notice = [&](const std::string& text) { notices += text; }};
    EXPECT_EQ(forced_map({mesa, hill}, tilted_plain, context).at({100, 100}), 230);
    EXPECT_EQ(notices, "hill 'top' of disk 'second' is laid over patch 'mesa' of disk 'first'");
    EXPECT_NEAR(forced_map({hill, mesa}).at({100, 100}), 200, 1e-4);
}

TEST(DiskGround, GivesTheWholeMapsBitsInAnyWindow) {
    const HeldGround relief([](Vec2 at) { return at.x > 120 && at.y > 120 ? no_data : tilted_plain(at); });
    const std::vector disks{
        disk_with({patch_of([](Vec2 at) { return at.y; }, PatchHeights::above_centre, 33),
                   {"top", {90.5, 110.25}, Hill{.height = 30, .radii = {120, 60}, .rotation = 10}}})};
    const std::unique_ptr<Ground> ground = force_features(relief, disks);
    const Heightmap whole = ground->read(relief.grid().whole(), {});
    EXPECT_TRUE(std::isnan(whole.at({125, 125})));
    for (const Window window : {Window{97, 83, 1, 1}, Window{53, 71, 90, 37}, Window{-9, 60, 70, 170}}) {
        EXPECT_EQ(hash_of(ground->read(window, {})), hash_of(whole.copy(window)));
    }
}

TEST(DiskGround, RefusesAFeatureThatCannotStand) {
    const auto forcing = [](Vec2 at, double summit) {
        return [=] { return forced_map({disk_with({{"top", at, Hill{summit, true, {40, 40}}, 7}})}); };
    };
    expect_refusal(forcing({300, 100}, 500), {"disk.toml:7: disk 'one', hill 'top'", "off the map"});
    expect_refusal(forcing({210, 100}, 500), {"the map has none there"});
    expect_refusal(forcing({100, 100}, 105), {"not above the ground there, at 110.0 m"});
}

TEST(SampleSets, FindWhatIsBeyondADistanceAsComparingEveryPairDoes) {
    const Grid grid{23, 19, 0, 0, 2, 3, {}};
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const SampleSet sources =
            samples_where(every_sample(grid.whole()), [&](int c, int r) { return random_at(seed, c / 2, r) > 0.96; });
        const SampleSet set =
            samples_where(every_sample({4, 3, 15, 12}), [&](int c, int r) { return random_at(~seed, c, r) > -0.6; });
        const double metres = 0.01 + 0.7 * static_cast<double>(seed);
        EXPECT_EQ(samples_beyond(set, sources, grid, metres), samples_where(set, [&](int column, int row) {
                      return distance_to(sources, grid, grid.local(column, row)) > metres;
                  }));
    }
}

/// 200 m square, with no water.
World dry_world(const Formula& height) { return {terrain_of(Grid::plain(101, 101, 2), height), SparseHeights(), {}}; }

/// An 8 m river along y = 128, with sides that rise 5 %.
const World& river_world() {
    static const Baked baked = [] {
        Sketch sketch = valley_sketch();
        sketch.corridor = 0;
        sketch.meander = sketch.variation = 0;
        return Baked(valley(), {sketch});
    }();
    return baked.world;
}

std::vector<FoundPlace> sites_for(const World& world, std::vector<WantedPlace> places) {
    return find_places(world, std::vector<Disk>{{.manifest = "disk.toml", .id = "one", .places = std::move(places)}});
}

Vec2 site_for(const World& world, double radius, Vec2 around, std::vector<Requirement> requirements = {}) {
    return sites_for(world, {{"inn", radius, around, {}, std::move(requirements)}}).at(0).at.plan();
}

TEST(DiskPlaces, HoldAHeightOverAllTheFootprintNearestToTheirPoint) {
    const World world = dry_world(tilted_plain);
    EXPECT_EQ(site_for(world, 10, {70, 50}), (Vec2{70, 50}));
    EXPECT_EQ(site_for(world, 10, {-70, 500}), (Vec2{10, 190}));
    EXPECT_EQ(site_for(world, 10, {0, 50}, {{Of::height, "", {108, 114}}}), (Vec2{90, 50}));
    const FoundPlace found = sites_for(world, {{"inn", 10, Vec2{200, 50}, {}, {{Of::height, "", {108, 114}}}}}).at(0);
    EXPECT_EQ(found.at, (Vec3{130, 50, 113}));
    EXPECT_EQ(found.figures.at(0).measured, (Interval{112, 114}));
    EXPECT_NEAR(found.figures.at(1).measured.high, std::atan(0.1) * 180 / std::numbers::pi, 1e-3);
}

TEST(DiskPlaces, HoldASlope) {
    // From x to x + 2, it rises (x + 1) / 200 a metre. That passes tan 20° after x = 70.
    const World world = dry_world([](Vec2 at) { return at.x * at.x / 400; });
    EXPECT_EQ(site_for(world, 10, {200, 50}, {{Of::slope, "", {.high = 20}}}), (Vec2{60, 50}));
    EXPECT_EQ(site_for(world, 10, {0, 50}, {{Of::slope, "", {.low = 20}}}), (Vec2{82, 50}));
}

TEST(DiskPlaces, FindTheOnlySiteAndOtherwiseTheMostLevel) {
    const World pit = dry_world([](Vec2 at) { return distance(at, {142, 38}) <= 6 ? 0 : 50; });
    EXPECT_EQ(sites_for(pit, {{"inn", 6, {}, {}, {{Of::height, "", {.high = 1}}}}}).at(0).at, (Vec3{142, 38, 0}));
    const World shelf = dry_world([](Vec2 at) { return 0.1 * std::max(0.0, distance(at, {150, 40}) - 14); });
    EXPECT_LE(distance(sites_for(shelf, {{"inn", 10}}).at(0).at.plan(), {150, 40}), 4.5);
}

TEST(DiskPlaces, KeepTheirDistanceFromARiverAndOutOfItsCorridor) {
    const World& world = river_world();
    for (const Requirement& wanted :
         {Requirement{Of::water, "", {60, 90}}, Requirement{Of::river, "brook", {60, 90}}}) {
        EXPECT_NEAR(site_for(world, 10, {128, 140}, {wanted}).y, 128 + 4 + 60 + 10, 1);
        EXPECT_NEAR(site_for(world, 10, {128, 256}, {wanted}).y, 128 + 4 + 90 - 10, 1);
    }
    const Vec2 bank = site_for(world, 10, {128, 130});
    double room = 1000;
    for (const Station& station : world.solution.rivers[0].stations) {
        room = std::min(room, distance(station.at, bank) - station.corridor - 10);
    }
    EXPECT_GT(room, 0);
    EXPECT_LT(room, 5);
}

TEST(DiskPlaces, MeasureWaterFarOutsideTheirSearch) {
    World world{terrain_of(Grid::plain(2001, 41, 1), [](Vec2) { return 0; }), SparseHeights(), {}};
    River& river = world.solution.rivers.emplace_back(River{.name = "brook"});
    for (int y = 0; y <= 40; y += 5) {
        river.stations.push_back({.at = {1900, 1.0 * y}, .surface = 1, .width = 4, .corridor = 6});
    }
    // On level ground, the water wets the samples out to 1.5 cells past its edge.
    EXPECT_EQ(sites_for(world, {{"inn", 5, Vec2{50, 20}, 10}}).at(0).figures.at(2).measured.low, 1897 - 55);
    expect_refusal([&] { sites_for(world, {{"inn", 5, Vec2{50, 20}, 10, {{Of::river, "brook", {.high = 100}}}}}); },
                   {"at [60.0, 20.0]", "1742.00 m too far"});
}

TEST(DiskPlaces, TellALakeFromTheSea) {
    // The sea's last wet samples are at x = 18, and the lake's first at x = 162.
    World world = dry_world(
        [](Vec2 at) { return at.x < 20 || (at.x > 160 && at.x < 190 && std::abs(at.y - 100) < 30) ? -1 : 5; });
    world.solution.sea_level = 0;
    world.solution.lakes = {{"tarn", 2, {{161, 71}, {189, 71}, {189, 129}, {161, 129}}}};
    world.solution.hollows = hollows_of(world.ground, world.solution, {});
    EXPECT_EQ(site_for(world, 4, {140, 100}, {{Of::sea, "", {.high = 30}}}), (Vec2{44, 100}));
    EXPECT_EQ(site_for(world, 4, {40, 100}, {{Of::lake, "tarn", {.high = 30}}}), (Vec2{136, 100}));
    EXPECT_EQ(site_for(world, 4, {100, 100}, {{Of::water, "", {.high = 30}}}), (Vec2{136, 100}));
    expect_refusal([&] { site_for(world, 4, {}, {{Of::lake, "Tarn", {.low = 1}}}); }, {"the lake 'Tarn'", "no such"});
}

TEST(DiskPlaces, StayDryAtARise) {
    const World& world = river_world();
    const FoundPlace found = sites_for(world, {{"inn", 10, Vec2{128, 130}, {}, {{Of::flood, "", {.low = 4}}}}}).at(0);
    const Station& station = *std::ranges::min_element(
        world.solution.rivers[0].stations, {}, [&](const Station& s) { return distance(s.at, found.at.plan()); });
    EXPECT_NEAR(valley_height(found.at.plan() - Vec2{0, 10}), station.surface + 4, 0.25);
    const FloodDepths depths = flood_by_rise(world, first_flood(world), 4);
    const auto wet_within = [&](double radius) {
        const Grid& grid = world.ground.grid();
        return sample_count(samples_where(samples_in_circle(grid, grid.whole(), found.at.plan(), radius),
                                          [&](int column, int row) { return depths.at(column, row) > 0; }));
    };
    EXPECT_EQ(wet_within(10), 0U);
    EXPECT_GT(wet_within(12), 0U);
}

TEST(DiskPlaces, StayOffRoadsWorksNoDataAndEachOther) {
    World world = dry_world([](Vec2 at) { return at.x > 180 ? no_data : 0; });
    world.solution.places.roads = {{.points = {{-50, 21}, {500, 21}}, .width = 1}};
    world.solution.gradings = {{.footprint = {{-1, 150}, {201, 150}, {201, 201}, {-1, 201}}}};
    EXPECT_NEAR(site_for(world, 10, {50, 23}).y, 21 + 10 + 3.5, 2);
    EXPECT_NEAR(site_for(world, 10, {50, 190}).y, 150 - 10 - 2, 2);
    EXPECT_NEAR(site_for(world, 10, {200, 90}).x, 180 - 10 - 2, 2);
    const std::vector<FoundPlace> pair = sites_for(world, {{"inn", 10, Vec2{90, 90}}, {"barn", 6, Vec2{92, 90}}});
    EXPECT_EQ(pair[1].at.plan(), (Vec2{106, 90}));
}

TEST(DiskPlaces, AreNearThoseOfTheRecipeAndOfEarlierDisks) {
    World world = dry_world(tilted_plain);
    world.solution.places.named = {{"ford", {20, 100}}};
    const std::vector<Disk> disks{
        {.id = "one", .places = {{"inn", 4, Vec2{200, 100}, {}, {{Of::place, "ford", {.high = 50}}}}}},
        {.id = "two", .places = {{"barn", 4, Vec2{70, 100}, {}, {{Of::place, "inn", {.low = 30}}}}}}};
    const std::vector<FoundPlace> found = find_places(world, disks);
    EXPECT_EQ(found[0].at.plan(), (Vec2{66, 100}));
    EXPECT_EQ(found[1].at.plan(), (Vec2{100, 100}));
    EXPECT_EQ(found[1].disk, "two");
    EXPECT_EQ(found[1].figures.back().measured, (Interval{30, 38}));
}

TEST(DiskPlaces, MoveAnEarlierOneForALaterOneOnAnyNumberOfThreads) {
    const World world = dry_world([](Vec2 at) { return distance(at, {160, 100}) <= 6 ? 50 : 0; });
    const Requirement high{Of::height, "", {.low = 40}};
    // The tower's one site is 160, so the inn comes as far as it must.
    const std::vector<WantedPlace> drawn{{"inn", 4, Vec2{20, 100}},
                                         {"tower", 6, {}, {}, {high, {Of::place, "inn", {.high = 46}}}}};
    EXPECT_EQ(sites_for(world, drawn)[0].at.plan(), (Vec2{120, 100}));
    // Here it would take that site, and the barn between them has no part in it.
    const std::vector<WantedPlace> pushed{{"inn", 4, Vec2{158, 100}}, {"barn", 4}, {"tower", 6, {}, {}, {high}}};
    const std::vector<FoundPlace> found = sites_for(world, pushed);
    EXPECT_EQ(found[2].at.plan(), (Vec2{160, 100}));
    EXPECT_NEAR(distance(found[0].at.plan(), {160, 100}), 11, 1);
    with_threads(1, [&] { EXPECT_EQ(sites_for(world, pushed), found); });
}

TEST(DiskPlaces, FailWithTheRequirementAndTheNearestMiss) {
    const World world = dry_world(tilted_plain);
    const auto finding = [&](const std::vector<WantedPlace>& places) {
        return [&world, places] { sites_for(world, places); };
    };
    expect_refusal(finding({{"inn", 10, Vec2{0, 50}, {}, {{Of::height, "", {.low = 125}}}, 9}}),
                   {"disk.toml:9: disk 'one', place 'inn'", "a height of at least 125 m", "at [190.0, 50.0]",
                    "118.00 to 120.00 m: 7.00 m too low", "every sample, 2 m apart"});
    expect_refusal(
        finding({{"inn", 10, Vec2{50, 50}, 20, {{Of::slope, "", {.high = 5}}, {Of::height, "", {.low = 125}}}}}),
        {"(`slope`)", "0.71 degrees too steep", "Nor is it", "(`height`)", "within 20 m of [50.0, 50.0]"});
    expect_refusal(finding({{"inn", 10, Vec2{-50, 50}, 20}}), {"(`search`)", "at [10.0, 50.0]: 40.00 m too far"});
    expect_refusal(finding({{"inn", 101}}), {"does not fit on the map"});
    // The inn can come to x = 36, and the tower to x = 154.
    expect_refusal(finding({{"inn", 4, Vec2{0, 50}, {}, {{Of::height, "", {.high = 104}}}},
                            {"tower", 4, {}, {}, {{Of::height, "", {.low = 115}}, {Of::place, "inn", {.high = 100}}}}}),
                   {"place 'tower'", "from the place 'inn'", "at [154.0, 50.0]", "22.00 m too far", "would help"});
    expect_refusal(finding({{"inn", 10, Vec2{50, 50}, 4}, {"barn", 10, Vec2{50, 50}, 4}}),
                   {"place 'barn'", "clear of the place 'inn'", "would help"});
    expect_refusal([] { site_for(river_world(), 10, {}, {{Of::flood, "", {.low = 20}}}); },
                   {"(`dry_at`)", "m too soon"});
    expect_refusal([] { site_for(river_world(), 10, {}, {{Of::water, "", {.high = 15}}}); },
                   {"(`water`)", "m too far"});
}

} // namespace
} // namespace headwater::test
