#include "io/png.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "core/random.hpp"
#include "io/gdal_access.hpp"
#include "support/scratch.hpp"

namespace headwater::test {
namespace {

using Byte = std::function<std::uint8_t(int column, int row, std::size_t within)>;

PaintPixels painting(const PngLayout& layout, const Byte& byte) {
    return [=](Window run, std::span<std::uint8_t> bytes) {
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = byte(run.column + static_cast<int>(i / layout.pixel_size()), run.row, i % layout.pixel_size());
        }
    };
}

/// How many values GDAL reads otherwise than `byte` gives them.
int misread(const std::string& png, const PngLayout& layout, const Byte& byte) {
    Scratch scratch;
    scratch.write("picture.png", png);
    const GdalScope gdal;
    const Dataset file = open_raster(scratch / "picture.png");
    const Window whole{0, 0, layout.columns, layout.rows};
    std::vector<int> values(whole.size());
    int wrong = 0;
    for (std::size_t band = 0; band < layout.pixel_size() * 8 / static_cast<std::size_t>(layout.bits); ++band) {
        EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file.get(), static_cast<int>(band) + 1), GF_Read, 0, 0, whole.columns,
                               whole.rows, values.data(), whole.columns, whole.rows, GDT_Int32, 0, 0),
                  CE_None);
        for_each_sample(whole, [&](int column, int row) {
            const int value = layout.bits == 8 ? byte(column, row, band)
                                               : 256 * byte(column, row, 2 * band) + byte(column, row, 2 * band + 1);
            wrong += values[whole.slot(column, row)] != value ? 1 : 0;
        });
    }
    return wrong;
}

std::uint8_t grain(int column, int row, std::size_t within) {
    return static_cast<std::uint8_t>(stir(stir(within, column), row));
}

constexpr std::array<PngLayout, 4> png_layouts{{{1, 1, PngColour::grey, 8},
                                                {70, 131, PngColour::grey, 16},
                                                {33, 64, PngColour::rgb, 8},
                                                {90, 200, PngColour::rgba, 8}}};

TEST(Png, HoldsItsPixelsWhicheverFilterSuitsThem) {
    const std::vector<Byte> pictures{
        grain, [](int column, int, std::size_t within) { return grain(column, 0, within); },
        [](int, int row, std::size_t within) { return grain(0, row, within); },
        [](int column, int row, std::size_t within) { return grain(column / 3, row / 3, within); }};
    for (const PngLayout& layout : png_layouts) {
        for (const Byte& picture : pictures) {
            EXPECT_EQ(misread(png_file(layout, painting(layout, picture)), layout, picture), 0) << layout.rows;
        }
    }
}

TEST(Png, ASparseOneHasItsBackgroundRoundItsParts) {
    for (const PngLayout& layout : png_layouts) {
        const Window whole{0, 0, layout.columns, layout.rows};
        const std::vector<std::uint8_t> background{128, 7, 0, 255};
        // Two that touch, one across two strips, and one in the last corner.
        std::vector<Window> parts{
            {0, 2, 9, 9}, {9, 5, 4, 3}, {20, 60, 5, 9}, {whole.columns - 3, whole.rows - 2, 3, 2}};
        std::ranges::transform(parts, parts.begin(), [&](Window part) { return part.clipped(whole); });
        const Byte expected = [&](int column, int row, std::size_t within) {
            const bool painted = std::ranges::any_of(parts, [&](Window part) { return part.contains(column, row); });
            return painted ? grain(column, row, within) : background[within];
        };
        const std::string png =
            sparse_png_file(layout, std::span(background).first(layout.pixel_size()), parts, painting(layout, grain));
        EXPECT_EQ(misread(png, layout, expected), 0) << layout.rows;
    }
}

} // namespace
} // namespace headwater::test
