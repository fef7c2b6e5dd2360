#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "io/water/map_files.hpp"
#include "io/water/samples.hpp"
#include "io/water/textures.hpp"

namespace headwater::test {
namespace {

TEST(MapFiles, AMaskDecodesToItsValuesAcrossTilesAndEdges) {
    const Window extent{0, 0, 200, 131};
    Mask mask(extent, 0);
    for (const Window part : {Window{0, 0, 70, 3}, Window{190, 120, 10, 11}, Window{127, 64, 1, 1}}) {
        for_each_sample(part, [&](int c, int r) { mask(c, r) = static_cast<std::uint8_t>(stir(stir(0, c), r)); });
    }
    Scratch scratch;
    const Heightmap read = band_of(scratch.write("mask.png", mask_png(mask)), 1);
    ASSERT_EQ(read.window(), extent);
    for_each_sample(extent, [&](int c, int r) { ASSERT_EQ(read.at(c, r), mask.at(c, r)) << c << ", " << r; });
}

TEST(MapFiles, FlowDecodesEastAndSouth) {
    FlowMap flow({0, 0, 130, 70}, {});
    flow(0, 0) = {0, -19};
    EXPECT_EQ(flow_scale_of(flow), 36);
    flow(0, 0) = {-4, 4};
    flow(63, 5) = {0.3F, -2.5F};
    flow(129, 69) = {4, 0.01F};
    EXPECT_EQ(flow_scale_of(flow), 18);
    Scratch scratch;
    const auto file = scratch.write("flow.png", flow_png(flow, 4));
    const Heightmap red = band_of(file, 1);
    const Heightmap green = band_of(file, 2);
    for_each_sample(flow.extent(), [&](int c, int r) {
        ASSERT_NEAR((red.at(c, r) - 32768) / 32767 * 4, flow.at(c, r)[0], 2.0 / 32767);
        ASSERT_NEAR((green.at(c, r) - 32768) / 32767 * 4, -flow.at(c, r)[1], 2.0 / 32767);
    });
}

TEST(MapFiles, AGisFindsAPicturesPlace) {
    const Grid grid{20, 10, 500'000.25, 4'200'000.1, 2.5, 3, Raster::wkt_for("EPSG:32611")};
    Scratch scratch;
    scratch.write("mask.png.aux.xml", georeferencing_xml(grid));
    const GdalScope gdal;
    const Dataset picture = open_raster(scratch.write("mask.png", mask_png(Mask(grid.whole(), 0))));
    std::array<double, 6> transform{};
    ASSERT_EQ(GDALGetGeoTransform(picture.get(), transform.data()), CE_None);
    EXPECT_THAT(transform, testing::ElementsAre(500'000.25, 2.5, 0, 4'200'000.1, 0, -3));
    EXPECT_THAT(GDALGetProjectionRef(picture.get()), testing::HasSubstr("UTM zone 11N"));
}

TEST(Textures, BricksTileAndHaveTheirSize) {
    Scratch scratch;
    const Heightmap blue = band_of(scratch.write("brick.png", brick_png()), 3);
    const int size = blue.grid().columns;
    const auto jump = [&](int from, int to, bool across) {
        double sum = 0;
        for (int i = 0; i < size; ++i) {
            sum += std::abs(across ? blue.at(from, i) - blue.at(to, i) : blue.at(i, from) - blue.at(i, to));
        }
        return sum;
    };
    // The edges cut the pattern where its middle does.
    for (const bool across : {true, false}) {
        EXPECT_LT(jump(size - 1, 0, across), 2 * jump(size / 2 - 1, size / 2, across));
    }
    const auto joints_along = [&](int step_across, int step_down) {
        const auto is_mortar = [&](int i) {
            return blue.at((8 + i * step_across) % size, (20 + i * step_down) % size) > 105;
        };
        int joints = 0;
        for (int i = 0; i < size; ++i) {
            joints += !is_mortar(i) && is_mortar(i + 1) ? 1 : 0;
        }
        return joints;
    };
    EXPECT_EQ(joints_along(1, 0), 4);
    EXPECT_EQ(joints_along(0, 1), 12);
}

TEST(Textures, PuffsAreSoftDifferentAndClearAtTheirEdges) {
    Scratch scratch;
    const Heightmap alpha = band_of(scratch.write("spray.png", spray_atlas_png()), 4);
    const int size = alpha.grid().columns / spray_atlas_size;
    const Window square{0, 0, size, size};
    const auto opacity = [&](int puff, int c, int r) {
        return alpha.at(puff % spray_atlas_size * size + c, puff / spray_atlas_size * size + r) / 255;
    };
    for (int puff = 0; puff < spray_atlas_size * spray_atlas_size; ++puff) {
        double cover = 0;
        for_each_sample(square, [&](int c, int r) {
            cover += opacity(puff, c, r);
            ASSERT_TRUE(square.grown(-2).contains(c, r) || opacity(puff, c, r) == 0);
            ASSERT_LT(std::abs(opacity(puff, c, r) - opacity(puff, std::max(0, c - 1), r)), 0.4);
        });
        EXPECT_GT(cover, 0.1 * size * size);
        for (int other = 0; other < puff; ++other) {
            double difference = 0;
            for_each_sample(square,
                            [&](int c, int r) { difference += std::abs(opacity(puff, c, r) - opacity(other, c, r)); });
            EXPECT_GT(difference, 0.2 * cover) << puff << " and " << other;
        }
    }
}

} // namespace
} // namespace headwater::test
