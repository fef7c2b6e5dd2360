#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "headwater/bake.hpp"
#include "io/geotiff.hpp"

namespace headwater::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Diffing : Program {
    void bake_into(const std::string& folder, const std::string& keys = "name = 'brook'", const char* options = "") {
        write_valley(keys);
        ASSERT_THAT(run("bake valley.toml --out " + folder + options), exits(0));
    }
};

TEST_F(Diffing, TwoBakesOfOneRecipeAreTheSame) {
    bake_into("a");
    bake_into("b");
    const Contents before = contents_of(scratch.path());
    EXPECT_THAT(run("diff a b --strict --tolerance 0"), testing::FieldsAre(0, HasSubstr("are the same."), ""));
    EXPECT_EQ(contents_of(scratch.path()), before);
}

TEST_F(Diffing, ADeeperRiverFailsOnlyAStrictDiff) {
    bake_into("a", "name = 'brook'\ndepth = 1");
    bake_into("b", "name = \"b\\u0085é\\\"ck\"\ndepth = 2");
    const Outcome outcome = run("diff a b");
    EXPECT_THAT(outcome, exits(0));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("Rivers: 1 changed"), HasSubstr("was named 'brook'"),
                                   HasSubstr("depth +1."), HasSubstr("m³ lower"), HasSubstr("  cut: ")));

    const Outcome strict = run("diff a b --strict --json");
    EXPECT_THAT(strict, exits(1));
    const auto json = nlohmann::json::parse(strict.out);
    EXPECT_EQ(json["rivers"][0]["after"]["name"].get<std::string>(), "b\u0085é\"ck");
    EXPECT_LT(json["areas"][0]["greatest"].get<double>(), -0.9);
    EXPECT_FALSE(json["worse"].get<bool>());
}

TEST_F(Diffing, ADamIsANewFaultOneWayAndGoneTheOther) {
    bake_into("a");
    bake_into("b");
    World world = open_world(scratch / "b");
    for_each_sample({60, 54, 3, 21}, [&](int column, int row) { world.ground(column, row) += 5; });
    headwater::write_heights(scratch / "b/height.tif", world.ground);

    const Outcome worse = run("diff a b");
    EXPECT_THAT(worse, exits(1));
    EXPECT_THAT(worse.out, AllOf(HasSubstr("bed: 0 → 1 (1 new, 0 gone)"), HasSubstr("Rivers: the same"),
                                 HasSubstr("63 m² in (59.5, 53.5) to (62.5, 74.5): up to +5.00 m")));
    EXPECT_THAT(run("diff b a"), testing::FieldsAre(0, HasSubstr("gone: river 'brook'"), ""));
    EXPECT_THAT(run("diff b b"), testing::FieldsAre(0, HasSubstr("bed: 1 → 1 (0 new, 0 gone)"), ""));
}

TEST_F(Diffing, RefusesWhatIsNoBakeOrLiesOnAnotherGrid) {
    bake_into("a", "", " --only height");
    bake_into("ground", "", " --only ground");
    scratch.write("coarse.toml", "[terrain]\nfile = 'valley.r32'\ncell_size = 2\nheight_range = [0, 1]\n");
    ASSERT_THAT(run("bake coarse.toml --out coarse --only height"), exits(0));
    EXPECT_THAT(run("diff a"), exits(2, "B is required"));
    EXPECT_THAT(run("diff a a --tolerance nan"), exits(2, "--tolerance"));
    EXPECT_THAT(run("diff none a"), exits(2, "none: it has no rivers.json"));
    EXPECT_THAT(run("diff a ground"), exits(2, "ground: it has no rivers.json"));
    EXPECT_THAT(run("diff a coarse --json"), testing::FieldsAre(2, "", HasSubstr("a and coarse: their grids differ")));
}

} // namespace
} // namespace headwater::test
