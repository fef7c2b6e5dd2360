#include <fmt/core.h>

#include "headwater/flood.hpp"
#include "studio/valleys.hpp"
#include "studio/viewer.hpp"
#include "support/folder_contents.hpp"

namespace headwater::studio {
namespace {

using testing::HasSubstr;

/// A planned road over the south river, a protected yard, and a place 16 m from that river.
void add_places(test::StudioClient& client) {
    const httplib::Response answer = client.post("edit", R"({"operations": [
        {"op": "append", "path": ["road"], "value": {"name": "lane", "state": "planned", "line": [[60, 5], [60, 125]]}},
        {"op": "append", "path": ["protect"], "value": {"area": [[150, 100], [170, 100], [170, 120], [150, 100]]}},
        {"op": "append", "path": ["place"], "value": {"name": "inn", "at": [180, 80]}}]})");
    ASSERT_EQ(answer.status, 200) << answer.body;
    ASSERT_EQ(client.settled()["error"], nullptr);
}

TEST_F(Served, EditsPlacesAndSendsThemOnlyWhenTheyChange) {
    add_places(client);
    const JsonValue first = client.json("places");
    EXPECT_EQ(first["places"], JsonValue::parse(R"([{"name": "inn", "at": [180, 80], "disk": null}])"));
    EXPECT_EQ(first["protected"][0]["name"], "area-1");
    ASSERT_EQ(first["crossings"].size(), 1U);
    EXPECT_EQ(first["crossings"][0]["water"], "south");
    EXPECT_EQ(first["crossings"][0]["at"][0], 60);
    const std::string again = "places?known=" + first["revision"].dump();
    EXPECT_FALSE(client.json(again).contains("roads"));

    // A ring that was typed closed has no second copy of the corner to leave behind.
    EXPECT_EQ(JsonValue::parse(client.set({"protect", 0, "area", 0}, {140, 90}).body)["values"]["protect"][0]["area"],
              JsonValue::parse("[[140, 90], [170, 100], [170, 120]]"));
    client.set({"road", 0, "line"}, {{90, 5}, {90, 125}});
    client.settled();
    const JsonValue moved = client.json(again);
    EXPECT_EQ(moved["roads"][0]["line"], JsonValue::parse("[[90, 5], [90, 125]]"));
    EXPECT_EQ(moved["crossings"][0]["at"][0], 90);

    scratch.write("lane.csv", "x,y\n60,5\n60,125\n");
    for (const JsonValue& path : {JsonValue{"road", 0, "line"}, JsonValue{"protect", 0, "area"}}) {
        EXPECT_THAT(client.set(path, "lane.csv").body, HasSubstr("cannot name a file"));
    }
    EXPECT_THAT(client.set({"road", 0}, {{"line", "lane.csv"}}).body, HasSubstr("cannot name a file"));
    EXPECT_THAT(client.set({"road", 1, "line", 0}, {1, 2}).body, HasSubstr("no such road"));
}

TEST(ServedPlaces, FromAFileAreShownButKeepTheirPoints) {
    test::Scratch scratch;
    scratch.write("lane.csv", "x,y\n60,5\n60,125\n");
    Studio studio(scratch.write("world.toml", test::bytes_of(write_valleys(scratch)) + "[road]\nline = 'lane.csv'\n"));
    const Server server(studio, page);
    test::StudioClient client(server.address());
    EXPECT_THAT(client.set({"road", 0, "line", 0}, {1, 2}).body, HasSubstr("come from lane.csv"));
    EXPECT_EQ(client.set({"road", 0, "width"}, 3).status, 200);
    client.settled();
    EXPECT_EQ(
        client.json("places")["roads"],
        JsonValue::parse(R"([{"name": "road-1", "state": "existing", "width": 3, "line": [[60, 5], [60, 125]]}])"));
}

TEST_F(Served, FloodsOnRequestAsTheLibraryDoesUntilTheNextEdit) {
    add_places(client);
    const std::string world = client.settled()["world"].dump();
    const std::string whole = "column=0&row=0&columns=257&rows=257";
    EXPECT_EQ(client.get("flood-tile?world=" + world + '&' + whole).status, 404);
    JsonValue flood = client.json("flood?max_rise=2");
    EXPECT_EQ(flood["world"].dump(), world);
    const std::string tile = client.get("flood-tile?world=" + world + '&' + whole).body;
    const std::vector<float> planes = floats_in(tile);
    constexpr Window map{0, 0, side, side};
    ASSERT_EQ(planes.size(), 3 * map.size());
    EXPECT_EQ(flood["places"][0]["rise"], planes[map.slot(180, side - 1 - 80)]);
    EXPECT_EQ(flood["places"][1]["kind"], "area");
    studio.read([&](const World& shown) {
        constexpr double rise = 1.5;
        const FloodDepths depths = flood_by_rise(shown, first_flood(shown), rise);
        EXPECT_GT(depths.at(180, side - 1 - 70), 0);
        for_each_sample(map, [&](int column, int row) {
            const std::size_t slot = map.slot(column, row);
            const double level = planes[map.size() + slot] + planes[2 * map.size() + slot] * rise;
            ASSERT_NEAR(planes[slot] <= rise ? level - shown.ground.at(column, row) : 0, depths.at(column, row), 1e-3);
        });
    });
    EXPECT_EQ(client.get("flood-tile?world=" + world + "&column=0&row=128&columns=9&rows=1").body, "");
    EXPECT_EQ(client.get("flood?max_rise=1001").status, 422);

    client.post("save");
    bake_saved();
    Viewer viewer(scratch / "baked");
    const Server view_server(viewer, page);
    test::StudioClient visitor(view_server.address());
    flood["world"] = 1;
    EXPECT_EQ(visitor.json("flood?max_rise=2"), flood);
    EXPECT_TRUE(visitor.get("flood-tile?world=1&" + whole).body == tile);
    EXPECT_EQ(visitor.json("places")["crossings"], client.json("places")["crossings"]);
    EXPECT_EQ(visitor.get("beds").status, 404);
    EXPECT_EQ(visitor.post("terraform").status, 404);
    EXPECT_EQ(visitor.post("revert").status, 404);

    client.set({"river", 0, "width"}, 5);
    client.settled();
    EXPECT_EQ(client.get("flood-tile?world=" + world + '&' + whole).status, 404);
}

/// The file is in degrees, so its own points are nothing like the map's.
TEST(ServedTerraform, ReportsThenWritesOnlyOnApplyAndRevertsToTheByte) {
    test::Scratch scratch;
    test::Raster{.columns = 65,
                 .rows = 65,
                 .value = [](int, int, int) { return 100; },
                 .transform = {{10, 2e-5, 0, 45, 0, -2e-5}},
                 .crs = "EPSG:4326"}
        .save(scratch / "plain.tif");
    Studio studio(scratch.write("world.toml", "[terrain]\nfile = 'plain.tif'\n"));
    const Server server(studio, page);
    test::StudioClient client(server.address());
    client.settled();
    const test::Contents original = test::contents_of(scratch.path());
    Vec2 middle;
    studio.read([&](const World& world) {
        middle = world.ground.grid().origin() + world.ground.grid().local_bounds().high / 2;
    });
    const auto height_in_the_middle = [&] {
        client.settled();
        double height = 0;
        studio.read([&](const World& world) { height = world.old_height(middle); });
        return height;
    };

    JsonValue bed{{"name", "<cut>"},
                  {"points", {{middle.x - 30, middle.y}, {middle.x + 30, middle.y}}},
                  {"width", 20},
                  {"depth", 3},
                  {"sharpness", 6}};
    const JsonValue report = JsonValue::parse(client.post("terraform", bed.dump()).body);
    EXPECT_EQ(report["file"], "plain.tif");
    EXPECT_NEAR(report["greatest_lowering"].get<double>(), 3, 0.01);
    EXPECT_NEAR(report["changed"][0][1].get<double>(), middle.y - 10, 3);
    bed["apply"] = true;
    EXPECT_EQ(client.post("terraform", bed.dump()).status, 409);
    bed["base"] = report["base"];
    for (const JsonValue& fault : {JsonValue{{"depth", -1}}, JsonValue{{"smoothing", 0.5}}, JsonValue{{"points", 3}}}) {
        JsonValue bad = bed;
        bad.update(fault);
        EXPECT_EQ(client.post("terraform", bad.dump()).status, 422) << fault;
    }
    EXPECT_TRUE(test::contents_of(scratch.path()) == original);

    const JsonValue applied = JsonValue::parse(client.post("terraform", bed.dump()).body);
    EXPECT_EQ(applied["report"]["cut"], report["cut"]);
    EXPECT_NEAR(height_in_the_middle(), 97, 0.01);
    EXPECT_EQ(client.post("terraform", bed.dump()).status, 409);
    const JsonValue stored = client.json("beds")["beds"].at(0);
    EXPECT_EQ(stored["name"], "<cut>");
    EXPECT_NEAR(stored["points"][1][0].get<double>(), middle.x + 30, 0.01);

    EXPECT_EQ(client.post("revert").status, 422);
    EXPECT_THAT(client.post("revert", R"({"name": "other"})").body, HasSubstr("no bed named"));
    const JsonValue undoing = JsonValue::parse(client.post("revert", R"({"all": true})").body);
    EXPECT_EQ(undoing["raised"], report["lowered"]);
    EXPECT_EQ(client.post("revert", json_text({{"name", "<cut>"}, {"apply", true}, {"base", undoing["base"]}})).status,
              200);
    EXPECT_NEAR(height_in_the_middle(), 100, 0.01);
    EXPECT_TRUE(test::contents_of(scratch.path()) == original);
}

TEST(ServedTerraform, SaysWhyGeneratedGroundCannotBeEdited) {
    test::Scratch scratch;
    Studio studio(scratch.write("world.toml", "[terrain]\nsize = 256\ncell_size = 4\n"));
    const Server server(studio, page);
    test::StudioClient client(server.address());
    EXPECT_THAT(client.get("beds").body, HasSubstr("generated"));
    EXPECT_EQ(client.post("terraform").status, 409);
}

} // namespace
} // namespace headwater::studio
