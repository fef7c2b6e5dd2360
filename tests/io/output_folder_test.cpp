#include "io/output_folder.hpp"

#include "io/whole_file.hpp"
#include "support/folder_contents.hpp"
#include "support/refusal.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;
using test::Contents;
using test::contents_of;
using test::expect_refusal;

struct Outputs : testing::Test {
    void job(const Contents& files, const std::vector<fs::path>& inputs = {}) {
        OutputFolder output(scratch.path(), inputs);
        for (const auto& [name, bytes] : files) {
            output.write(name, bytes);
        }
        output.commit({.on_notice = [this](const std::string& text) { notices.push_back(text); }, .cancel = &cancel});
    }
    [[nodiscard]] Contents visible() const {
        Contents contents = contents_of(scratch.path());
        contents.erase(".headwater-files");
        return contents;
    }

    test::Scratch scratch;
    std::vector<std::string> notices;
    std::atomic<bool> cancel{false};
};

TEST_F(Outputs, ReplaceEarlierOnesAndRemoveOnlyTheirOwnStaleFiles) {
    scratch.write("notes.txt", "mine");
    job({{"a.tif", "1"}, {"stale name.png", "1"}, {"painted.png", "1"}});
    scratch.write("painted.png", "2");
    job({{"a.tif", "3"}});
    EXPECT_EQ(visible(), (Contents{{"a.tif", "3"}, {"notes.txt", "mine"}, {"painted.png", "2"}}));
    EXPECT_TRUE(notices.empty());
}

TEST_F(Outputs, KeepAnEditedOrForeignFileThatIsInTheWay) {
    scratch.write("a.tif", "foreign");
    job({{"a.tif", "1"}});
    scratch.write("a.tif", "edited");
    job({{"a.tif", "2"}});
    job({{"a.tif", "3"}});
    EXPECT_EQ(visible(), (Contents{{"a.tif", "3"}, {"a.kept-1.tif", "foreign"}, {"a.kept-2.tif", "edited"}}));
    EXPECT_THAT(notices, testing::ElementsAre(testing::HasSubstr("a.kept-1.tif"), testing::HasSubstr("a.kept-2.tif")));
}

TEST_F(Outputs, DoNotDependOnWhatTheFolderHeldBefore) {
    job({{"a", "1"}, {"b", "2"}});
    const Contents first = contents_of(scratch.path());
    job({{"a", "3"}, {"c", "4"}});
    job({{"a", "1"}, {"b", "2"}});
    EXPECT_EQ(contents_of(scratch.path()), first);
}

TEST_F(Outputs, NeverChangeAnInputUnderAnyOfItsNames) {
    job({{"a.tif", "1"}, {"b.tif", "1"}});
    const test::Scratch elsewhere;
    fs::create_symlink(scratch / "b.tif", elsewhere / "soft");
    fs::create_hard_link(scratch / "b.tif", elsewhere / "hard");
    const Contents before = contents_of(scratch.path());
    for (const fs::path& input : {scratch / "./b.tif", elsewhere / "soft", elsewhere / "hard"}) {
        expect_refusal([&] { job({{"a.tif", "2"}, {"b.tif", "2"}}, {input}); }, {"b.tif", "is an input"});
        EXPECT_EQ(contents_of(scratch.path()), before);
    }
    job({{"a.tif", "2"}}, {scratch / "b.tif"});
    EXPECT_EQ(visible(), (Contents{{"a.tif", "2"}, {"b.tif", "1"}}));
}

TEST_F(Outputs, MayRepeatAnInputWhichStaysTheUsers) {
    job({{"rivers.json", "solved"}});
    job({{"rivers.json", "edited"}}, {scratch.write("rivers.json", "edited")});
    job({{"rivers.json", "solved"}});
    EXPECT_EQ(visible(), (Contents{{"rivers.json", "solved"}, {"rivers.kept-1.json", "edited"}}));
}

TEST_F(Outputs, DoNotWriteThroughALink) {
    test::Scratch elsewhere;
    fs::create_symlink(elsewhere.write("precious", "mine"), scratch / "a.tif");
    job({{"a.tif", "1"}});
    EXPECT_EQ(test::bytes_of(elsewhere / "precious"), "mine");
    EXPECT_EQ(test::bytes_of(scratch / "a.tif"), "1");
}

TEST_F(Outputs, LeaveNothingWithoutACommit) {
    fs::create_directory(scratch / "old");
    OutputFolder(scratch / "old/new/deeper/", {}).write("a", "1");
    EXPECT_EQ(contents_of(scratch.path()), (Contents{{"old", ""}}));
}

TEST_F(Outputs, StayAsTheyWereIfTheCommitIsCancelledOrBlocked) {
    job({{"a", "1"}});
    fs::create_directory(scratch / "b");
    const Contents before = contents_of(scratch.path());
    expect_refusal([&] { job({{"a", "2"}, {"b", "2"}}); }, {"a folder has the name of an output"});
    cancel = true;
    EXPECT_THROW(job({{"a", "2"}}), Cancelled);
    EXPECT_EQ(contents_of(scratch.path()), before);
}

TEST_F(Outputs, ClearWhatAKilledJobLeft) {
    job({{"a", "1"}});
    fs::create_directories(scratch / ".headwater-staging/new");
    const fs::path left = scratch.write(".headwater-staging/new/half", "written");
    expect_refusal([&] { job({{"a", "2"}}, {left}); }, {"half", "Move it out"});
    EXPECT_TRUE(fs::exists(left));
    job({{"a", "2"}});
    EXPECT_EQ(visible(), (Contents{{"a", "2"}}));
}

TEST_F(Outputs, OfTwoJobsDoNotMix) {
    {
        OutputFolder first(scratch.path(), {});
        first.write("a", "first");
        expect_refusal([&] { job({{"a", "second"}}); }, {"another job"});
        first.commit();
    }
    EXPECT_EQ(visible(), (Contents{{"a", "first"}}));
}

TEST_F(Outputs, NeedAFolder) {
    const fs::path file = scratch.write("file", "mine");
    for (const fs::path& folder : {file, file / "inner"}) {
        expect_refusal([&] { const OutputFolder output(folder, {}); }, {folder.string(), "cannot write"});
    }
    EXPECT_EQ(visible(), (Contents{{"file", "mine"}}));
}

TEST(WholeFile, IsCreatedOnlyOnceAndReplacedWithoutLitter) {
    const test::Scratch scratch;
    create_file(scratch / "a", "1");
    expect_refusal([&] { create_file(scratch / "a", "2"); }, {"another name"});
    EXPECT_EQ(read_whole_file(scratch / "a", 1), "1");
    replace_file(scratch / "a", "3");
    fs::create_directory(scratch / "b");
    expect_refusal([&] { replace_file(scratch / "b", "4"); }, {"cannot be written"});
    EXPECT_EQ(contents_of(scratch.path()), (Contents{{"a", "3"}, {"b", ""}}));
}

} // namespace
} // namespace headwater
