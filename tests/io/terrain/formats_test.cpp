#include <ImfRgbaFile.h>

#include <bit>
#include <cmath>

#include "support/rasters.hpp"

namespace headwater::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string raw_bytes(int count, int size, ByteOrder order, const std::function<std::uint32_t(int)>& bits) {
    std::string bytes;
    for (int i = 0; i < count; ++i) {
        for (int byte = 0; byte < size; ++byte) {
            bytes += static_cast<char>(bits(i) >> (8 * (order == ByteOrder::little ? byte : size - 1 - byte)));
        }
    }
    return bytes;
}

std::uint32_t ramp(int i) { return 1000 + 7 * i; }
std::uint32_t float_ramp(int i) { return std::bit_cast<std::uint32_t>(100.0F + static_cast<float>(i)); }

void set_palette(GDALRasterBandH band, int tint) {
    GDALColorTableH table = GDALCreateColorTable(GPI_RGB);
    for (int i = 0; i < 100; ++i) {
        const auto grey = static_cast<short>(200 - i);
        const GDALColorEntry entry{grey, grey, static_cast<short>(grey + tint), 255};
        GDALSetColorEntry(table, i, &entry);
    }
    GDALSetRasterColorTable(band, table);
    GDALDestroyColorTable(table);
}

TEST_F(TerrainFiles, GreyReadsTheSameInEveryKindOfImage) {
    for (const int bands : {1, 2, 3, 4}) {
        for (const int step : {1, 257}) {
            const Raster image{
                .bands = bands, .type = step == 1 ? GDT_Byte : GDT_UInt16, .value = [&](int c, int r, int band) {
                    return step * (bands % 2 == 0 && band == bands ? 255 : c + 10 * r);
                }};
            const Heightmap map = read({image.save(folder / "a.png", "PNG"), 2.0, {{-10, 500}}});
            EXPECT_FLOAT_EQ(map.at(Vec2{0, 0}), -10 + 2 * 20) << bands << " bands";
            EXPECT_FLOAT_EQ(map.at(Vec2{6, 4}), -10 + 2 * 3);
        }
    }
    EXPECT_EQ(notices, "");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1) << "it left a side file";
}

TEST_F(TerrainFiles, AnImageAloneGetsDefaultsAndSaysSo) {
    const auto file =
        Raster{.type = GDT_UInt16, .value = [](int c, int, int) { return c * 257; }}.save(folder / "a.png", "PNG");
    EXPECT_FLOAT_EQ(read({file}).at(Vec2{3, 0}), 3);
    EXPECT_THAT(notices, AllOf(HasSubstr("`cell_size`"), HasSubstr("`height_range`")));
    EXPECT_DOUBLE_EQ(open_terrain({file})->height_step(), 1.0 / 257);
    const TerrainSummary summary = summarise_terrain({file});
    EXPECT_TRUE(summary.needs_cell_size && summary.needs_height_range);
    EXPECT_EQ(summary.extent.high, (Vec2{3, 2}));
}

TEST_F(TerrainFiles, LowBitDepthsSpanTheRange) {
    const Raster image{.type = GDT_Byte, .value = [](int c, int, int) { return c; }, .options = "NBITS=2"};
    EXPECT_EQ(read({image.save(folder / "a.png", "PNG"), 1.0, {{0, 30}}}).at(3, 0), 30);
}

TEST_F(TerrainFiles, AnInterlacedPngOf16BitsKeepsItsByteOrder) {
    // The samples are 1, 258, 513 and 256, and 258 is the colour key. GDAL cannot write such a file.
    int size = 0;
    const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(
        CPLHexToBinary("89504e470d0a1a0a0000000d4948445200000002000000021000000001704abe2d0000000274524e53010281869d"
                       "550000001349444154789c636060646064626062646400000034000956038d650000000049454e44ae426082",
                       &size),
        VSIFree);
    const auto file = folder.write("a.png", std::string(bytes.get(), bytes.get() + size));
    EXPECT_THAT(read({file, 1.0, {{0, 65535}}}).samples(), testing::ElementsAre(1, testing::IsNan(), 513, 256));
}

TEST_F(TerrainFiles, AGridThatStartsWithNanIsReadOrSaysHowToMendIt) {
    const std::string header = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value nan\n";
    try {
        EXPECT_EQ(read({folder.write("a.asc", header + "nan 1.5\n2 3\n")}).at(1, 0), 1.5);
    } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("Put a space"));
    }
    EXPECT_THAT(read({folder.write("b.asc", header + " nan 1.5\n2 3\n")}).samples(),
                testing::ElementsAre(testing::IsNan(), 1.5, 2, 3));
}

TEST_F(TerrainFiles, RefusesATileThatTheFileCannotHold) {
    const GdalScope gdal;
    const CPLStringList options(
        CSLTokenizeString("TILED=YES BLOCKXSIZE=16384 BLOCKYSIZE=16384 COMPRESS=DEFLATE SPARSE_OK=YES"));
    GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), gdal_path(folder / "a.tif").c_str(), 4, 4, 1, GDT_Float32,
                         options.List()));
    EXPECT_THAT(refusal_of({folder / "a.tif"}), HasSubstr("claims a strip or tile of 1074 MB"));
}

TEST_F(TerrainFiles, APaletteGivesItsGreysAndColourIsRefused) {
    Raster image{.type = GDT_Byte, .adjust = [](GDALRasterBandH band) { set_palette(band, 0); }};
    EXPECT_EQ(read({image.save(folder / "a.png", "PNG")}).at(3, 2), 200 - 23);
    image.adjust = [](GDALRasterBandH band) { set_palette(band, 40); };
    EXPECT_THAT(refusal_of({image.save(folder / "b.png", "PNG")}), HasSubstr("colour picture"));
    const Raster photo{.bands = 3, .type = GDT_Byte, .value = [](int, int, int band) { return 50 * band; }};
    EXPECT_THAT(refusal_of({photo.save(folder / "c.png", "PNG")}), HasSubstr("colour picture"));
}

TEST_F(TerrainFiles, TransparencyIsNoDataWithANoticeUnlessNodataIsSet) {
    const Raster keyed{.type = GDT_Byte, .nodata = 11};
    const Raster alpha{.bands = 2, .type = GDT_Byte, .value = [](int c, int r, int band) {
                           return c + 10 * r - (band == 2 && c == 1 && r == 1 ? 11 : 1 - band);
                       }};
    for (const auto& file : {keyed.save(folder / "a.png", "PNG"), alpha.save(folder / "b.png", "PNG")}) {
        notices.clear();
        EXPECT_TRUE(std::isnan(read({file}).at(1, 1)));
        EXPECT_THAT(notices, HasSubstr("1 transparent"));
        EXPECT_EQ(read({.file = file, .nodata = -1}).at(1, 1), 11);
    }
}

TEST_F(TerrainFiles, EveryKindOfHoleBecomesTheSameNan) {
    const std::array<double, 5> stored{999, -NAN, INFINITY, -3.4e38, -500};
    const Raster raster{.columns = 5, .value = [&](int c, int, int) { return stored.at(c); }, .nodata = 999};
    const Heightmap map = read({raster.save(folder / "a.tif")});
    for (int column = 0; column < 4; ++column) {
        EXPECT_EQ(std::bit_cast<std::uint32_t>(map.at(column, 0)), std::bit_cast<std::uint32_t>(no_data));
    }
    EXPECT_EQ(map.at(4, 0), -500);
    EXPECT_THAT(refusal_of({.file = folder / "a.tif", .nodata = -500}), HasSubstr("no valid cell"));
}

TEST_F(TerrainFiles, AnUndeclaredMarkerIsNoHeight) {
    const Raster raster{.value = [](int c, int, int) { return c == 0 ? -9999 : 5; }};
    EXPECT_TRUE(std::isnan(read({raster.save(folder / "a.tif")}).at(0, 0)));
    EXPECT_THAT(notices, HasSubstr("3 samples"));
}

TEST_F(TerrainFiles, ScaleOffsetAndUnitApplyInTurn) {
    const auto file = Raster{
        .type = GDT_Int16, .adjust = [](GDALRasterBandH band) {
            GDALSetRasterScale(band, 0.5);
            GDALSetRasterOffset(band, 100);
            GDALSetRasterUnitType(band, "Feet");
        }}.save(folder / "a.tif");
    EXPECT_FLOAT_EQ(read({file}).at(0, 2), 110 * 0.3048);
    EXPECT_FLOAT_EQ(read({.file = file, .height_unit = HeightUnit::metre}).at(0, 2), 110);
    EXPECT_THAT(refusal_of({.file = file, .height_range = {{0, 1}}, .height_unit = HeightUnit::foot}),
                HasSubstr("Remove one"));
}

TEST_F(TerrainFiles, ReadsTheDataWindowOfAnExr) {
    const auto file = folder / "a.EXR";
    const std::vector<Imf::Rgba> pixels{{0, 0, 0}, {0.25, 0.25, 0.25}, {0.5, 0.5, 0.5}, {1, 0, 0}};
    {
        const Imath::Box2i area({0, 0}, {1, 1});
        Imf::RgbaOutputFile output(file.c_str(), Imath::Box2i({-3, -3}, {5, 5}), area);
        output.setFrameBuffer(pixels.data(), 1, 2);
        output.writePixels(2);
    }
    EXPECT_THAT(read({file, 1.0, {{10, 110}}}).samples(), testing::ElementsAre(10, 35, 60, 110));
    EXPECT_EQ(read({file}).at(1, 0), 0.25);
    EXPECT_THAT(notices, HasSubstr("from 0 to 1"));
    EXPECT_TRUE(summarise_terrain({file}).needs_height_range);
    std::filesystem::resize_file(file, file_size(file) - 8);
    EXPECT_THAT(refusal_of({file}), HasSubstr("cut short"));
}

TEST_F(TerrainFiles, HeaderlessFilesAreSquareUnlessTold) {
    const auto square = folder.write("a.raw", raw_bytes(16 * 16, 2, ByteOrder::little, ramp));
    EXPECT_EQ(read({square, 1.0, {{0, 65535}}}).at(1, 2), ramp(33));
    const auto oblong = folder.write("b.R16", raw_bytes(6 * 4, 2, ByteOrder::little, ramp));
    EXPECT_THAT(refusal_of({oblong}), HasSubstr("`samples"));
    EXPECT_THAT(refusal_of({.file = oblong, .samples = {{6, 5}}}), HasSubstr("6 x 5"));
    EXPECT_EQ(read({.file = oblong, .height_range = {{0, 65535}}, .samples = {{6, 4}}}).at(1, 2), ramp(13));
    const std::string floats = raw_bytes(8 * 8, 4, ByteOrder::little, float_ramp);
    EXPECT_EQ(read({folder.write("c.r32", floats)}).at(1, 2), 117);
    EXPECT_FALSE(summarise_terrain({folder / "c.r32"}).needs_height_range);
    EXPECT_THAT(refusal_of({folder.write("c.raw", floats)}), AllOf(HasSubstr("8 x 8 floats"), HasSubstr("`samples")));
}

TEST_F(TerrainFiles, SwappedBytesAreNotReadAsNoise) {
    const auto whole = folder.write("a.r16", raw_bytes(16 * 16, 2, ByteOrder::big, ramp));
    const auto floats = folder.write("a.r32", raw_bytes(16 * 16, 4, ByteOrder::big, float_ramp));
    EXPECT_THAT(refusal_of({whole}), HasSubstr("`byte_order"));
    EXPECT_THAT(refusal_of({floats}), HasSubstr("`byte_order"));
    EXPECT_EQ(read({.file = floats, .byte_order = ByteOrder::big}).at(5, 0), 105);
    const auto widened = folder.write("b.r16", raw_bytes(16 * 16, 2, ByteOrder::little, [](int i) { return i * 256; }));
    EXPECT_EQ(read({widened, 1.0, {{0, 65535}}}).at(5, 0), 5 * 256);
}

TEST_F(TerrainFiles, TruncatedFilesAreRefusedByName) {
    Raster raster{.columns = 90, .rows = 90, .type = GDT_Byte, .value = [](int c, int r, int) {
                      return (c * c + 31 * r * c) % 251;
                  }};
    const std::vector<std::array<const char*, 3>> kinds{{"a.png", "PNG", ""},
                                                        {"a.jpg", "JPEG", ""},
                                                        {"a.bmp", "BMP", ""},
                                                        {"a.asc", "AAIGrid", ""},
                                                        {"a.tif", "GTiff", ""},
                                                        {"b.tif", "GTiff", "COMPRESS=DEFLATE"},
                                                        {"c.tif", "GTiff", "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16"}};
    for (const auto& [name, driver, options] : kinds) {
        raster.options = options;
        const auto file = raster.save(folder / name, driver);
        ASSERT_EQ(read({file}).grid().rows, 90);
        for (const std::uintmax_t size : {file_size(file) * 9 / 10, std::uintmax_t{20}, std::uintmax_t{0}}) {
            std::filesystem::resize_file(file, size);
            EXPECT_THAT(refusal_of({file}), HasSubstr(name)) << size << " bytes";
        }
    }
}

TEST_F(TerrainFiles, RefusesAHugeRasterFromItsHeader) {
    const auto file = folder.write("a.asc", "ncols 90000\nnrows 90000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n");
    EXPECT_THAT(refusal_of({file}), HasSubstr("a.asc"));
    const auto mosaic =
        folder.write("a.vrt", R"(<VRTDataset rasterXSize="90000" rasterYSize="90000"><VRTRasterBand/></VRTDataset>)");
    EXPECT_THAT(refusal_of({mosaic}), HasSubstr("over the limit"));
    EXPECT_THAT(refusal_of({.file = Raster{}.save(folder / "a.tif"), .cell_size = 1000, .resample = 0.05}),
                HasSubstr("`resample`"));
}

TEST_F(TerrainFiles, AMosaicMayDrawOnlyOnLocalFiles) {
    const auto mosaic = [&](const std::string& source) {
        return folder.write("a.vrt", R"(<VRTDataset rasterXSize="4" rasterYSize="3"><VRTRasterBand dataType="Float32">
            <SimpleSource><SourceFilename relativeToVRT="1">)" +
                                         source + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
    };
    const auto tile = Raster{}.save(folder / "tile.tif");
    EXPECT_EQ(read({mosaic("tile.tif")}).at(3, 2), 23);
    EXPECT_THAT(open_terrain({mosaic("tile.tif")})->files(), testing::Contains(tile));
    EXPECT_THAT(refusal_of({mosaic("/vsisubfile/0," + tile.string())}), HasSubstr("not a file on this computer"));
    EXPECT_THAT(refusal_of({"/vsisubfile/0," + tile.string()}), HasSubstr("no such file"));
}

TEST_F(TerrainFiles, ReadingCanBeCancelled) {
    const std::atomic<bool> cancel = true;
    context.cancel = &cancel;
    EXPECT_THROW(static_cast<void>(read({Raster{}.save(folder / "a.tif")})), Cancelled);
}

} // namespace
} // namespace headwater::test
