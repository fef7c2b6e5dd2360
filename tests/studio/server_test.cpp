#include <thread>

#include <fmt/core.h>

#include "io/water/glb_file.hpp"
#include "studio/valleys.hpp"
#include "studio/viewer.hpp"
#include "support/folder_contents.hpp"
#include "support/refusal.hpp"

namespace headwater::studio {
namespace {

using testing::HasSubstr;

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
             {"edit", "undo", "redo", "save", "resolve", "bake", "export", "cancel-bake", "terraform", "revert"}) {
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

TEST_F(Served, ADragShowsADraftAndThenWhatABakeWouldGive) {
    const int before = client.settled()["world"];
    const JsonValue operation{{"op", "set"}, {"path", {"river", 1, "sketch", 1}}, {"value", {128, 90}}};
    client.post("edit", json_text({{"gesture", "drag"}, {"operations", JsonValue::array({operation})}}));
    const JsonValue state =
        client.until([](const JsonValue& now) { return now["working"].is_null() && now["checks"] == now["world"]; });
    EXPECT_EQ(state["world"], before + 2);
    EXPECT_EQ(state["world_recipe"], state["recipe"]);
    client.post("save");
    bake_saved();
    studio.read([&](const World& world) { EXPECT_TRUE(world.solution == open_world(scratch / "baked").solution); });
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

} // namespace
} // namespace headwater::studio
