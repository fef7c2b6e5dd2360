// The smallest case of each fault that fuzzing has found.
#include "formats/folders.hpp"
#include "headwater/bake.hpp"
#include "io/ground_record.hpp"
#include "io/terraform/undo_file.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/glb_nodes.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

struct DamagedFile : TerrainFiles {
    /// A copy of a file with the first `sound` in it replaced.
    fs::path changed(const fs::path& file, std::string_view sound, std::string_view damaged) {
        std::string bytes = bytes_of(file);
        return folder.write(file.filename(), bytes.replace(bytes.find(sound), sound.size(), damaged));
    }
};

TEST_F(DamagedFile, CountsInJsonMustBeWholeAndFit) {
    for (const char* columns : {"1e308", "33.5", "4294967329"}) {
        const fs::path file = changed(saved_folder / "flat/ground.json", ":33,", std::string(":") + columns + ",");
        expect_refusal([&] { return read_ground_record(file); }, {"ground.json", "whole number"});
    }
    const fs::path mesh = changed(saved_folder / "flat/water.glb", R"("count":180)", R"("count":-18)");
    expect_refusal([&] { return read_water_glb(mesh); }, {"water.glb", "whole number"});
    expect_refusal([&] { return read_water_nodes(mesh); }, {"water.glb", "whole number"});
}

TEST_F(DamagedFile, APngChunkIsNoLongerThanTheFile) {
    using namespace std::string_view_literals;
    const fs::path file = changed(formats_folder / "samples/grey.png", "\0\0\0\x0BtEXt"sv, "\x7F\0\0\x0BtEXt"sv);
    EXPECT_THAT(refusal_of({.file = file}), testing::HasSubstr("a chunk is longer than the file"));
}

TEST_F(DamagedFile, AStationFarFromItsRiverIsNotMeasured) {
    copy(saved_folder / "flat", folder.path());
    changed(folder / "rivers.json", "146.015", "-1e9");
    expect_refusal([&] { return verify_folder(folder.path()); }, {"rivers.json", "river 'rill', station 1"});
}

TEST_F(DamagedFile, UndoDataClaimsNoHugeMapOrTile) {
    const fs::path file = folder.write("undo", encoded({.columns = 2'000'000'000, .rows = 2'000'000'000}));
    expect_refusal([&] { return read_undo_file(file); }, {"damaged"});
    expect_refusal([&] { return unpacked_cuts("\xFF\xFF\xFF\xFF\x03", 1, file); }, {"damaged"});
}

} // namespace
} // namespace headwater::test
