#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>

#include "terraform/maps.hpp"

namespace headwater::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Terraform, KeepsEachKindOfPicture) {
    const auto picture = [&](const char* name, Raster raster, const char* driver = "PNG") {
        raster.columns = raster.rows = map_side;
        return TerrainFile{.file = raster.save(folder / name, driver), .height_range = {{0, 255}}};
    };
    const auto with_alpha = [](int last) {
        return [last](int c, int r, int band) { return band == last ? c % 7 * 40 : hilly(c, r); };
    };
    const auto reversed_greys = [](GDALRasterBandH band) {
        GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
        for (short i = 0; i < 256; ++i) {
            const auto grey = static_cast<short>(255 - i);
            const GDALColorEntry entry{grey, grey, grey, 255};
            GDALSetColorEntry(palette, i, &entry);
        }
        GDALSetRasterColorTable(band, palette);
        GDALDestroyColorTable(palette);
    };
    round_trip(picture("grey.png", {.type = GDT_Byte, .value = hilly, .nodata = 0}), 0.51);
    round_trip(picture("alpha.png", {.bands = 2, .type = GDT_Byte, .value = with_alpha(2)}), 0.51);
    round_trip(picture("rgba.png", {.bands = 4, .type = GDT_Byte, .value = with_alpha(4)}), 0.51);
    round_trip(picture("rgb16.png", {.bands = 3, .type = GDT_UInt16, .value = hilly_16}), 0.002);
    round_trip(picture("red.png", {.bands = 3,
                                   .type = GDT_Byte,
                                   .value = [](int c, int r, int band) { return band == 1 ? hilly(c, r) : 0; }}),
               0.51);
    round_trip(picture("tinted.png", {.bands = 3,
                                      .type = GDT_Byte,
                                      .value = [](int c, int r, int band) { return hilly(c, r) + 0.3 * band; }}),
               0.51);
    round_trip(picture("palette.png", {.type = GDT_Byte, .value = hilly, .adjust = reversed_greys}), 0.51);
    TerrainFile nibbles =
        picture("nibbles.png",
                {.type = GDT_Byte, .value = [](int c, int r, int) { return 5 + (c + r) % 11; }, .options = "NBITS=4"});
    nibbles.height_range = {{0, 15}};
    round_trip(nibbles, 0.51);
    round_trip(picture("grey.pgm", {.type = GDT_UInt16, .value = hilly_16}, "PNM"), 0.002);
    round_trip(picture("grey.bmp", {.type = GDT_Byte, .value = hilly}, "BMP"), 0.51);
    round_trip(picture("rgb.bmp", {.bands = 3, .type = GDT_Byte, .value = hilly}, "BMP"), 0.51);
}

TEST_F(Terraform, KeepsEveryOtherChunkOfAPng) {
    const fs::path file = Raster{.columns = map_side,
                                 .rows = map_side,
                                 .type = GDT_UInt16,
                                 .value = hilly_16,
                                 .options = "TITLE=Vale PNG_GAMMA=0.5"}
                              .save(folder / "map.png", "PNG");
    const std::string before = bytes_of(folder.write("map.png", bytes_of(file) + "an editor's trailer"));
    terraform({.file = file, .height_range = {{0, 300}}}, east_bed, do_it);
    EXPECT_THAT(before.substr(0, before.find("IDAT")), HasSubstr("Vale"));
    EXPECT_TRUE(bytes_of(file).starts_with(before.substr(0, before.find("IDAT") - 4)));
    EXPECT_TRUE(bytes_of(file).ends_with(before.substr(before.rfind("IEND"))));
}

TEST_F(Terraform, KeepsEachKindOfElevationModel) {
    const auto model = [&](const char* name, GDALDataType type, const char* options, const char* driver = "GTiff",
                           const std::function<void(GDALRasterBandH)>& adjust = {}) {
        const Raster raster{.columns = map_side,
                            .rows = map_side,
                            .type = type,
                            .value = [](int c, int r, int) { return c == 33 ? -9999 : hilly(c, r); },
                            .transform = plain_place,
                            .crs = "EPSG:32633",
                            .nodata = -9999,
                            .adjust = adjust,
                            .options = options};
        return TerrainFile{.file = raster.save(folder / name, driver)};
    };
    const auto in_feet = [](GDALRasterBandH band) {
        GDALSetRasterUnitType(band, "ft");
        GDALSetRasterScale(band, -0.5);
        GDALSetRasterOffset(band, 900);
        GDALSetMetadataItem(band, "SURVEY", "spring", nullptr);
    };
    round_trip(model("lzw.tif", GDT_Float32, "COMPRESS=LZW PREDICTOR=3"), 1e-4);
    round_trip(model("feet.tif", GDT_Int16, "COMPRESS=DEFLATE PREDICTOR=2", "GTiff", in_feet), 0.077);
    round_trip(
        model("cog.tif", GDT_Int16, "COMPRESS=DEFLATE PREDICTOR=YES BLOCKSIZE=128 OVERVIEW_COUNT=2", "COG", in_feet),
        0.077);
    round_trip(model("big.tif", GDT_Float32, "COMPRESS=DEFLATE BIGTIFF=YES ENDIANNESS=BIG BLOCKYSIZE=8"), 1e-4);
    round_trip(model("envi.bil", GDT_Float32, "", "EHdr"), 1e-4);
    // These come back to the byte.
    for (const TerrainFile& map :
         {model("double.tif", GDT_Float64, "ENDIANNESS=BIG TILED=YES BLOCKXSIZE=48 BLOCKYSIZE=32"),
          model("float.asc", GDT_Float32, "DECIMAL_PRECISION=2", "AAIGrid"),
          model("whole.asc", GDT_Int16, "", "AAIGrid")}) {
        const std::string bytes = bytes_of(map.file);
        round_trip(map, map.file.stem() == "whole" ? 0.51 : 1e-4);
        EXPECT_TRUE(bytes_of(map.file) == bytes);
    }
}

TEST_F(Terraform, KeepsAnExrAndABigEndianRawFile) {
    std::vector<Imf::Rgba> pixels;
    std::string big;
    for_each_sample(whole_map, [&](int c, int r) {
        const auto height = static_cast<float>(hilly(c, r));
        pixels.emplace_back(height, height, height, static_cast<float>(c));
        const std::string little = r16_of({hilly_16(c, r, 1)});
        big.append(little.rbegin(), little.rend());
    });
    {
        Imf::Header header(map_side, map_side);
        header.insert("owner", Imf::StringAttribute("the vale's maker"));
        Imf::RgbaOutputFile output((folder / "map.exr").c_str(), header);
        output.setFrameBuffer(pixels.data(), 1, map_side);
        output.writePixels(map_side);
    }
    const TerrainFile raw{
        .file = folder.write("map.raw", big), .height_range = {{0, 300}}, .byte_order = ByteOrder::big};
    for (const TerrainFile& map : {TerrainFile{.file = folder / "map.exr"}, raw}) {
        const std::string bytes = bytes_of(map.file);
        const float height = read(map).at(20, 39);
        terraform(map, east_bed, do_it);
        EXPECT_NEAR(read(map).at(20, 39), height - 3, 0.01);
        revert_all({.file = map.file}, do_it);
        EXPECT_TRUE(bytes_of(map.file) == bytes);
    }
}

TEST_F(Terraform, OverviewsShowTheBed) {
    for (const auto& [name, method, access] : {std::tuple{"packed.tif", "AVERAGE", GA_Update},
                                               {"inside.tif", "NEAREST", GA_Update},
                                               {"beside.tif", "NEAREST", GA_ReadOnly},
                                               {"beside.png", "AVERAGE", GA_ReadOnly}}) {
        const GdalScope gdal;
        const auto add_overviews = [how = method, way = access](const TerrainFile& map) {
            std::array levels{2, 4};
            const Dataset dataset(GDALOpen(map.file.c_str(), way));
            EXPECT_EQ(GDALBuildOverviews(dataset.get(), how, 2, levels.data(), 0, nullptr, nullptr, nullptr), CE_None);
            return map;
        };
        const auto overview = [](const TerrainFile& map, int level) {
            return band_of(GDALGetOverview(GDALGetRasterBand(open_raster(map.file).get(), 1), level));
        };
        const TerrainFile map = add_overviews(save(name, original));
        terraform(map, east_bed, do_it);
        const TerrainFile rebuilt = add_overviews(save(std::string("fresh-") + name, values_of(map.file)));
        for (const int level : {0, 1}) {
            EXPECT_THAT(overview(map, level), testing::Pointwise(testing::DoubleNear(1), overview(rebuilt, level)))
                << name;
        }
    }
}

TEST_F(Terraform, NoSampleBecomesNoData) {
    for (const GDALDataType type : {GDT_Int16, GDT_Float32}) {
        const Raster raster{.columns = map_side,
                            .rows = map_side,
                            .type = type,
                            .value = [](int, int, int) { return 103; },
                            .transform = plain_place,
                            .nodata = 100};
        const TerrainFile map{.file = raster.save(folder / fmt::format("{}.tif", GDALGetDataTypeName(type)))};
        terraform(map, east_bed, do_it);
        const double deepest = std::ranges::min(values_of(map.file));
        EXPECT_GT(deepest, 100.0001);
        EXPECT_LE(deepest, type == GDT_Int16 ? 101 : 100.01);
    }
}

TEST_F(Terraform, WidthsAreTrueMetresInDegreesInFeetAndOnATurnedGrid) {
    struct Case {
        std::array<double, 6> place;
        const char* crs;
        double metres_a_column;
    };
    // At 60° north, a degree of longitude is 55,800 m.
    for (const auto& [place, crs, metres] :
         {Case{{10, 2e-5, 0, 60.0008, 0, -2e-5}, "EPSG:4326", 1.116}, Case{{2e6, 2, 0, 5e5, 0, 2}, "EPSG:2263", 0.6096},
          Case{{5e5, 0.6, 0.8, 4e6, 0.8, -0.6}, "EPSG:32633", 1}}) {
        const Raster raster{.columns = map_side,
                            .rows = map_side,
                            .value = [](int, int, int) { return 20; },
                            .transform = place,
                            .crs = crs};
        const TerrainFile map{.file = raster.save(folder / fmt::format("{}.tif", metres))};
        const auto down_the_middle = [&, &t = place](double row) {
            return Vec2{t[0] + t[1] * 40.5 + t[2] * row, t[3] + t[4] * 40.5 + t[5] * row};
        };
        terraform(map, straight_bed("brook", down_the_middle(0), down_the_middle(80)), do_it);
        const Values values = values_of(map.file);
        for (int column = 25; column < 55; ++column) {
            const double t = std::min(1.0, std::abs(column - 40) * metres / 6);
            EXPECT_NEAR(values[whole_map.slot(column, 40)], 20 - 3 * (1 - t * t), 0.002) << crs << " " << column;
        }
    }
}

TEST_F(Terraform, ReadsASplinesHeightsAndWidths) {
    const std::vector<BedPoint> wanted{{{500, 700}, 12.5, 4}, {{600, 700}, 11, 6}, {{600, 800}, 9, 8}};
    const auto points_in = [&](const char* name, const std::string& text) {
        return read_spline({folder.write(name, text)}, context).points;
    };
    const auto line = [](const char* properties, const char* points) {
        return fmt::format(
            R"({{"type":"Feature","properties":{{{}}},"geometry":{{"type":"LineString","coordinates":{}}}}})",
            properties, points);
    };
    EXPECT_EQ(points_in("a.csv", "x,y,z,width\n500,700,12.5,4\n600,700,11,6\n600,800,9,8\n"), wanted);
    EXPECT_EQ(points_in("b.csv", "\xEF\xBB\xBF"
                                 "Brook\r\nWidth (m);Z;X;Y\r\n4;12,5;500;700\r\n6;11;600;700\r\n8;9;600;800\r\n"),
              wanted);
    EXPECT_EQ(points_in("a.geojson", line(R"("width":[4,6,8])", "[[500,700,12.5],[600,700,11],[600,800,9]]")), wanted);
    EXPECT_THAT(points_in("c.csv", "x,y,z,width\n500,700,,4\n600,700,0,\n"),
                ElementsAre(BedPoint{{500, 700}, {}, 4}, BedPoint{{600, 700}, 0, {}}));
    EXPECT_THAT(points_in("feet.csv", "x,y,Z [cm],Width (ft)\n500,700,1250,10\n600,700,,\n"),
                ElementsAre(BedPoint{{500, 700}, 12.5, 3.048}, BedPoint{{600, 700}}));
    EXPECT_EQ(notices, "");
    EXPECT_THAT(points_in("flat.geojson", line(R"("width":5)", "[[500,700,0],[600,700,0]]")),
                ElementsAre(BedPoint{{500, 700}, {}, 5}, BedPoint{{600, 700}, {}, 5}));
    EXPECT_THAT(notices, HasSubstr("measured from the ground"));
    expect_refusal([&] { return points_in("d.csv", "x,y,z\n1,2,high\n3,4,5\n"); }, {"d.csv", "\"high\""});
    expect_refusal([&] { return points_in("e.geojson", line(R"("width":[1,2,3])", "[[500,700],[600,700]]")); },
                   {"2 points, 3 widths"});
}

} // namespace
} // namespace headwater::test
