// Each reader gets damaged copies of the files in saved/ and samples/. It may accept one or throw `InputError`.
// HEADWATER_FUZZ_INPUTS sets how many, and HEADWATER_FUZZ_SEED the first one's seed. `make fuzz` adds the sanitizers.
#include <fmt/core.h>

#include "bake/folder.hpp"
#include "bake/tiles/records.hpp"
#include "formats/folders.hpp"
#include "formats/mutation.hpp"
#include "headwater/bake.hpp"
#include "headwater/disk.hpp"
#include "headwater/hex_recipe.hpp"
#include "headwater/terraform.hpp"
#include "io/edit/toml_edit.hpp"
#include "io/hexes/heights_file.hpp"
#include "io/output_folder.hpp"
#include "io/places/features.hpp"
#include "io/places/found_places.hpp"
#include "io/places/site_record.hpp"
#include "io/planet/files.hpp"
#include "io/sketch_file.hpp"
#include "io/solution_file.hpp"
#include "io/stamps.hpp"
#include "io/terrain/materials_record.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/glb_index.hpp"
#include "io/water/glb_nodes.hpp"
#include "io/water/spray_file.hpp"
#include "io/water/water_record.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

struct FuzzedReader {
    std::string name;
    std::vector<std::string> files; ///< They take turns to be damaged.
    void (*read)(const fs::path& file);
    std::uint64_t cost = 1; ///< It gets this many times fewer inputs.
};

void PrintTo(const FuzzedReader& reader, std::ostream* out) { *out << reader.name; }

std::uint64_t fuzz_setting(const char* name, std::uint64_t usual) {
    const char* text = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
    return text != nullptr ? std::stoull(text) : usual;
}

void use(const auto& /*result*/) {}

void read_all_heights(const TerrainFile& settings) {
    const auto terrain = open_terrain(settings);
    // A damaged header may honestly claim a large map.
    const Grid& grid = terrain->grid();
    use(terrain->read({0, 0, std::min(grid.columns, 256), std::min(grid.rows, 256)}, {}));
}

/// On a copy, since it changes the file.
void cut_and_revert(const fs::path& file) {
    const Scratch folder;
    const TerrainFile map{.file = folder / file.filename(),
                          .height_range =
                              file.extension() == ".asc" ? std::nullopt : std::optional(std::array{0.0, 100.0})};
    copy_file(file, map.file);
    terraform(map, {"bed", {{{{-2, 2}}, {{20, 3}}}, ""}, {.width = 4, .depth = 1}}, EditMode::apply);
    revert_all(map, EditMode::apply);
}

void revert_beds(const fs::path& undo) {
    const Scratch folder;
    copy_file(undo, folder / "map.r16.headwater-undo");
    copy_file(saved_folder / "terraform/map.r16", folder / "map.r16");
    use(stored_riverbeds(folder / "map.r16"));
    revert({.file = folder / "map.r16"}, "north", EditMode::apply);
    revert_all({.file = folder / "map.r16"}, EditMode::report);
}

void edit_toml(const fs::path& file) {
    const std::string text = bytes_of(file);
    use(parse_toml(text, file));
    const auto attempt = [&](const auto& edit) {
        std::string edited;
        if (refusal([&] { edited = edit(); }) == "(accepted)") {
            EXPECT_EQ(refusal([&] { use(parse_toml(edited, file)); }), "(accepted)") << "An edit broke:\n" << text;
        }
    };
    const std::size_t first = 0;
    const JsonValue point{1, 2.5};
    for (const TomlPath& path : {TomlPath{"seed"}, TomlPath{"terrain", "size"}, TomlPath{"river", first},
                                 TomlPath{"river", first, "sketch", first}, TomlPath{"river", first, "carve", "berm"},
                                 TomlPath{"river", first, "pin", first, "at"}, TomlPath{"lake"}}) {
        attempt([&] { return toml_set(text, path, point); });
        attempt([&] { return toml_remove(text, path); });
    }
    attempt([&] { return toml_insert(text, {"river", first, "sketch", first}, point); });
    attempt([&] { return toml_append(text, {"river", first, "pin"}, {{"at", point}}); });
    attempt([&] { return toml_append(text, {"river"}, {{"name", "new"}}); });
}

void replace_outputs(const fs::path& manifest) {
    const Scratch folder;
    copy(manifest.parent_path(), folder.path());
    use(OutputFolder::intact_files(folder.path()));
    OutputFolder out(folder.path(), {});
    out.write(files::rivers, "new");
    out.commit();
    EXPECT_EQ(bytes_of(folder / files::rivers), "new");
}

void read_hex_table(const fs::path& file) {
    use(read_hex_heights({file, file.stem() == "offset-hexes" ? std::optional(HexOffset::odd) : std::nullopt}, {}));
}

void read_disk_manifest(const fs::path& file) {
    use(read_disks({.planet = file.parent_path().filename() == "globe" ? std::optional(PlanetRecipe()) : std::nullopt,
                    .disks = {file.parent_path()}}));
}

using File = const fs::path&;
const std::vector<std::string> line_tables{"points.csv", "semicolons.csv", "wkt.csv", "wide.csv"};

const std::vector<FuzzedReader> fuzzed_readers{
    {"CsvSketch", line_tables, [](File file) { use(read_sketch({.file = file})); }},
    {"CsvSpline", line_tables, [](File file) { use(read_spline({.file = file})); }},
    {"CsvFeatures", line_tables, [](File file) { use(read_features({.file = file}, "line")); }},
    {"GodotScene", {"paths.tscn"}, [](File file) { use(read_spline({.file = file, .feature = "Race"})); }},
    {"Ter",
     {"painted.ter"},
     [](File file) {
         read_all_heights({.file = file});
         use(read_ter_materials(file, 1).on(Grid::plain(5, 5, 2)));
     }},
    {"Headerless", {"terraform/original.r16", "floats.r32"}, [](File file) { read_all_heights({.file = file}); }},
    {"HeaderlessEditor", {"terraform/original.r16", "floats.r32"}, cut_and_revert, 4},
    {"PngEditor", {"grey.png", "palette.png", "colour.png"}, cut_and_revert, 2},
    {"AsciiEditor", {"grid.asc"}, cut_and_revert, 2},
    {"UndoData", {"terraform/map.r16.headwater-undo", "interrupted.headwater-undo"}, revert_beds, 2},
    {"Glb", {"flat/water.glb"}, [](File file) { use(read_water_glb(file)); }},
    {"GlbIndex", {"flat/water.glb"}, [](File file) { use(GlbIndex(file).surface([](const Box&) { return true; })); }},
    {"GlbNodes", {"flat/water.glb"}, [](File file) { use(read_water_nodes(file)); }},
    {"Stamp", {"flat/water.glb", "flat/site.json"}, [](File file) { use(stamp_in(file)); }},
    {"Solution",
     {"flat/rivers.json", "gorge/rivers.json", "tiles/tiles/1_0/rivers.json"},
     [](File file) { use(read_saved_solution(file)); }},
    {"GroundRecord", {"flat/ground.json", "window/ground.json"}, [](File file) { use(read_ground_record(file)); }},
    {"SiteRecord", {"flat/site.json"}, [](File file) { use(read_site_record(file)); }},
    {"WaterRecords", {"gorge/water.json"}, [](File file) { use(read_water_records(file)); }},
    {"Spray", {"gorge/spray.csv"}, [](File file) { use(read_spray(file)); }},
    {"FoundPlaces", {"flat/places.geojson"}, [](File file) { use(read_found_places(file)); }},
    {"Materials",
     {"materials/materials.json"},
     [](File file) { use(read_materials(file.parent_path(), Grid::plain(8, 8, 2))); }},
    {"TileList", {"tiles/tiles.json"}, [](File file) { use(read_tile_list(file)); }},
    {"TileRecord",
     {"tiles/tiles/1_0/tile.json"},
     [](File file) { use(is_intact_tile(file.parent_path(), 0x5b33a6ac397d9ecd)); }},
    {"PlanetRecord", {"planet/planet.json"}, [](File file) { use(read_planet_record(file)); }},
    {"PlanetRivers", {"planet-rivers.geojson"}, [](File file) { use(read_river_lines(file)); }},
    {"Continents",
     {"planet/continents.bin"},
     [](File file) {
         Continents continents;
         read_continents(file, continents);
     }},
    {"HexTable", {"hexes.csv", "offset-hexes.csv"}, read_hex_table},
    {"HexSolve",
     {"hexes/hexes.bin"},
     [](File file) { use(open_hex_map(read_recipe(saved_folder / "hexes.toml"), file)); }},
    {"Recipe", {"flat.toml", "hexes.toml", "styles.toml"}, [](File file) { use(read_recipe(file)); }},
    {"TomlEditor", {"flat.toml", "styles.toml"}, edit_toml, 4},
    {"Disk", {"disk/disk.toml", "globe/disk.toml"}, read_disk_manifest, 2},
    {"OutputManifest", {"tiles/tiles/1_0/.headwater-files"}, replace_outputs, 4},
    // What one file says may be sound alone, and not fit the others.
    {"WholeFolder",
     {"flat/rivers.json", "flat/ground.json", "flat/water.json", "flat/water.glb", "tiles/tiles/1_0/ground.json",
      "tiles/tiles/1_0/rivers.json"},
     [](File file) { use(verify_folder(file.parent_path())); },
     4},
};

struct Fuzz : testing::TestWithParam<FuzzedReader> {};
INSTANTIATE_TEST_SUITE_P(Each, Fuzz, testing::ValuesIn(fuzzed_readers), testing::PrintToStringParamName());

TEST_P(Fuzz, DamagedFilesAreReadOrRefused) {
    const FuzzedReader& reader = GetParam();
    Scratch folder;
    copy(saved_folder, folder.path(), fs::copy_options::recursive);
    copy(formats_folder / "samples", folder.path(), fs::copy_options::recursive);
    for (const std::string& name : reader.files) {
        ASSERT_EQ(refusal([&] { reader.read(folder / name); }), "(accepted)") << name << " must start sound";
    }
    std::cout << "A crash leaves its input and its seed in " << folder.path() << '\n' << std::flush;
    const std::uint64_t first = fuzz_setting("HEADWATER_FUZZ_SEED", 0);
    const std::uint64_t count = (fuzz_setting("HEADWATER_FUZZ_INPUTS", 100) + reader.cost - 1) / reader.cost;
    // Some file systems wait for the disk when a file is overwritten.
    const auto put = [&](const std::string& name, std::string_view bytes) {
        remove(folder / name);
        return folder.write(name, bytes);
    };
    std::uint64_t refused = 0;
    for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
        const std::string& name = reader.files[seed % reader.files.size()];
        SCOPED_TRACE(fmt::format("{} with HEADWATER_FUZZ_SEED={}", name, seed));
        const std::string sound = bytes_of(folder / name);
        put("seed", fmt::format("{} {}\n", seed, name));
        try {
            reader.read(put(name, resealed(mutated(sound, seed))));
        } catch (const InputError&) {
            ++refused;
        } catch (const std::exception& error) {
            ADD_FAILURE() << error.what();
        }
        put(name, sound);
    }
    std::cout << reader.name << ": " << count << " inputs, " << refused << " refused\n";
}

} // namespace
} // namespace headwater::test
