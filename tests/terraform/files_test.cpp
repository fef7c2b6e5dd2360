#include "headwater/terraform.hpp"

#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <fmt/core.h>

#include <random>
#include <thread>

#include "cli/program.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Values = std::vector<double>;

constexpr int map_side = 80;
constexpr Window whole_map{0, 0, map_side, map_side};
constexpr std::array<double, 6> plain_place{-0.5, 1, 0, map_side - 0.5, 0, -1};
constexpr EditMode do_it = EditMode::apply;

double hilly(int column, int row, int /*band*/ = 1) {
    return 150 + 0.4 * column + 9 * std::sin(column * 0.21) * std::cos(row * 0.17);
}
double hilly_16(int column, int row, int /*band*/) { return std::round(200 * hilly(column, row)); }

Riverbed straight_bed(const std::string& name, Vec2 from, Vec2 to, double depth = 3) {
    return {name, {{{from}, {to}}, ""}, {.width = 12, .depth = depth}};
}
const Riverbed east_bed = straight_bed("east", {-20, 40}, {100, 40});
const Riverbed north_bed = straight_bed("north", {40, -20}, {40, 100}, 5);

Values band_of(GDALRasterBandH band) {
    const Window all{0, 0, GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)};
    Values values(all.size());
    EXPECT_EQ(GDALRasterIO(band, GF_Read, 0, 0, all.columns, all.rows, values.data(), all.columns, all.rows,
                           GDT_Float64, 0, 0),
              CE_None);
    return values;
}

/// Every band as GDAL reads it, or the 16-bit samples of an r16 file.
Values values_of(const fs::path& file) {
    Values values;
    if (file.extension() == ".r16") {
        const std::string bytes = bytes_of(file);
        for (std::size_t i = 0; i < bytes.size(); i += 2) {
            values.push_back(static_cast<unsigned char>(bytes[i]) + 256 * static_cast<unsigned char>(bytes[i + 1]));
        }
        return values;
    }
    const GdalScope gdal;
    const Dataset dataset = open_raster(file);
    for (int band = 1; band <= GDALGetRasterCount(dataset.get()); ++band) {
        std::ranges::copy(band_of(GDALGetRasterBand(dataset.get(), band)), std::back_inserter(values));
    }
    return values;
}

std::string r16_of(const Values& values) {
    std::string bytes;
    for (const double value : values) {
        bytes += {static_cast<char>(static_cast<int>(value) % 256), static_cast<char>(static_cast<int>(value) / 256)};
    }
    return bytes;
}

/// What GDAL says of a file, but for its samples.
std::string description_of(const fs::path& file) {
    const GdalScope gdal;
    const Dataset dataset = open_raster(file);
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    std::array<double, 6> place{};
    GDALGetGeoTransform(dataset.get(), place.data());
    std::array<int, 2> block{};
    GDALGetBlockSize(band, block.data(), &block[1]);
    std::string text = fmt::format(
        "{} {} {} {} {} {} {} {} {} {}", GDALGetRasterCount(dataset.get()),
        GDALGetDataTypeName(GDALGetRasterDataType(band)), testing::PrintToString(place), testing::PrintToString(block),
        GDALGetProjectionRef(dataset.get()), GDALGetRasterNoDataValue(band, nullptr), GDALGetRasterScale(band, nullptr),
        GDALGetRasterOffset(band, nullptr), GDALGetRasterUnitType(band), GDALGetOverviewCount(band));
    for (GDALMajorObjectH object : {dataset.get(), band}) {
        for (const char* domain : {"", "IMAGE_STRUCTURE"}) {
            const CPLStringList items(static_cast<CSLConstList>(GDALGetMetadata(object, domain)));
            for (int i = 0; i < items.size(); ++i) {
                text += fmt::format(" {}", items[i]);
            }
        }
    }
    return text;
}

struct Terraform : TerrainFiles {
    /// A 16-bit map in steps of 5 mm, saved afresh as an editor would.
    TerrainFile save(const std::string& name, const Values& values) {
        const Raster raster{.columns = map_side,
                            .rows = map_side,
                            .type = GDT_UInt16,
                            .value = [&](int c, int r, int) { return values[whole_map.slot(c, r)]; },
                            .options =
                                name == "packed.tif" ? "COMPRESS=DEFLATE TILED=YES BLOCKXSIZE=32 BLOCKYSIZE=32" : ""};
        const fs::path file = name.ends_with(".r16")
                                  ? folder.write(name, r16_of(values))
                                  : raster.save(folder / name, name.ends_with(".png") ? "PNG" : "GTiff");
        return {.file = file, .cell_size = 1, .height_range = {{0, 327.675}}};
    }
    /// The original with these beds and no other.
    Values with_only(const std::vector<Riverbed>& beds) {
        const TerrainFile map = save(fmt::format("only-{}.r16", ++copies), original);
        for (const Riverbed& bed : beds) {
            terraform(map, bed, do_it);
        }
        return values_of(map.file);
    }
    /// Terraforms and reverts, and expects the closed form and then the original, with nothing else changed.
    void round_trip(const TerrainFile& map, double tolerance) {
        SCOPED_TRACE(map.file.filename().string());
        const Values stored = values_of(map.file);
        const std::string description = description_of(map.file);
        const Contents files = contents_of(folder.path());
        const Heightmap before = read(map);
        terraform(map, east_bed, do_it);
        const Heightmap after = read(map);
        double worst = 0;
        for_each_sample(before.window(), [&](int c, int r) {
            const double t = std::min(1.0, std::abs(map_side - 1 - r - 40) / 6.0);
            ASSERT_EQ(std::isnan(before.at(c, r)), std::isnan(after.at(c, r)));
            ASSERT_FALSE(after.at(c, r) > before.at(c, r) || (t == 1 && after.at(c, r) < before.at(c, r)));
            worst = std::max(worst, std::abs(before.at(c, r) - after.at(c, r) - 3 * (1 - t * t)));
        });
        EXPECT_LE(worst, tolerance);
        EXPECT_EQ(description_of(map.file), description);
        revert({.file = map.file}, "east", do_it);
        EXPECT_TRUE(values_of(map.file) == stored);
        EXPECT_EQ(description_of(map.file), description);
        EXPECT_EQ(contents_of(folder.path()).size(), files.size());
        if (map.file.extension() == ".tif") {
            EXPECT_LE(file_size(map.file), files.at(map.file.filename()).size() + 128) << "it must not grow with use";
        }
    }

    Values original = [] {
        Values values;
        for_each_sample(whole_map, [&](int c, int r) { values.push_back(hilly_16(c, r, 1)); });
        return values;
    }();
    int copies = 0;
};

struct TerraformFormat : Terraform, testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Each, TerraformFormat, testing::Values("map.png", "map.r16", "plain.tif", "packed.tif"));

Riverbed random_bed(std::mt19937& random, const std::string& name) {
    const auto number = [&](double low, double high) {
        return mix(low, high, static_cast<double>(random() % 1000) / 999);
    };
    Riverbed bed{name,
                 {},
                 {.depth = number(0.2, 9),
                  .bank_sharpness = number(0.5, 5),
                  .excess = number(0, 4),
                  .smoothing = static_cast<int>(random() % 4)}};
    const bool has_z = random() % 2 == 0;
    // All pass through the middle, so that they overlap.
    for (const double spread : {60, 6, 40, 60}) {
        bed.spline.points.push_back({{40 + number(-spread, spread), 40 + number(-spread, spread)},
                                     has_z ? std::optional(number(150, 175)) : std::nullopt,
                                     number(2, 20)});
    }
    return bed;
}

TEST_P(TerraformFormat, RandomBedsComeAndGoInAnyOrder) {
    for (unsigned seed = 1; seed <= 2; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed + 10 * static_cast<unsigned>(std::string(GetParam()).back()) +
                            static_cast<unsigned>(GetParam()[1]));
        const TerrainFile map = save(GetParam(), original);
        std::map<std::string, Values> alone;
        const auto take_out_one = [&] {
            const auto chosen = std::next(alone.begin(), static_cast<std::ptrdiff_t>(random() % alone.size()));
            EXPECT_TRUE(revert({.file = map.file}, chosen->first, do_it).kept.empty());
            alone.erase(chosen);
        };
        for (int step = 0; step < 7 || !alone.empty(); ++step) {
            if (step >= 7 || (!alone.empty() && random() % 4 == 0)) {
                take_out_one();
            } else {
                const Riverbed bed = random_bed(random, fmt::format("bed {}", random() % 5));
                terraform(map, bed, do_it);
                alone[bed.name] = with_only({bed});
            }
            Values expected = original;
            for (const auto& [name, values] : alone) {
                std::ranges::transform(expected, values, expected.begin(), std::ranges::min);
            }
            ASSERT_TRUE(values_of(map.file) == expected) << "step " << step;
        }
        EXPECT_TRUE(values_of(map.file) == original);
        EXPECT_FALSE(exists(fs::path(map.file).concat(".headwater-undo")));
    }
}

TEST_P(TerraformFormat, SculptedSamplesAreKeptAndReported) {
    const TerrainFile map = save(GetParam(), original);
    terraform(map, east_bed, do_it);
    terraform(map, north_bed, do_it);
    const std::size_t under_both = whole_map.slot(40, 39);
    const std::size_t under_east = whole_map.slot(10, 39);
    const std::size_t outside = whole_map.slot(5, 5);
    Values sculpted = values_of(map.file);
    Values expected = original;
    // The first is the very value that the remaining bed has there.
    for (const auto& [slot, value] :
         {std::pair{under_both, with_only({east_bed})[under_both]}, {under_east, 31'000.0}, {outside, 20'000.0}}) {
        sculpted[slot] = expected[slot] = value;
    }
    save(GetParam(), sculpted);
    EXPECT_THAT(revert(map, "north", do_it).kept, ElementsAre(Vec2{40, 40}));
    EXPECT_EQ(terraform(map, straight_bed("east", {-20, 41}, {100, 41}, 6), do_it).kept.size(), 2);
    EXPECT_EQ(values_of(map.file)[under_east], 31'000);
    terraform(map, straight_bed("later", {10, 0}, {10, 80}), do_it);
    EXPECT_EQ(values_of(map.file)[under_east], 31'000 - 600);
    EXPECT_THAT(revert(map, "east", do_it).kept, ElementsAre(Vec2{10, 40}, Vec2{40, 40}));
    EXPECT_TRUE(revert_all(map, do_it).kept.empty());
    EXPECT_TRUE(values_of(map.file) == expected);
}

/// Copies the folder at each announced step of a job: what a kill at that moment would leave.
std::vector<std::unique_ptr<Scratch>> states_during(const fs::path& folder,
                                                    const std::function<void(const Context&)>& job) {
    std::vector<std::unique_ptr<Scratch>> states;
    job({.on_progress = [&](std::string_view stage, double) {
        if (stage.starts_with("Writing") || stage.ends_with("old values")) {
            fs::copy(folder, states.emplace_back(std::make_unique<Scratch>())->path(), fs::copy_options::recursive);
        }
    }});
    EXPECT_GE(states.size(), 5);
    return states;
}

TEST_P(TerraformFormat, AKillAtAnyStepLosesNothing) {
    const Values north_only = with_only({north_bed});
    const Values both = with_only({east_bed, north_bed});
    const TerrainFile map = save(GetParam(), original);
    terraform(map, north_bed, do_it);
    for (const auto& state :
         states_during(folder.path(), [&](const Context& spy) { terraform(map, east_bed, do_it, spy); })) {
        const Scratch again;
        fs::copy(state->path(), again.path(), fs::copy_options::recursive);
        EXPECT_TRUE(revert_all({.file = *state / GetParam()}, do_it).kept.empty());
        EXPECT_TRUE(values_of(*state / GetParam()) == original);
        EXPECT_FALSE(exists(*state / fmt::format(".{}.headwater-draft", GetParam())));
        EXPECT_TRUE(terraform({.file = again / GetParam()}, east_bed, do_it).kept.empty());
        EXPECT_TRUE(values_of(again / GetParam()) == both);
    }
    for (const auto& state :
         states_during(folder.path(), [&](const Context& spy) { revert(map, "east", do_it, spy); })) {
        const TerrainFile left{.file = *state / GetParam()};
        EXPECT_THAT(refusal([&] { revert(left, "east", do_it); }),
                    testing::AnyOf("(accepted)", HasSubstr("no bed named")));
        EXPECT_TRUE(values_of(left.file) == north_only);
        EXPECT_TRUE(revert_all(left, do_it).kept.empty());
        EXPECT_TRUE(values_of(left.file) == original);
    }
}

TEST_P(TerraformFormat, LinksAndPermissionsStay) {
    TerrainFile map = save(GetParam(), original);
    const fs::path real = map.file;
    const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(real, mode);
    fs::create_directory(folder / "project");
    map.file = folder / "project" / ("link" + real.extension().string());
    fs::create_symlink(real, map.file);
    terraform(map, east_bed, do_it);
    EXPECT_TRUE(is_symlink(map.file));
    EXPECT_EQ(fs::status(real).permissions(), mode);
    const fs::path twin = folder / ("twin" + real.extension().string());
    fs::create_hard_link(real, twin);
    terraform(map, north_bed, do_it);
    EXPECT_TRUE(values_of(twin) == with_only({east_bed, north_bed}));
    revert_all({.file = real}, do_it);
    EXPECT_TRUE(values_of(twin) == original);
    fs::permissions(real, fs::perms::owner_read);
    expect_refusal([&] { terraform(map, east_bed, do_it); }, {"read-only"});
}

TEST_P(TerraformFormat, TwoJobsAtOnceTakeTurns) {
    const TerrainFile map = save(GetParam(), original);
    std::atomic<bool> waits = false;
    std::jthread second;
    terraform(map, east_bed, do_it, {.on_progress = [&](std::string_view, double) {
                  if (!second.joinable()) {
                      second = std::jthread([&] {
                          terraform(map, north_bed, do_it, {.on_notice = [&](const std::string&) {
                                        waits = true;
                                        waits.notify_one();
                                    }});
                      });
                      waits.wait(false);
                  }
              }});
    second.join();
    EXPECT_TRUE(values_of(map.file) == with_only({east_bed, north_bed}));
    EXPECT_THAT(stored_riverbeds(map.file), ElementsAre(east_bed, north_bed));
}

TEST_F(Terraform, AHalfOverwrittenFileAndATornSampleAreMended) {
    const TerrainFile map = save("map.png", original);
    const std::string old = bytes_of(map.file);
    fs::create_hard_link(map.file, folder / "twin.png");
    int mended = 0;
    for (const auto& state :
         states_during(folder.path(), [&](const Context& spy) { terraform(map, east_bed, do_it, spy); })) {
        if (exists(*state / ".map.png.headwater-draft/new")) {
            state->write("map.png", bytes_of(map.file).substr(0, 4096) + old.substr(4096));
            expect_refusal([&] { revert_all({.file = *state / "map.png"}, EditMode::report); }, {"interrupted"});
            ++mended;
        }
        revert_all({.file = *state / "map.png"}, do_it);
        EXPECT_TRUE(values_of(*state / "map.png") == original);
    }
    EXPECT_GT(mended, 0);

    const TerrainFile raw = save("map.r16", original);
    const auto states = states_during(folder.path(), [&](const Context& spy) { terraform(raw, east_bed, do_it, spy); });
    const std::size_t cut = 2 * whole_map.slot(30, 39) + 1;
    const fs::path torn = states[1]->write("map.r16", bytes_of(raw.file).substr(0, cut) + r16_of(original).substr(cut));
    EXPECT_TRUE(revert_all({.file = torn}, do_it).kept.empty());
    EXPECT_TRUE(values_of(torn) == original);
}

TEST_F(Terraform, AReportWritesNothingAndTellsWhatApplyingDoes) {
    const TerrainFile map = save("map.png", original);
    const Contents before = contents_of(folder.path());
    const TerraformReport report = terraform(map, east_bed, EditMode::report);
    EXPECT_TRUE(contents_of(folder.path()) == before);
    EXPECT_EQ(report.lowered, 11 * map_side);
    EXPECT_NEAR(report.cut, 2.0 / 3 * 12 * 3 * map_side, 20);
    EXPECT_NEAR(report.greatest_lowering, 3, 1e-9);
    EXPECT_EQ(terraform(map, east_bed, do_it).cut, report.cut);
    const Contents after = contents_of(folder.path());
    EXPECT_EQ(revert(map, "east", EditMode::report).raised, report.lowered);
    EXPECT_EQ(terraform(map, east_bed, EditMode::report).lowered, 0);
    EXPECT_TRUE(contents_of(folder.path()) == after);
}

TEST_F(Terraform, RefusesBeforeWritingAnything) {
    const TerrainFile map = save("map.png", original);
    const Raster grey{.columns = map_side, .rows = map_side, .type = GDT_Byte, .value = hilly};
    const auto on = [&](const fs::path& file) {
        return [file] { terraform({.file = file, .height_range = {{0, 255}}}, east_bed, do_it); };
    };
    const fs::path jpeg = grey.save(folder / "a.jpg", "JPEG");
    const fs::path lossy =
        Raster{.columns = map_side, .rows = map_side, .type = GDT_Byte, .options = "COMPRESS=JPEG"}.save(folder /
                                                                                                         "j.tif");
    const fs::path vrt = folder.write(
        "a.vrt",
        R"(<VRTDataset rasterXSize="80" rasterYSize="80"><VRTRasterBand band="1" dataType="Byte"/></VRTDataset>)");
    const fs::path shares =
        Raster{.columns = map_side, .rows = map_side, .value = [](int c, int, int) { return c / 80.0; }}.save(folder /
                                                                                                              "s.tif");
    const Contents before = contents_of(folder.path());
    expect_refusal([&] { terraform(map, straight_bed("deep", {0, 40}, {80, 40}, 160), do_it); },
                   {"map.png", "cannot hold", "0.000 m"});
    std::string told;
    terraform({.file = map.file}, east_bed, EditMode::report,
              {.on_notice = [&](const std::string& text) { told += text; }});
    EXPECT_THAT(told, testing::HasSubstr("white as 255 m. Pass --height-range"));
    expect_refusal([&] { terraform({.file = shares}, east_bed, do_it); }, {"--height-range"});
    expect_refusal([&] { terraform(map, straight_bed("far", {500, 0}, {600, 0}), do_it); },
                   {"x 500 to 600", "x 0 to 79"});
    expect_refusal([&] { revert(map, "east", do_it); }, {"no bed named \"east\""});
    expect_refusal(on(shares), {"cannot hold"});
    expect_refusal(on(jpeg), {"JPEG", "Save it as a GeoTIFF"});
    expect_refusal(on(lossy), {"JPEG compression"});
    expect_refusal(on(vrt), {"virtual raster"});
    EXPECT_TRUE(contents_of(folder.path()) == before);
}

TEST_F(Terraform, RecognisesAnotherFileAndDamagedUndoData) {
    const TerrainFile map = save("map.r16", original);
    const fs::path undo = terraform(map, east_bed, do_it).undo_file;
    const auto revert_it = [&] { revert_all({.file = map.file}, do_it); };
    folder.write("map.r16", r16_of(Values(original.rbegin(), original.rend())));
    expect_refusal(revert_it, {"was replaced", "map.r16.headwater-undo"});
    folder.write("map.r16", r16_of(Values(64 * 64, 1000)));
    expect_refusal(revert_it, {"64 x 64", "80 x 80"});
    // A backup of the original is no stranger, and takes the bed afresh.
    save("map.r16", original);
    EXPECT_TRUE(terraform(map, east_bed, do_it).kept.empty());
    EXPECT_TRUE(values_of(map.file) == with_only({east_bed}));
    std::string bytes = bytes_of(undo);
    bytes[bytes.size() / 2] ^= 1;
    folder.write(undo, bytes);
    expect_refusal(revert_it, {"damaged"});
    folder.write(undo, bytes.replace(0, 16, "headwater-undo 2"));
    expect_refusal(revert_it, {"later version"});
}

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

using TerraformProgram = Program;

TEST_F(TerraformProgram, ReportsAppliesListsAndReverts) {
    write_valley();
    scratch.write("line.csv", "x,y,width\n10,64,6\n120,64,10\n");
    const Contents before = contents_of(scratch.path());
    const std::string dig = "terraform valley.r32 line.csv --name '../a b' --bed-depth 1.5 --excess 2 --smoothing 0";
    EXPECT_THAT(run(dig).out, testing::AllOf(HasSubstr("by up to 1.500 m"), HasSubstr("Add --apply")));
    EXPECT_TRUE(contents_of(scratch.path()) == before);
    // A limit on the size of files fails a write as a full disk does: first the undo data's, then the map's halfway.
    for (const char* limit : {"ulimit -f 1", "ulimit -f 65"}) {
        EXPECT_THAT(run(dig + " --apply", limit), exits(2, "Nothing was changed")) << limit;
        EXPECT_TRUE(contents_of(scratch.path()) == before);
    }
    EXPECT_THAT(run(dig + " --apply"), exits(0));
    EXPECT_EQ(contents_of(scratch.path()).size(), before.size() + 1);
    EXPECT_THAT(run("revert valley.r32 --list").out, HasSubstr("\"../a b\": 1.5 m deep, 2 points"));
    EXPECT_THAT(run("revert valley.r32 --apply"), exits(2, "--all"));
    EXPECT_THAT(run("revert valley.r32 other --apply"), exits(2, "Its beds are \"../a b\""));
    EXPECT_THAT(run("revert valley.r32 --all").out, HasSubstr("Add --apply"));
    EXPECT_THAT(run("revert valley.r32 '../a b' --apply").out, HasSubstr("restored"));
    EXPECT_TRUE(contents_of(scratch.path()) == before);
}

} // namespace
} // namespace headwater::test
