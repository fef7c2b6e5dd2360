#include <random>
#include <thread>

#include "terraform/maps.hpp"

namespace headwater::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
    EXPECT_THAT(told, testing::HasSubstr("white as 255 m, as in a bake. Pass --height-range"));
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
