#include "terraform/bed_shape.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "core/maths.hpp"
#include "core/polyline.hpp"
#include "support/refusal.hpp"

namespace headwater::test {
namespace {

using Land = std::function<double(Vec2)>;

SampleLattice square_lattice(int side, double cell) {
    const auto scaled = [](double factor) {
        return [factor](std::vector<Vec2> points) {
            std::ranges::transform(points, points.begin(), [factor](Vec2 point) { return point * factor; });
            return points;
        };
    };
    return {{0, 0, side, side}, {{0, 0}, {side * cell, side * cell}}, cell, scaled(cell), scaled(1 / cell)};
}

/// A bed in 100 m of land.
struct ShapedBed {
    ShapedBed(const std::vector<BedPoint>& points, const BedSettings& settings, const Land& land, double size = 1)
        : cell(size), map{0, 0, static_cast<int>(100 / size), static_cast<int>(100 / size)}, ground(map, no_data),
          bed(map, no_data) {
        for_each_sample(map, [&](int c, int r) { ground(c, r) = land({c * cell, r * cell}); });
        bed = BedShape(points, settings, square_lattice(map.columns, cell)).lowered(ground, {});
    }
    [[nodiscard]] double cut(int column, int row) const { return ground.at(column, row) - bed.at(column, row); }
    /// Of `measure(place, cut)` over all samples.
    [[nodiscard]] double greatest(const std::function<double(Vec2, double)>& measure) const {
        double most = 0;
        for_each_sample(map, [&](int c, int r) { most = std::max(most, measure({c * cell, r * cell}, cut(c, r))); });
        return most;
    }
    [[nodiscard]] double greatest_step() const {
        double most = 0;
        for_each_sample(map.grown(-1), [&](int c, int r) {
            most = std::max({most, std::abs(cut(c + 1, r) - cut(c, r)), std::abs(cut(c, r + 1) - cut(c, r))});
        });
        return most;
    }
    /// The greatest second derivative, away from the rim, where the inner bank of a bend comes to a point.
    [[nodiscard]] double sharpest_crease() const {
        double most = 0;
        for_each_sample(map.grown(-1), [&](int c, int r) {
            for (const auto& [i, j] : {std::pair{1, 0}, {0, 1}}) {
                if (cut(c, r) > 0.7) {
                    most = std::max(most, std::abs(cut(c + i, r + j) + cut(c - i, r - j) - 2 * cut(c, r)));
                }
            }
        });
        return most / square(cell);
    }

    double cell;
    Window map;
    BedHeights ground;
    BedHeights bed;
};

double level_land(Vec2 /*at*/) { return 50; }
double side_slope(Vec2 at) { return 50 + 0.3 * (at.y - 50); }
double rough_land(Vec2 at) { return 50 + std::sin(at.x * 1.7) * std::cos(at.y * 2.3) + 0.2 * std::abs(at.y - 50); }

TEST(BedShape, FollowsTheClosedFormAtAnyAngleAndSharpness) {
    const Vec2 from{12.3, 20.1};
    const Vec2 to{88.2, 71.7};
    for (const double sharpness : {0.5, 1.0, 2.0, 6.5}) {
        const ShapedBed shaped({{from}, {mix(from, to, 0.3)}, {to}},
                               {.width = 12, .depth = 3, .bank_sharpness = sharpness, .excess = 2}, rough_land);
        const auto error = [&](Vec2 at, double cut) {
            const double along = dot(at - from, unit(to - from));
            const double t = std::min(1.0, std::abs(cross(at - from, unit(to - from))) / 8);
            const double taper = smoothstep(0, 8, along) * smoothstep(0, 8, distance(from, to) - along);
            return std::abs(cut - 3 * (1 - std::pow(t, sharpness)) * taper);
        };
        EXPECT_LT(shaped.greatest(error), 1e-6) << sharpness;
    }
}

TEST(BedShape, MeasuresFromAFallingZUnderAGrowingWidth) {
    const ShapedBed shaped({{{0, 50}, 50, 10}, {{30, 50}, 48.5}, {{100, 50}, 45, 30}}, {.depth = 2}, side_slope);
    for_each_sample({20, 30, 60, 41}, [&](int x, int y) {
        const double t = std::abs(y - 50) / (5 + 0.1 * x);
        const double ground = side_slope({1.0 * x, 1.0 * y});
        if (t <= 0.5) {
            EXPECT_NEAR(shaped.bed.at(x, y), std::min(ground, 50 - 0.05 * x - 2 * (1 - t * t)), 1e-9) << x << " " << y;
        } else if (t > 1) {
            EXPECT_EQ(shaped.bed.at(x, y), ground);
        }
    });
}

TEST(BedShape, HasNoCliffOnASideSlopeOrFarUnderTheGroundOrWhereItCrossesItself) {
    const std::vector<BedPoint> loop{
        {{10, 50}, 48, 16}, {{80, 50}, 44, 6}, {{80, 75}}, {{50, 80}, 40, 20}, {{45, 15}, 30}};
    const std::vector<BedPoint> deep{{{10, 50}, 30, 16}, {{90, 50}, 30, 16}};
    for (const auto& points : {loop, deep}) {
        // A slope's steps halve with the cell, and a cliff's do not.
        const double coarse = ShapedBed(points, {}, side_slope, 0.5).greatest_step();
        EXPECT_LT(ShapedBed(points, {}, side_slope, 0.25).greatest_step(), 0.62 * coarse);
    }
}

TEST(BedShape, HasNoCreaseAtBendsOrWhereTheWidthTurns) {
    const std::vector<BedPoint> bends{{{-20, 30}, {}, 20}, {{50, 30}}, {{50, 70}}, {{120, 90}}};
    const std::vector<BedPoint> bulge{{{-20, 50}, {}, 14}, {{30, 50}, {}, 14}, {{50, 50}, {}, 30}, {{120, 50}, {}, 20}};
    // The parabola itself has 0.04 to 0.08. A right angle's unrounded ridge would have 0.8 at this cell size.
    EXPECT_LT(ShapedBed(bends, {}, level_land, 0.5).sharpest_crease(), 0.2);
    EXPECT_LT(ShapedBed(bulge, {}, level_land, 0.5).sharpest_crease(), 0.2);
}

TEST(BedShape, StaysWithinReachOfTheDrawnLine) {
    const std::vector<Vec2> line{{10, 10}, {60, 15}, {60, 50}, {20, 60}, {90, 75}, {85, 95}};
    std::vector<BedPoint> points(line.size());
    std::ranges::transform(line, points.begin(), [](Vec2 at) { return BedPoint{at}; });
    const Polyline drawn(line);
    const ShapedBed shaped(points, {.width = 10, .smoothing = 5}, rough_land, 0.5);
    EXPECT_NEAR(shaped.greatest([&](Vec2 at, double cut) { return cut != 0 ? drawn.nearest(at).distance : 0; }), 5,
                0.1);
}

TEST(BedShape, SmoothingCalmsTheBedAndNeverRaisesGround) {
    const std::vector<BedPoint> points{{{5, 50}, {}, 20}, {{95, 50}}};
    const ShapedBed plain(points, {.depth = 3}, rough_land);
    const ShapedBed smooth(points, {.depth = 3, .smoothing = 8}, rough_land);
    const auto roughness = [](const ShapedBed& shaped) {
        double sum = 0;
        for (int x = 30; x < 70; ++x) {
            sum += std::abs(shaped.bed.at(x + 1, 52) - shaped.bed.at(x, 52));
        }
        return sum;
    };
    EXPECT_LT(roughness(smooth), 0.7 * roughness(plain));
    const ShapedBed shallow(points, {.depth = 0.25, .smoothing = 8}, rough_land);
    EXPECT_EQ(shallow.greatest([](Vec2, double cut) { return -cut; }), 0);
    EXPECT_NEAR(shallow.greatest([](Vec2, double cut) { return cut; }), 0.25, 1e-9);
    EXPECT_EQ(smooth.greatest([](Vec2 at, double cut) { return std::abs(at.y - 50) >= 10 ? cut : 0; }), 0);
    const ShapedBed aloft({{{5, 50}, 60, 20}, {{95, 50}, 60}}, {.smoothing = 8}, rough_land);
    EXPECT_EQ(aloft.greatest([](Vec2, double cut) { return std::abs(cut); }), 0);
}

TEST(BedShape, ALongDiagonalTouchesOnlyTheTilesAlongIt) {
    const std::vector<BedPoint> points{{{0, 0}}, {{32'000, 32'000}}};
    EXPECT_LE(BedShape(points, {.width = 10}, square_lattice(32'000, 1)).tiles().size(), 3 * 32'000 / 64);
}

TEST(BedShape, RefusesWhatItCannotShape) {
    const auto shape = [](const std::vector<BedPoint>& points, BedSettings settings) {
        return [=] { return BedShape(points, settings, square_lattice(32'000, 1)).tiles(); };
    };
    expect_refusal(shape({{{1, 1}}, {{9, 9}}}, {}), {"no width", "--width"});
    expect_refusal(shape({{{1, 1}}, {{1, 1}}}, {.width = 4}), {"two different points"});
    expect_refusal(shape({{{1, 1}}, {{9, 9}}}, {.width = 4, .depth = -1}), {"bed depth is -1"});
    expect_refusal(shape({{{1, 1}}, {{9, 9}, std::nan("")}}, {.width = 4}), {"z of the spline's point 2"});
    expect_refusal(shape({{{1, 1}}, {{1e8, 9}}}, {.width = 4}), {"stray point"});
    expect_refusal(shape({{{1, 1}}, {{9, 9}}}, {.width = 50'000}), {"limit of 8192 tiles"});
}

} // namespace
} // namespace headwater::test
