#include <nlohmann/json.hpp>

#include <cstring>
#include <thread>

#include "cli/program.hpp"
#include "headwater/headwater.h"
#include "headwater/identity.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

struct CApi : Program {
    static constexpr double west = 500'000;
    static constexpr double south = 4'000'000;

    /// A valley that falls 1 % to the east, with sides of 5 %, in a folder whose name is not ASCII.
    void SetUp() override {
        const Raster valley{.columns = 129,
                            .rows = 129,
                            .value = [](int c, int r, int) { return 50 - 0.01 * c + 0.05 * std::abs(r - 64); },
                            .transform = {{west - 0.5, 1, 0, south + 128.5, 0, -1}},
                            .crs = "EPSG:32633"};
        valley.save(scratch / "valley.tif");
        scratch.write("valley.toml", "[terrain]\nfile = 'valley.tif'\n[[river]]\nwidth = 6\n"
                                     "sketch = [[500010, 4000064], [500128, 4000064]]\n");
        ASSERT_THAT(run("bake valley.toml --only height --out 'þórsá 川'"), exits(0));
        ASSERT_EQ(headwater_open(folder.c_str(), 3, &world), HEADWATER_OK) << headwater_last_error();
    }
    void TearDown() override { headwater_close(world); }

    [[nodiscard]] headwater_reading at(double x, double y, double rise) const {
        headwater_reading reading{};
        EXPECT_EQ(headwater_query(world, west + x, south + y, rise, &reading), HEADWATER_OK);
        return reading;
    }

    std::string folder = (scratch / "þórsá 川").string();
    headwater_world* world = nullptr;
};

TEST_F(CApi, SaysWhatTheProgramSays) {
    EXPECT_EQ(run("--version").out, "headwater " + std::string(headwater_version()) + "\n");
    headwater_info info{};
    ASSERT_EQ(headwater_describe(world, &info), HEADWATER_OK);
    EXPECT_THAT(info, testing::FieldsAre(testing::_, west, south, west + 128, south + 128, 1, 1, 3));
    for (const double rise : {0.0, 1.5}) {
        const auto said = nlohmann::json::parse(run("query 'þórsá 川' --json --at 500070.25,4000064.5 --at "
                                                    "500070,4000080.5 --at 500128,4000128 --rise " +
                                                    std::to_string(rise))
                                                    .out);
        EXPECT_EQ(said["world"], id_text(info.id));
        for (const nlohmann::json& expected : said["readings"]) {
            const std::array<double, 2> point = expected["at"];
            const headwater_reading reading = at(point[0] - west, point[1] - south, rise);
            EXPECT_EQ(reading.height, expected["height"]);
            EXPECT_EQ(std::isnan(reading.level) ? nlohmann::json() : nlohmann::json(reading.level), expected["level"]);
            EXPECT_EQ(reading.depth, expected["depth"]);
            EXPECT_EQ(nlohmann::json({reading.flow_east, reading.flow_north}), expected["flow"]);
        }
        EXPECT_GT(said["readings"][0]["flow"][0], 0);
        EXPECT_EQ(said["readings"][1]["depth"] > 0, rise > 0);
    }
}

TEST_F(CApi, HasTheDepthsThatTheFloodCommandWrites) {
    ASSERT_THAT(run("flood 'þórsá 川' --rise 1.5 --pixels 16 --out wet"), exits(0));
    const GdalScope gdal;
    const Dataset file = open_raster(scratch / "wet/depth.tif");
    std::vector<float> depths(129 * 129);
    ASSERT_EQ(GDALRasterIO(GDALGetRasterBand(file.get(), 1), GF_Read, 0, 0, 129, 129, depths.data(), 129, 129,
                           GDT_Float32, 0, 0),
              CE_None);
    for (int i = 0; i < 129 * 129; ++i) {
        const int row = i / 129;
        ASSERT_EQ(static_cast<float>(at(i % 129, 128 - row, 1.5).depth), depths[i]) << i;
    }
}

TEST_F(CApi, ManyThreadsGetOneThreadsAnswersAndTheirOwnErrors) {
    const auto survey = [](const headwater_world* of) {
        std::vector<headwater_reading> readings(20'000);
        for (std::size_t i = 0; i < readings.size(); ++i) {
            headwater_query(of, west + 0.0064 * i, south + 44 + 0.41 * (i % 97), 0.5 * (i % 7), &readings[i]);
        }
        return readings;
    };
    const std::vector<headwater_reading> alone = survey(world);
    EXPECT_GT(std::ranges::count_if(alone, [](const headwater_reading& r) { return r.depth > 0; }), 5000);
    std::vector<std::thread> threads(16);
    for (std::size_t i = 0; i < threads.size(); ++i) {
        threads[i] = std::thread([&, i] {
            EXPECT_STREQ(headwater_last_error(), "");
            headwater_reading reading{};
            EXPECT_EQ(headwater_query(world, 1.0 * i, 0, 0, &reading), HEADWATER_OFF_MAP);
            headwater_world* own = nullptr;
            ASSERT_EQ(headwater_open(folder.c_str(), 3, &own), HEADWATER_OK);
            for (const headwater_world* of : {world, own}) {
                // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaN must equal NaN.
                EXPECT_EQ(std::memcmp(survey(of).data(), alone.data(), alone.size() * sizeof(alone[0])), 0);
            }
            headwater_close(own);
            EXPECT_THAT(headwater_last_error(), testing::StartsWith(std::to_string(i) + ",0 is off the map"));
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
}

TEST_F(CApi, RefusesWithAStatusAndAMessage) {
    const auto expect_unopened = [this](const char* path, double rise, const std::string& message) {
        headwater_world* opened = world;
        EXPECT_EQ(headwater_open(path, rise, &opened), HEADWATER_BAD_INPUT);
        EXPECT_EQ(opened, nullptr);
        EXPECT_THAT(headwater_last_error(), HasSubstr(message));
    };
    expect_unopened(nullptr, 0, "`folder` is null");
    expect_unopened("", 0, "empty");
    expect_unopened((scratch / "nöne").c_str(), 0, "nöne");
    expect_unopened(folder.c_str(), -1, "0 to 1000 m");
    expect_unopened(folder.c_str(), std::nan(""), "0 to 1000 m");
    expect_unopened(std::string(5000, 'x').c_str(), 0, "xxx");

    scratch.write("moon.toml", "[planet]\nradius = 300000\nface_size = 32\ndrainage_size = 32\n");
    ASSERT_THAT(run("bake moon.toml --out moon"), exits(0));
    expect_unopened((scratch / "moon").c_str(), 0, "--patch");
    EXPECT_THAT(run("query moon --at 0,0 --rise 1"), exits(2, "--patch"));

    std::filesystem::resize_file(scratch / "þórsá 川/rivers.json", 100);
    expect_unopened(folder.c_str(), 0, "rivers.json");

    headwater_reading reading = at(70, 64, 0);
    EXPECT_EQ(headwater_query(world, west + 70, south + 64, 3.01, &reading), HEADWATER_BAD_INPUT);
    EXPECT_THAT(headwater_last_error(), HasSubstr("0 to 3 m"));
    EXPECT_THAT(reading, testing::FieldsAre(testing::IsNan(), testing::IsNan(), 0, 0, 0));
    EXPECT_EQ(headwater_query(world, std::nan(""), south, 0, &reading), HEADWATER_OFF_MAP);
    EXPECT_EQ(headwater_query(nullptr, west, south, 0, &reading), HEADWATER_BAD_INPUT);
    EXPECT_EQ(headwater_query(world, west, south, 0, nullptr), HEADWATER_BAD_INPUT);
    EXPECT_EQ(headwater_describe(world, nullptr), HEADWATER_BAD_INPUT);
    EXPECT_EQ(headwater_open(folder.c_str(), 0, nullptr), HEADWATER_BAD_INPUT);
    headwater_close(nullptr);
}

} // namespace
} // namespace headwater::test
