#include <chrono>
#include <csignal>
#include <thread>

#include "cli/program.hpp"

namespace headwater::test {
namespace {

namespace fs = std::filesystem;

/// Starts with a finished bake in "o".
struct Mishap : Program {
    void SetUp() override {
        write_valley();
        ASSERT_THAT(run("bake valley.toml --out o"), exits(0));
        earlier = contents_of(scratch / "o");
    }
    [[nodiscard]] bool earlier_outputs_are_whole() const { return contents_of(scratch / "o") == earlier; }

    /// Sends a signal to a long bake, once that has begun to stage its files.
    Outcome interrupt(int signal) {
        scratch.write("large.toml", "terrain.size = 8000\nriver = [{sketch = [[100, 7900], [7900, 100]]}]");
        const pid_t process = start("bake large.toml --out o --threads 1");
        const auto running = [process] {
            siginfo_t ended{};
            return waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;
        };
        while (running() && !fs::exists(scratch / "o/.headwater-staging")) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        kill(process, signal);
        return finish(process);
    }

    Contents earlier;
};

TEST_F(Mishap, ATruncatedHeightmapIsNamed) {
    const std::string ground = bytes_of(scratch / "o/height.tif");
    scratch.write("cut.tif", ground.substr(0, ground.size() / 2));
    scratch.write("cut.toml", "terrain.file = 'cut.tif'");
    EXPECT_THAT(run("bake cut.toml --out o"), exits(2, "cut.tif"));
    EXPECT_TRUE(earlier_outputs_are_whole());
    EXPECT_THAT(run("bake cut.toml --out new/folder"), exits(2, "cut.tif"));
    EXPECT_FALSE(fs::exists(scratch / "new"));
}

TEST_F(Mishap, AnOutputDoesNotReplaceTheInput) {
    scratch.write("again.toml", "terrain.file = 'o/height.tif'\nriver = [{sketch = [[64, 120], [64, 70]]}]");
    EXPECT_THAT(run("bake again.toml --out o"), exits(2, "is an input"));
    EXPECT_TRUE(earlier_outputs_are_whole());
}

TEST_F(Mishap, APreviewDoesNotReplaceAMapOfItsBake) {
    EXPECT_THAT(run("preview o --out ./o/flow.png"), exits(2, "a part of the bake"));
    EXPECT_TRUE(earlier_outputs_are_whole());
}

TEST_F(Mishap, AnAnswerThatFindsNoRoomIsReported) {
    scratch.write("answers.txt", std::string(2000, ' '));
    EXPECT_THAT(run("query o --at 64,64 >>answers.txt", "ulimit -f 1"), exits(2, "cut short"));
}

TEST_F(Mishap, CtrlCAndSigtermCancel) {
    for (const int signal : {SIGINT, SIGTERM}) {
        EXPECT_THAT(interrupt(signal), exits(130, "Cancelled"));
        EXPECT_TRUE(earlier_outputs_are_whole());
    }
}

TEST_F(Mishap, AKilledBakeDoesNotHinderTheNext) {
    EXPECT_THAT(interrupt(SIGKILL), exits(-SIGKILL));
    EXPECT_THAT(run("verify o"), exits(0));
    EXPECT_THAT(run("bake valley.toml --out o"), exits(0));
    EXPECT_TRUE(earlier_outputs_are_whole());
}

TEST_F(Mishap, AWriteThatFindsNoRoomIsReported) {
    const std::string no_room = "ulimit -f 1";
    EXPECT_THAT(run("bake valley.toml --out o", no_room), exits(2, "error: "));
    EXPECT_THAT(run("solve valley.toml --out o", no_room), exits(2, "rivers.json"));
    EXPECT_THAT(run("preview o --out o/preview.png", no_room), exits(2, "preview.png"));
    EXPECT_TRUE(earlier_outputs_are_whole());
}

TEST_F(Mishap, RunningOutOfMemoryIsReported) {
#if defined(__SANITIZE_ADDRESS__) || !defined(__linux__)
    GTEST_SKIP() << "needs a limit on address space";
#endif
    scratch.write("huge.toml", "terrain = {size = 16000, cell_size = 1}");
    EXPECT_THAT(run("bake huge.toml --out o --threads 1", "ulimit -v 900000"), exits(2, "out of memory"));
    EXPECT_TRUE(earlier_outputs_are_whole());
}

} // namespace
} // namespace headwater::test
