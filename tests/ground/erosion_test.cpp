#include "ground/erosion.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/random.hpp"
#include "ground/alluvium.hpp"
#include "ground/runoff_paths.hpp"
#include "headwater/drainage.hpp"

namespace headwater::test {
namespace {

constexpr double node_spacing = 20;

/// A rough block whose edge is fixed at the given heights.
Erosion rough_block(int columns, int rows, const std::function<double(Vec2)>& edge) {
    Heightmap ground(Grid::plain(columns, rows, node_spacing));
    Rock rock(ground.samples().size());
    for_each_sample(ground.window(), [&](int column, int row) {
        const bool inner = ground.window().grown(-1).contains(column, row);
        ground(column, row) =
            static_cast<float>(inner ? 2 + random_at(1, column, row) : edge(ground.grid().local(column, row)));
        rock.fixed[ground.window().slot(column, row)] = inner ? 0 : 1;
    });
    return {std::move(ground), std::move(rock), 1};
}

Erosion settled(const ErosionStep& step) {
    Erosion erosion = rough_block(65, 65, [](Vec2) { return 0; });
    for (int count = 0; count < 400; ++count) {
        erosion.advance(step);
    }
    return erosion;
}

/// A few samples on the divides swap sides for ever, so they only come near the law.
void expect_slopes(const Erosion& erosion, const std::function<double(double)>& slope_for_catchment) {
    const FlowTree& streams = erosion.streams();
    const auto heights = erosion.ground().samples();
    std::vector<double> errors;
    for (Node node = 0; node < heights.size(); ++node) {
        if (const Node next = streams.receivers[node]; next != node) {
            const double slope = (heights[node] - heights[next]) / Strides(erosion.ground().grid()).between(node, next);
            errors.push_back(std::abs(slope / slope_for_catchment(streams.gathered[node]) - 1));
        }
    }
    ASSERT_EQ(errors.size(), 63 * 63);
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() * 99 / 100], 0.005);
    EXPECT_LT(errors.back(), 0.1);
    EXPECT_GT(std::ranges::max(streams.gathered), 200 * square(node_spacing));
}

TEST(Erosion, SettlesOnTheSlopeAreaLaw) {
    for (const double uplift : {3.0, 12.0}) {
        expect_slopes(settled({.time = 2, .uplift = uplift, .steepest = 1e6}),
                      [&](double catchment) { return uplift / std::sqrt(catchment); });
    }
}

TEST(Erosion, SlidesFlattenOnlyTheSmallCatchments) {
    expect_slopes(settled({.time = 2, .uplift = 30, .hillside = 10, .steepest = 0.6}),
                  [](double catchment) { return 30 / std::sqrt(catchment + square(10 + 30 / 0.6)); });
}

TEST(Erosion, CreepAloneSettlesOnAParabola) {
    constexpr double width = 16 * node_spacing;
    const ErosionStep step{.time = 1, .uplift = 2e3, .creep = 1e6, .steepest = 1e9};
    const auto parabola = [&](Vec2 at) { return step.uplift / (2 * step.creep) * at.x * (width - at.x); };
    Erosion erosion = rough_block(17, 9, parabola);
    for (int count = 0; count < 600; ++count) {
        erosion.advance(step);
    }
    const Heightmap& ground = erosion.ground();
    for_each_sample(ground.window(), [&](int column, int row) {
        ASSERT_NEAR(ground.at(column, row), parabola(ground.grid().local(column, row)), 0.02);
    });
}

TEST(Erosion, OneStepLeavesNoPitAndAlluviumOnlyFills) {
    Erosion erosion = rough_block(65, 40, [](Vec2) { return 0; });
    erosion.advance({.time = 0.5, .uplift = 20, .creep = 30});
    const Heightmap& rock = erosion.ground();
    EXPECT_EQ(hash_of(spill_levels(drain(rock), rock)), hash_of(rock));

    Heightmap filled = rock.copy();
    lay_alluvium(filled, erosion.streams(), 5);
    float thickest = 0;
    for_each_sample(rock.window(), [&](int column, int row) {
        ASSERT_GE(filled.at(column, row), rock.at(column, row));
        thickest = std::max(thickest, filled.at(column, row) - rock.at(column, row));
    });
    EXPECT_GT(thickest, 0.5);
    EXPECT_LT(thickest, 5);
}

} // namespace
} // namespace headwater::test
