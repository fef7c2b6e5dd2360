#include <chrono>
#include <csignal>
#include <thread>

#include "cli/program.hpp"
#include "studio/served.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

struct Serving : Program {
    /// Waits for the first line of a file that the program writes.
    static std::string first_line(const std::filesystem::path& file) {
        for (int tries = 0; tries < 6000; ++tries) {
            if (const std::string text = bytes_of(file); text.find('\n') != std::string::npos) {
                return text.substr(0, text.find('\n'));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return {};
    }
    [[nodiscard]] std::string printed_address() const { return first_line(logs / "out").substr(std::strlen("Open ")); }
};

TEST_F(Serving, StoppingTheStudioKeepsUnsavedEdits) {
    write_valley();
    const std::string original = bytes_of(scratch / "valley.toml");
    int number = 0;
    for (const int signal : {SIGINT, SIGHUP}) {
        std::filesystem::remove(logs / "out");
        const auto earlier = std::signal(SIGHUP, SIG_DFL); // The tests may be running under nohup.
        const pid_t process = start("studio valley.toml --no-browser");
        std::signal(SIGHUP, earlier);
        StudioClient client(printed_address());
        EXPECT_THAT(client.send("GET", "/", {}).body, HasSubstr("studio.js"));
        EXPECT_EQ(client.set({"river", 0, "width"}, 7).status, 200);
        kill(process, signal);
        const Outcome outcome = finish(process);
        const std::string kept = "valley.unsaved-" + std::to_string(++number) + ".toml";
        EXPECT_THAT(outcome, testing::FieldsAre(0, HasSubstr(kept), testing::_));
        EXPECT_THAT(bytes_of(scratch / kept), HasSubstr("width = 7"));
        EXPECT_EQ(bytes_of(scratch / "valley.toml"), original);
    }
}

TEST_F(Serving, TheBrowserIsNotGivenTheTokenItself) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out baked --only height"), exits(0));
    std::filesystem::remove(logs / "out");
    for (const char* opener : {"xdg-open", "open"}) {
        std::filesystem::permissions(scratch.write(opener, "#!/bin/sh\necho \"$1\" >opened\n"),
                                     std::filesystem::perms::owner_all);
    }
    const pid_t process = start("view baked/", R"(PATH="$PWD:$PATH")");
    const std::string address = printed_address();
    EXPECT_THAT(first_line(scratch / "opened"),
                testing::AllOf(HasSubstr("/open?ticket="), testing::Not(HasSubstr(address.substr(address.find('='))))));
    StudioClient client(address);
    EXPECT_EQ(client.json("state")["name"], "baked");
    EXPECT_EQ(client.json("world")["chunks"], JsonValue::object());
    kill(process, SIGTERM);
    EXPECT_THAT(finish(process), exits(0));
}

TEST_F(Serving, BadInputStopsItBeforeItListens) {
    scratch.write("bad.toml", "seed = \n");
    EXPECT_THAT(run("studio bad.toml --no-browser"), exits(2, "bad.toml:1"));
    EXPECT_THAT(run("view . --no-browser"), exits(2, "it has no rivers.json"));
    EXPECT_THAT(run("view . --port 70000"), exits(2, "--port"));
}

} // namespace
} // namespace headwater::test
