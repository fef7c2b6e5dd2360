#include <sstream>

#include "cli/program.hpp"

namespace headwater::test {
namespace {

struct Timings : Program {};

TEST_F(Timings, ListEachStageOnceAndChangeNoByte) {
    write_valley();
    const Outcome plain = run("bake valley.toml --out plain");
    const Outcome timed = run("bake valley.toml --out timed --timings");
    ASSERT_THAT(timed, exits(0));
    EXPECT_THAT(plain.out, testing::Not(testing::HasSubstr("Seconds")));
    EXPECT_EQ(contents_of(scratch / "plain"), contents_of(scratch / "timed"));

    constexpr std::size_t name_width = 34;
    std::istringstream table(timed.out.substr(timed.out.find("\nOpening the inputs") + 1));
    std::vector<std::string> stages;
    double sum = 0;
    std::string line;
    while (std::getline(table, line) && !line.starts_with("Total")) {
        stages.push_back(line.substr(0, line.find("  ")));
        sum += std::stod(line.substr(name_width));
    }
    EXPECT_NEAR(std::stod(line.substr(name_width)), sum, 0.001 * static_cast<double>(stages.size()));
    for (const char* stage : {"Solving the sketches", "Carving", "Drawing"}) {
        EXPECT_THAT(stages, testing::Contains(stage).Times(1));
    }
}

} // namespace
} // namespace headwater::test
