#include "studio/server.hpp"

#include <cmath>
#include <cstring>
#include <thread>

#include <fmt/core.h>

#include "headwater/bake.hpp"
#include "io/water/glb_file.hpp"
#include "studio/served.hpp"
#include "studio/studio.hpp"
#include "studio/viewer.hpp"
#include "support/folder_contents.hpp"
#include "support/rasters.hpp"
#include "support/refusal.hpp"

namespace headwater::studio {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr PageFiles page{"<p>page", "script", "style"};
constexpr int side = 257;

/// Two valleys, along y = 64 and y = 192, that fall to the east.
float valleys(int x, int y) { return static_cast<float>(50 - 0.01 * x + 0.05 * std::abs(y % 128 - 64)); }

fs::path write_valleys(test::Scratch& scratch, const std::string& south = "[[10, 64], [128, 64], [256, 64]]") {
    std::vector<float> heights;
    for_each_sample({0, 0, side, side},
                    [&](int column, int row) { heights.push_back(valleys(column, side - 1 - row)); });
    std::string bytes(heights.size() * sizeof(float), '\0');
    std::memcpy(bytes.data(), heights.data(), bytes.size());
    scratch.write("valleys.r32", bytes);
    return scratch.write("world.toml",
                         "[terrain]\nfile = 'valleys.r32'\ncell_size = 1\nheight_range = [0, 1]\n"
                         "[water]\nchunk_size = 128\n"
                         "[[river]]\nname = 'north'\nwidth = 4\ncorridor = 10\nsketch = [[10, 192], [256, 192]]\n"
                         "[[river]]\nname = 'south'\nwidth = 4\ncorridor = 10\nsketch = " +
                             south + '\n');
}

std::vector<float> floats_in(const std::string& bytes) {
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(float));
    return values;
}

struct Served : testing::Test {
    JsonValue after_bake() {
        return client.until([](const JsonValue& state) { return state["bake"]["status"] != "running"; })["bake"];
    }
    void bake_saved() const { bake(read_recipe(scratch / "world.toml"), {.out = scratch / "baked"}); }
    int status_with(const std::string& header, const std::string& value, const std::string& path = "/api/state") {
        httplib::Headers headers = client.credentials();
        headers.erase(header);
        headers.emplace(header, value);
        return client.send("GET", path, headers).status;
    }

    test::Scratch scratch;
    Studio studio{write_valleys(scratch)};
    Server server{studio, page};
    test::StudioClient client{server.address()};
};

TEST_F(Served, NeedsThisRunsTokenForAllDataAndEdits) {
    const Server second(studio, page);
    const httplib::Headers others = test::StudioClient(second.address()).credentials();
    for (const httplib::Headers& headers :
         {httplib::Headers(), httplib::Headers{{"Authorization", "Bearer"}}, others}) {
        for (const std::string call : {"state", "world", "heights", "chunk", "catchment", "profile", "section",
                                       "checks", "digest", "recipe", "places", "flood", "flood-tile", "beds"}) {
            EXPECT_EQ(client.send("GET", "/api/" + call, headers).status, 401) << call;
        }
        for (const std::string call :
             {"edit", "undo", "redo", "save", "resolve", "bake", "cancel-bake", "terraform", "revert"}) {
            EXPECT_EQ(client.send("POST", "/api/" + call, headers).status, 401) << call;
        }
    }
    EXPECT_EQ(client.get("state").status, 200);
}

TEST_F(Served, RefusesAForeignHostOrOriginEvenWithTheToken) {
    const std::string port = std::to_string(server.port());
    for (const std::string& host :
         {"example.test:" + port, "localhost.example.test:" + port, std::string("127.0.0.1")}) {
        EXPECT_EQ(status_with("Host", host), 403) << host;
        EXPECT_EQ(status_with("Host", host, "/"), 403) << host;
        EXPECT_EQ(status_with("Origin", "http://" + host), 403) << host;
    }
    EXPECT_EQ(status_with("Origin", "null"), 403);
    EXPECT_EQ(status_with("Host", "localhost:" + port), 200);
    EXPECT_EQ(status_with("Origin", "http://127.0.0.1:" + port), 200);
}

TEST_F(Served, GivesOnlyItsOwnFilesUnderAStrictPolicy) {
    const httplib::Response html = client.send("GET", "/", {{"Range", "bytes=900-999"}});
    EXPECT_EQ(html.body, page.html);
    EXPECT_THAT(html.get_header_value("Content-Security-Policy"),
                testing::StartsWith("default-src 'none'; script-src 'self';"));
    EXPECT_EQ(html.get_header_value("Referrer-Policy"), "no-referrer");
    EXPECT_FALSE(html.has_header("Access-Control-Allow-Origin"));
    EXPECT_THAT(client.send("GET", "/spray.png", {}).body, testing::StartsWith("\x89PNG"));
    client.settled();
    for (const std::string& path :
         std::vector<std::string>{"/world.toml", "/../world.toml", "/api/../world.toml",
                                  "/api/chunk?name=../world.toml", (scratch / "world.toml").string()}) {
        EXPECT_EQ(client.send("GET", path, client.credentials()).status, 404) << path;
    }
}

TEST_F(Served, ListensOnLoopbackAloneAndSharesNoPort) {
    int listeners = 0;
    for (int descriptor = 0; descriptor < 1024; ++descriptor) {
        sockaddr_in address{};
        socklen_t size = sizeof(address);
        if (getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
            ntohs(address.sin_port) == server.port()) {
            ++listeners;
            EXPECT_EQ(ntohl(address.sin_addr.s_addr), INADDR_LOOPBACK);
        }
    }
    EXPECT_EQ(listeners, 1);
    test::expect_refusal([&] { const Server second(studio, page, server.port()); }, {"cannot listen", "--port"});
}

TEST_F(Served, TheBrowsersAddressWorksOnce) {
    const std::string address = server.one_time_address();
    const std::string path = address.substr(address.find("/open"));
    EXPECT_EQ(client.send("GET", "/open?ticket=", {}).status, 401);
    const std::string location = client.send("GET", path, {}).get_header_value("Location");
    EXPECT_EQ(address.substr(0, address.find("/open")) + location, server.address());
    EXPECT_EQ(client.send("GET", path, {}).status, 401);
}

TEST_F(Served, RefusesBadBodiesAndQueries) {
    EXPECT_EQ(status_with("Content-Length", "8000001"), 413);
    EXPECT_EQ(status_with("Transfer-Encoding", "chunked"), 411);
    EXPECT_EQ(status_with("Content-Encoding", "gzip"), 400);
    EXPECT_EQ(client.post("edit", "[]").status, 400);
    EXPECT_EQ(client.post("edit", "{\"a\":" + std::string(100'000, '[') + std::string(100'000, ']') + '}').status, 400);
    EXPECT_EQ(client.post("edit", R"({"operations": [7]})").status, 422);
    EXPECT_EQ(client.post("edit", R"({"base": 99, "operations": []})").status, 409);
    EXPECT_EQ(client.set({"terrain", "file"}, "world.toml").status, 422);
    EXPECT_EQ(client.settled()["recipe"], 1);
    for (const std::string query :
         {"columns=0", "columns=2050", "columns=x", "columns=1&stride=0", "columns=1&planes=other"}) {
        EXPECT_EQ(client.get("heights?column=0&row=0&rows=1&" + query).status, 422) << query;
    }
    EXPECT_EQ(client.get("section?river=north&distance=nan").status, 422);
    EXPECT_EQ(client.get("profile?river=west").status, 404);
}

TEST_F(Served, TilesHoldTheBakesHeightsAtEveryLevel) {
    bake_saved();
    const World world = open_world(scratch / "baked");
    client.settled();
    for (const int stride : {1, 4, 64}) {
        const Window tile{0, 0, 67, 70};
        const std::vector<float> values = floats_in(
            client
                .get(fmt::format("heights?column={0}&row={0}&columns=67&rows=70&stride={1}&planes=carved,before,lowest",
                                 -stride, stride))
                .body);
        ASSERT_EQ(values.size(), 3 * tile.size());
        for_each_sample(tile, [&](int i, int j) {
            const int column = std::clamp((i - 1) * stride, 0, side - 1);
            const int row = std::clamp((j - 1) * stride, 0, side - 1);
            ASSERT_EQ(values[tile.slot(i, j)], world.ground.at(column, row));
            ASSERT_EQ(values[tile.size() + tile.slot(i, j)], valleys(column, side - 1 - row));
            ASSERT_LE(values[2 * tile.size() + tile.slot(i, j)], world.ground.at(column, row));
        });
    }
    EXPECT_LT(floats_in(client.get("heights?column=128&row=40&columns=1&rows=1&stride=128&planes=lowest").body).at(0),
              valleys(128, 192));
}

TEST_F(Served, SectionsProfilesAndCatchmentTellOfTheGround) {
    client.settled();
    const JsonValue section = client.json("section?river=south&distance=100");
    const std::size_t middle = section["offset"].size() / 2;
    EXPECT_NEAR(section["distance"], 100, 5);
    EXPECT_GT(section["left"][1], section["right"][1]);
    EXPECT_LT(section["after"][middle], section["surface"]);
    EXPECT_LT(section["after"][middle], section["before"][middle]);

    const JsonValue profile = client.json("profile?river=south");
    const std::size_t station = profile["x"].size() / 2;
    EXPECT_NEAR(profile["before"][station],
                50 - 0.01 * profile["x"][station].get<double>() +
                    0.05 * std::abs(profile["y"][station].get<double>() - 64),
                1e-4);

    const std::vector<float> areas = floats_in(client.get("catchment").body.substr(12));
    ASSERT_EQ(areas.size(), std::size_t{side} * side);
    EXPECT_NEAR(areas[64 * side + 200], 200 * 128, 1000);
}

TEST_F(Served, ReadsAHeightmapAgainWhenItChanges) {
    const std::string corner = "heights?column=0&row=0&columns=1&rows=1";
    client.settled();
    std::string bytes = test::bytes_of(scratch / "valleys.r32");
    const float peak = 77;
    std::memcpy(bytes.data(), &peak, sizeof(peak));
    for (int tries = 0; tries < 40 && floats_in(client.get(corner).body).at(0) != peak; ++tries) {
        scratch.write("valleys.r32", bytes);
        std::this_thread::sleep_for(std::chrono::milliseconds(600));
        client.settled();
    }
    EXPECT_EQ(floats_in(client.get(corner).body).at(0), peak);
}

TEST_F(Served, SendsAgainOnlyWhatAnEditChanged) {
    client.settled();
    const std::string whole = "heights?column=0&row=0&columns=257&rows=257";
    std::vector<float> held = floats_in(client.get(whole).body);
    ASSERT_EQ(client.set({"river", 1, "width"}, 6).status, 200);
    client.settled();
    const JsonValue news = client.json("world?since=1");
    const std::vector<float> now = floats_in(client.get(whole).body);
    ASSERT_NE(held, now);
    for (const JsonValue& window : news["changed"]) {
        EXPECT_GE(window[1], 64);
        for_each_sample(Window{window[0], window[1], window[2], window[3]},
                        [&](int c, int r) { held[r * side + c] = now[r * side + c]; });
    }
    EXPECT_EQ(held, now);
    EXPECT_EQ(news["rivers"]["names"].size(), 2U);
    ASSERT_EQ(news["rivers"]["changed"].size(), 1U);
    EXPECT_EQ(news["rivers"]["changed"][0]["name"], "south");
    EXPECT_EQ(news["chunks"], JsonValue::parse(R"({"0_0": 2, "0_1": 1, "1_0": 2, "1_1": 1})"));
    EXPECT_TRUE(client.json("world")["changed"].is_null());
    EXPECT_EQ(client.json("world?since=2")["changed"], JsonValue::array());

    client.post("save");
    bake_saved();
    std::vector<Mesh> chunks;
    for (const auto& [name, revision] : news["chunks"].items()) {
        chunks.push_back(
            read_water_glb(scratch.write("chunk.glb", client.get("chunk?name=" + name).body)).chunks.at(0));
    }
    EXPECT_TRUE(chunks == read_water_glb(scratch / "baked/water.glb").chunks);
}

TEST_F(Served, AfterAFlurryOfEditsItEqualsABakeOfTheSavedRecipe) {
    const JsonValue first = (client.settled(), client.json("digest"));
    for (int y = 60; y < 72; ++y) {
        client.set({"river", 1, "sketch", 0}, {40.123, y});
    }
    client.post("undo");
    client.post("save");
    const JsonValue state =
        client.until([](const JsonValue& now) { return now["working"].is_null() && now["checks"] == now["world"]; });
    EXPECT_EQ(state["world_recipe"], state["recipe"]);
    EXPECT_EQ(state["unsaved"], false);
    EXPECT_THAT(test::bytes_of(scratch / "world.toml"), HasSubstr("[40.12, 70]"));

    bake_saved();
    Viewer viewer(scratch / "baked");
    const Server second(viewer, page);
    test::StudioClient onlooker(second.address());
    EXPECT_EQ(client.json("digest"), onlooker.json("digest"));
    for (const char* part : {"ground", "solution", "water"}) {
        EXPECT_NE(client.json("digest")[part], first[part]);
    }
    onlooker.until([](const JsonValue& now) { return now["checks"] == 1; });
    EXPECT_EQ(client.json("checks")["checks"], onlooker.json("checks")["checks"]);
    JsonValue figures = onlooker.json("checks")["figures"];
    figures["floods"] = nullptr; // The studio floods only when it is asked to.
    EXPECT_EQ(client.json("checks")["figures"], figures);
    EXPECT_EQ(onlooker.get("chunk?name=baked").body, test::bytes_of(scratch / "baked/water.glb"));
    EXPECT_EQ(onlooker.post("save").status, 404);
}

TEST_F(Served, AnErrorLeavesTheLastGoodWorld) {
    const JsonValue good = (client.settled(), client.json("digest"));
    ASSERT_EQ(client.set({"river", 1, "sketch"}, {{9000, 9000}, {9500, 9000}}).status, 200);
    EXPECT_THAT(client.settled()["error"].dump(), HasSubstr("south"));
    EXPECT_EQ(client.json("digest"), good);
    client.post("undo");
    EXPECT_TRUE(client.settled()["error"].is_null());
}

TEST_F(Served, FollowsTheFileAndShowsAConflict) {
    const std::string text = test::bytes_of(scratch / "world.toml");
    scratch.write("world.toml", text + "meander = 0\n");
    client.until([](const JsonValue& state) { return state["world_recipe"] > 1; });
    EXPECT_EQ(client.json("recipe")["values"]["river"][1]["meander"], 0);

    client.set({"seed"}, 3);
    scratch.write("world.toml", text);
    client.until([](const JsonValue& state) { return state["conflict"] == true; });
    EXPECT_EQ(client.json("recipe")["outside_text"], text);
    EXPECT_EQ(client.post("save").status, 409);
    EXPECT_THAT(client.post("resolve", R"({"keep": "mine"})").body, HasSubstr("world.outside-1.toml"));
    EXPECT_EQ(client.json("state")["conflict"], false);
}

TEST_F(Served, BakesOnlyIntoAFolderThatIsFreeOrABake) {
    fs::create_directory(scratch / "notes");
    scratch.write("notes/height.tif", "mine");
    fs::create_directory_symlink("notes", scratch / "link");
    const test::Contents before = test::contents_of(scratch.path());
    for (const char* folder : {"", ".", "notes", "link", "new/../notes", "new/../link", "world.toml"}) {
        EXPECT_EQ(client.post("bake", json_text({{"folder", folder}})).status, 422) << folder;
    }
    EXPECT_EQ(test::contents_of(scratch.path()), before);

    bake_saved();
    for (int time = 0; time < 2; ++time) {
        ASSERT_EQ(client.post("bake", R"({"folder": "out/a"})").status, 200);
        EXPECT_EQ(after_bake()["status"], "done");
        EXPECT_TRUE(test::contents_of(scratch / "out/a") == test::contents_of(scratch / "baked"));
    }
}

TEST(Studio, ShowsTheBareGroundIfTheFirstRecipeCannotBeSolved) {
    test::Scratch scratch;
    Studio studio(write_valleys(scratch, "[[9000, 9000], [9500, 9000]]"));
    const Server server(studio, page);
    test::StudioClient client(server.address());
    EXPECT_THAT(client.settled()["error"].dump(), HasSubstr("south"));
    EXPECT_EQ(client.json("world")["grid"]["columns"], side);
}

/// Long enough that a second call, made at once, finds it under way.
const char* const long_job = "[terrain]\nsize = 8000\ncell_size = 2\n[network]\nmin_catchment = 0.05\n";

TEST(Studio, ANewerEditCancelsAnOlderOne) {
    test::Scratch scratch;
    Studio studio(scratch.write("world.toml", long_job));
    const Server server(studio, page);
    test::StudioClient client(server.address());
    client.until([](const JsonValue& state) { return state["working"]["stage"] != "Starting"; });
    client.set({"terrain", "size"}, 200);
    const JsonValue state = client.settled();
    EXPECT_EQ(state["world"], 1);
    EXPECT_EQ(state["world_recipe"], 2);
    EXPECT_TRUE(state["error"].is_null());
}

TEST(Studio, ACancelledBakeLeavesNothing) {
    test::Scratch scratch;
    Studio studio(scratch.write("world.toml", long_job));
    const Server server(studio, page);
    test::StudioClient client(server.address());
    client.post("bake", R"({"folder": "out"})");
    EXPECT_EQ(client.post("bake", R"({"folder": "other"})").status, 409);
    client.post("cancel-bake");
    EXPECT_EQ(
        client.until([](const JsonValue& state) { return state["bake"]["status"] != "running"; })["bake"]["status"],
        "cancelled");
    EXPECT_FALSE(fs::exists(scratch / "out"));
}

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
    EXPECT_EQ(first["places"], JsonValue::parse(R"([{"name": "inn", "at": [180, 80]}])"));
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
