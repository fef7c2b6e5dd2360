#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "headwater/bake.hpp"
#include "support/folder_contents.hpp"

namespace headwater::test {
namespace {

TEST(InstructionSets, EachGivesTheSameFolder) {
    Scratch scratch;
    scratch.write("world.toml", "seed = 3\n[terrain]\nsize = [610, 430]\nrelief = 40\n"
                                "[[river]]\nsketch = [[40, 380], [300, 200], [610, 90]]\nwidth = [5, 12]\n"
                                "[network]\nmin_catchment = 0.02\n");
    const auto baked = [&](const std::string& name) {
        EXPECT_TRUE(bake(read_recipe(scratch / "world.toml"), {.out = scratch / name}).passed());
        return contents_of(scratch / name);
    };
    const Contents widest = baked("widest");
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(baked(hwy::TargetName(target)) == widest) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace
} // namespace headwater::test
