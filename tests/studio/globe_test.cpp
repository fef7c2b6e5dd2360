#include <cstring>
#include <map>

#include "cli/program.hpp"
#include "headwater/identity.hpp"
#include "headwater/planet_folder.hpp"
#include "planet/cube.hpp"
#include "studio/calls.hpp"
#include "studio/refusal.hpp"
#include "studio/viewer.hpp"
#include "support/refusal.hpp"

namespace headwater::test {
namespace {

constexpr double moon_radius = 20'000;

/// One tile of /api/globe-tiles.
struct ReadTile {
    std::array<double, 5> header{};
    std::vector<float> floats;

    [[nodiscard]] Vec3 point(std::size_t at) const {
        return {header[0] + floats[at], header[1] + floats[at + 1], header[2] + floats[at + 2]};
    }
    /// Columns and rows count vertices, of which there are 33.
    [[nodiscard]] Vec3 vertex(std::size_t column, std::size_t row) const { return point(3 * (33 * row + column)); }
    [[nodiscard]] float height(std::size_t column, std::size_t row) const {
        return floats[land + 8 * (65 * row + column) + 3];
    }
    [[nodiscard]] float depth(std::size_t column, std::size_t row) const {
        return floats[water + 2 * (65 * row + column)];
    }

    static constexpr std::size_t land = std::size_t{3} * 33 * 33;
    static constexpr std::size_t water = land + std::size_t{4} * 65 * 65;
    static constexpr std::size_t rivers = water + std::size_t{65} * 65;
};

std::vector<ReadTile> quarters_in(studio::Site& site, int face, int level, int x, int y) {
    const studio::Query query{{"globe", "1"},
                              {"face", std::to_string(face)},
                              {"level", std::to_string(level)},
                              {"x", std::to_string(x)},
                              {"y", std::to_string(y)}};
    const std::string bytes = studio::answer_get(site, "globe-tiles", query).bytes;
    std::vector<ReadTile> tiles(4);
    std::size_t at = 0;
    for (ReadTile& tile : tiles) {
        std::memcpy(tile.header.data(), &bytes.at(at), sizeof(tile.header));
        at += sizeof(tile.header);
        tile.floats.resize(ReadTile::rivers + static_cast<std::size_t>(tile.header[4]));
        std::memcpy(tile.floats.data(), &bytes.at(at), sizeof(float) * tile.floats.size());
        at += sizeof(float) * tile.floats.size();
    }
    EXPECT_EQ(at, bytes.size());
    return tiles;
}

struct Moon : Program {
    void SetUp() override {
        scratch.write("moon.toml", "seed = 3\n[planet]\nradius = 20000\nface_size = 32\ndrainage_size = 32\n");
        ASSERT_THAT(run("bake moon.toml --out moon --only height"), exits(0));
    }
    static void wait_for(studio::Site& site) {
        for (JsonValue state = site.board().state(); !state["working"].is_null();) {
            state = site.board().state(state["serial"].get<std::uint64_t>());
        }
    }
};

TEST_F(Moon, TilesMeetOverEveryEdgeOfTheCube) {
    studio::PlanetViewer site(scratch / "moon");
    wait_for(site);
    std::vector<Vec3> rims;
    for (int face = 0; face < cube_faces; ++face) {
        for (const ReadTile& tile : quarters_in(site, face, 0, 0, 0)) {
            for (std::size_t i = 4; i < 32; i += 8) {
                rims.insert(rims.end(), {tile.vertex(i, 0), tile.vertex(i, 32), tile.vertex(0, i), tile.vertex(32, i)});
            }
        }
    }
    for (const Vec3 point : rims) {
        ASSERT_EQ(std::ranges::count_if(rims, [&](Vec3 other) { return length(other - point) < 0.005; }), 2);
    }
    expect_refusal([&] { return quarters_in(site, 0, 2, 4, 0); }, {"x must be a number from 0 to 3"});
    EXPECT_THROW(std::ignore = studio::answer_get(site, "globe-tiles", {{"globe", "2"}}), studio::Refusal);
    EXPECT_THROW(std::ignore = studio::answer_get(site, "state", {{"patch", "1"}}), studio::Refusal);
}

TEST_F(Moon, ARiversTilesAndTheCommandReadWhatThePlanetDoes) {
    const Planet planet = open_planet(scratch / "moon");
    const auto& stations = std::ranges::max_element(planet.rivers(), {}, [](const PlanetRiver& river) {
                               return river.stations.back().discharge;
                           })->stations;
    const PlanetStation& station = stations[stations.size() / 2];
    studio::PlanetViewer site(scratch / "moon");
    wait_for(site);
    constexpr int level = 8;
    const auto [face, at] = face_point_of(station.at);
    const auto square = [](double along) { return static_cast<int>(std::ldexp(along + 1, level - 1)); };
    int wet = 0;
    int ends = 0;
    for (const ReadTile& tile : quarters_in(site, face, level, square(at.x), square(at.y))) {
        for (std::size_t i = 0; i < std::size_t{33} * 33; i += 2) {
            const Vec3 vertex = tile.vertex(i % 33, i / 33);
            const Reading reading = planet.at(lat_lon_of(unit(vertex)));
            ASSERT_NEAR(tile.height(i % 33, i / 33), reading.height, 0.01);
            ASSERT_NEAR(std::max(0.0F, tile.depth(i % 33, i / 33)), reading.depth, 0.01);
            ASSERT_NEAR(length(vertex) - moon_radius, reading.level.value_or(reading.height), 0.01);
            wet += reading.level ? 1 : 0;
        }
        for (std::size_t i = ReadTile::rivers; i < tile.floats.size(); i += 8, ++ends) {
            EXPECT_TRUE(planet.at(lat_lon_of(unit(tile.point(i)))).level) << "a river's line is on its water";
        }
    }
    EXPECT_GT(wet, 10);
    EXPECT_GT(ends, 0);

    const LatLon spot = lat_lon_of(station.at);
    const Outcome outcome = run("query moon --json --at -90,0 --at " + JsonValue(spot.latitude).dump() + "," +
                                JsonValue(spot.longitude).dump());
    const JsonValue answer = JsonValue::parse(outcome.out);
    EXPECT_EQ(answer["world"], id_text(world_id(planet)));
    EXPECT_EQ(answer["readings"][0]["height"], planet.at({-90, 0}).height);
    EXPECT_NEAR(answer["readings"][1]["level"].get<double>(), station.surface, 0.01);
    EXPECT_EQ(answer["readings"][1]["flow"][1], planet.at(spot).flow.y);
    EXPECT_THAT(run("query moon --at 120,10"), exits(2, "the latitude first"));
}

TEST_F(Program, QueriesAFlatWorld) {
    write_valley("meander = 0");
    ASSERT_THAT(run("bake valley.toml --out o --only height"), exits(0));
    EXPECT_THAT(run("query o --at 100,124 --at 60,64").out,
                testing::StartsWith("100,124: height 52.00 m, dry\n60,64: height 4"));
    const JsonValue river = JsonValue::parse(run("query o --at 60,64 --json").out)["readings"][0];
    EXPECT_GT(river["depth"].get<double>(), 0.1);
    EXPECT_GT(river["flow"][0].get<double>(), 0.1);
    EXPECT_THAT(run("query o --at 5,5 --at -1,5"), testing::FieldsAre(2, "", testing::HasSubstr("0,0 to 128,128")));
    EXPECT_THAT(run("query o --at 5"), exits(2, "X,Y"));
}

} // namespace
} // namespace headwater::test
