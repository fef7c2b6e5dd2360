#include <cmath>

#include <fcntl.h>

#include "cli/program.hpp"
#include "io/solution_file.hpp"

namespace headwater::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

TEST_F(Program, GivesItsVersionAndHelp) {
    EXPECT_THAT(run("--version"), testing::FieldsAre(0, testing::MatchesRegex("headwater [0-9.]+\n"), ""));
    EXPECT_THAT(run("bake --help"), testing::FieldsAre(0, HasSubstr("--dry-run"), ""));
}

TEST_F(Program, RefusesBadUsageAndWritesNothing) {
    write_valley();
    const Contents before = contents_of(scratch.path());
    for (const auto& [arguments, message] : std::initializer_list<std::pair<std::string, std::string>>{
             {"", "a command is required"},
             {"bkae valley.toml", "did you mean 'bake'?"},
             {"bake valley.toml", "--out is required"},
             {"bake valley.toml --out ''", "the path is empty"},
             {"bake valley.toml --out o --threads -1", "--threads"},
             {"bake valley.toml --out o --only water", "--only"},
             {"bake valley.toml --out o --only ground --rivers r.json", "--rivers"},
             {"bake valley.toml --out o --rivers none.json", "none.json"},
             {"bake none.toml --out o", "none.toml"},
             {"solve valley.toml --output o", "'--output' was not expected"},
             {"verify none", "none"},
             {"verify o --height-unit ft", "--terrain"},
             {"verify o --terrain t.png --height-range 9 1", "LOW must be below HIGH"},
             {"preview o --out p.png --at 1,2", "--span"},
             {"preview o --out p.png --at 1,2 --span nan", "--span"},
             {"preview o --out p.png --at 1 --span 60", "X,Y"},
             {"preview o --out height.tif", ".png"},
             {"init none.tif", "none.tif"},
         }) {
        EXPECT_THAT(run(arguments), exits(2, message)) << arguments;
    }
    EXPECT_EQ(contents_of(scratch.path()), before);
}

TEST_F(Program, BakesAFolderThatVerifies) {
    write_valley();
    const Outcome outcome = run("bake valley.toml --out 'a b/é'");
    EXPECT_THAT(outcome, exits(0));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("brook"), HasSubstr("footprint"), HasSubstr("\nok  ")));
    EXPECT_THAT(outcome.err, Not(HasSubstr("\r")));
    for (const char* name : {"height.tif", "before.tif", "rivers.json", "report.json", "report.html", "preview.png"}) {
        EXPECT_THAT(contents_of(scratch / "a b/é"), Contains(Key(name)));
    }
    EXPECT_THAT(run("verify 'a b/é'"), exits(0));
}

TEST_F(Program, WritesLessWithOnly) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out o --only height"), exits(0));
    EXPECT_THAT(contents_of(scratch / "o"), AllOf(Contains(Key("rivers.json")), Not(Contains(Key("preview.png")))));
    ASSERT_THAT(run("bake valley.toml --out o --only ground"), exits(0));
    EXPECT_THAT(contents_of(scratch / "o"), testing::ElementsAre(Key(".headwater-files"), Key("height.tif")));
}

TEST_F(Program, WritesNothingInADryRun) {
    write_valley();
    const Contents before = contents_of(scratch.path());
    for (const char* arguments : {"bake valley.toml --dry-run", "bake valley.toml --dry-run --out o"}) {
        EXPECT_THAT(run(arguments), testing::FieldsAre(0, AllOf(HasSubstr("brook"), HasSubstr("cut ")), testing::_));
    }
    EXPECT_EQ(contents_of(scratch.path()), before);
}

TEST_F(Program, SolveThenBakeEqualsBake) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out whole --threads 1"), exits(0));
    ASSERT_THAT(run("solve valley.toml --out steps"), exits(0));
    ASSERT_THAT(run("bake valley.toml --out steps --rivers steps/rivers.json --threads 3"), exits(0));
    for (const char* name : {"height.tif", "before.tif", "rivers.json", "preview.png"}) {
        EXPECT_TRUE(bytes_of(scratch / "steps" / name) == bytes_of(scratch / "whole" / name)) << name;
    }
}

TEST_F(Program, HonoursAnEditedSolution) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out first"), exits(0));
    Solution solution = read_solution(scratch / "first/rivers.json");
    for (Station& station : solution.rivers.at(0).stations) {
        station.depth += 0.25;
    }
    scratch.write("deeper.json", solution_json(solution));
    ASSERT_THAT(run("bake valley.toml --out second --rivers deeper.json"), exits(0));
    EXPECT_EQ(read_solution(scratch / "second/rivers.json").rivers.at(0).stations, solution.rivers.at(0).stations);
    EXPECT_FALSE(bytes_of(scratch / "first/height.tif") == bytes_of(scratch / "second/height.tif"));
}

TEST_F(Program, ExitsOneWithThePlaceOfAFault) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out o"), exits(0));
    const Outcome outcome = run("verify o --terrain valley.r32 --height-range 0 1");
    EXPECT_THAT(outcome, exits(1, "river 'brook'"));
    EXPECT_THAT(outcome.out, HasSubstr("FAILED"));
}

TEST_F(Program, TreatsBothMarkersForNoDataAlike) {
    write_valley();
    const auto bake_with = [&](double (*height)(int, int), const std::string& out) {
        write_heights("valley.r32", height);
        EXPECT_THAT(run("bake holed.toml --only height --out " + out), exits(0));
        return bytes_of(scratch / out / "height.tif");
    };
    std::string recipe = bytes_of(scratch / "valley.toml");
    scratch.write("holed.toml", recipe.insert(recipe.find("[[river]]"), "nodata = -9999\n"));
    static constexpr auto holed = [](int x, int y, double marker) {
        return std::abs(x - 70) <= 1 && std::abs(y - 64) <= 1 ? marker : 50 - 0.01 * x + 0.05 * std::abs(y - 64);
    };
    EXPECT_TRUE(bake_with([](int x, int y) { return holed(x, y, -9999); }, "number") ==
                bake_with([](int x, int y) { return holed(x, y, std::nan("")); }, "nan"));
}

TEST_F(Program, DrawsACloseUp) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out o --only height"), exits(0));
    ASSERT_THAT(run("preview o --out whole.png --pixels 200"), exits(0));
    ASSERT_THAT(run("preview o --out close.png --pixels 200 --at -1.5,64 --span 60"), exits(0));
    const std::string picture = bytes_of(scratch / "whole.png");
    EXPECT_EQ(picture.substr(12, 8), std::string("IHDR\0\0\0\xC8", 8));
    EXPECT_FALSE(picture == bytes_of(scratch / "close.png"));
}

TEST_F(Program, KeepsControlCharactersOffTheTerminal) {
    write_valley(R"(name = "é\u001b[2J\u009b\n")");
    EXPECT_THAT(run("bake valley.toml --dry-run").out, HasSubstr(R"(é\x1b[2J\x9b\x0a)"));
    write_valley(R"("\u001b[2J" = 1)");
    EXPECT_THAT(run("bake valley.toml --dry-run"), exits(2, R"(river.\x1b[2J: unknown key)"));
}

TEST_F(Program, ShowsProgressOnATerminal) {
    write_valley();
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const pid_t process = start(std::string("bake valley.toml --out o 2>") + ptsname(terminal), "export TERM=xterm");
    std::string shown;
    for (char letter = 0; read(terminal, &letter, 1) == 1;) {
        shown += letter;
    }
    close(terminal);
    EXPECT_THAT(finish(process), exits(0));
    EXPECT_THAT(shown, AllOf(HasSubstr("% "), testing::EndsWith("\r\x1b[K")));
}

TEST_F(Program, InitWritesARecipeThatBakesFromAnyFolder) {
    write_valley();
    fs::create_directory(scratch / "recipes");
    ASSERT_THAT(run("init valley.r32 --out recipes/mine.toml --height-range 0 1"), exits(0, "assumes cell_size = 2"));
    EXPECT_THAT(bytes_of(scratch / "recipes/mine.toml"), HasSubstr(R"(file = "../valley.r32")"));
    ASSERT_THAT(run("bake recipes/mine.toml --out o"), exits(0));
    const Vec2 mouth = read_solution(scratch / "o/rivers.json").rivers.at(0).stations.back().at;
    EXPECT_LT(distance(mouth, {256, 128}), 40) << "the valley's lower end";
}

TEST_F(Program, InitKeepsItsSketchOffNoData) {
    write_heights("it's \"half\".r32", [](int x, int y) { return x > 50 ? std::nan("") : 20 + 0.02 * y; });
    ASSERT_THAT(run("init *.r32 --cell-size 3 --height-range 0 1"), exits(0));
    ASSERT_THAT(run("bake *.toml --out o"), exits(0));
    const Solution solution = read_solution(scratch / "o/rivers.json");
    EXPECT_THAT(solution.rivers.at(0).sketch, testing::Each(testing::Field(&Vec2::x, testing::Le(150))));
}

TEST_F(Program, InitNeverOverwrites) {
    write_valley();
    const Contents before = contents_of(scratch.path());
    EXPECT_THAT(run("init valley.r32"), exits(2, "valley.toml"));
    EXPECT_EQ(contents_of(scratch.path()), before);
}

} // namespace
} // namespace headwater::test
