// Each recipe in keys/ is a tiny world. A comment there such as `# world: river.0.width = 20` is a case: it sets that
// key to that JSON value, and the output before the colon must change. `output_of` lists the outputs.
#include <fmt/core.h>
#include <ogr_api.h>

#include "formats/folders.hpp"
#include "headwater/bake.hpp"
#include "headwater/planet_folder.hpp"
#include "io/edit/toml_edit.hpp"
#include "io/planet/files.hpp"
#include "io/recipe_file.hpp"
#include "io/solution_file.hpp"
#include "support/folder_contents.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

struct KeyCase {
    std::string output;
    std::string key;
    std::string value;
};

std::vector<std::string> key_worlds() {
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(formats_folder / "keys")) {
        if (file.extension() == ".toml") {
            names.push_back(file.stem().string());
        }
    }
    std::ranges::sort(names);
    return names;
}

std::string text_of_world(const std::string& name) { return bytes_of(formats_folder / "keys" / (name + ".toml")); }

std::vector<KeyCase> cases_in(const std::string& recipe) {
    std::vector<KeyCase> cases;
    std::istringstream lines(recipe);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        KeyCase one;
        std::string hash;
        std::string equals;
        if (words >> hash >> one.output >> one.key >> equals && hash == "#" && equals == "=") {
            one.output.pop_back();
            std::getline(words, one.value);
            cases.push_back(one);
        }
    }
    return cases;
}

TomlPath path_of_key(const std::string& key) {
    TomlPath path;
    std::istringstream steps(key);
    for (std::string step; std::getline(steps, step, '.');) {
        if (std::isdigit(step.front()) != 0) {
            path.emplace_back(std::stoul(step));
        } else {
            path.emplace_back(step);
        }
    }
    return path;
}

/// A valley along y = 128 with a basin, a steep reach and a ridge across it, and then a flat coast.
double coastal_valley(int column, int row, int /*band*/) {
    const Vec2 at{4.0 * column, 256 - 4.0 * row};
    const auto ramp = [&](double from, double to) { return std::clamp((to - at.x) / (to - from), 0.0, 1.0); };
    const auto bump = [](double share) { return std::max(0.0, 1 - share * share); };
    const double floor = 8 + 2.5 * ramp(560, 600) + 0.5 * ramp(340, 560) + 3 * ramp(0, 340) + 8 * ramp(190, 250);
    return floor + 0.06 * ramp(300, 400) * std::abs(at.y - 128) - 5 * bump(distance(at, {100, 128}) / 45) +
           12 * bump((at.x - 300) / 30);
}

/// Two layers, each with a line and an area called "near", and one of each called "far".
void save_shapes(const fs::path& file) {
    const GdalScope gdal;
    const Dataset shapes(
        GDALCreate(GDALGetDriverByName("GPKG"), gdal_path(file).c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    for (int shift = 0; const char* name : {"first", "second"}) {
        OGRLayerH layer = GDALDatasetCreateLayer(shapes.get(), name, nullptr, wkbUnknown, nullptr);
        OGRFieldDefnH field = OGR_Fld_Create("name", OFTString);
        ASSERT_EQ(OGR_L_CreateField(layer, field, 1), OGRERR_NONE);
        OGR_Fld_Destroy(field);
        for (const char* place : {"near", "far"}) {
            shift += 8;
            for (const auto& [kind, wkt] :
                 {std::pair{"river", fmt::format("LINESTRING (10 {0}, 256 {0})", 110 + shift)},
                  {"road", fmt::format("LINESTRING ({0} 0, {0} 256)", 60 + shift)},
                  {"area", fmt::format("POLYGON (({0} 20, {0} 60, 200 60, {0} 20))", 120 + shift)}}) {
                OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
                OGR_F_SetFieldString(feature, 0, fmt::format("{} {}", place, kind).c_str());
                std::string text = wkt;
                char* cursor = text.data();
                OGRGeometryH geometry = nullptr;
                OGR_G_CreateFromWkt(&cursor, nullptr, &geometry);
                OGR_F_SetGeometryDirectly(feature, geometry);
                EXPECT_EQ(OGR_L_CreateFeature(layer, feature), OGRERR_NONE);
                OGR_F_Destroy(feature);
            }
        }
    }
}

/// The files that the recipes name, beside those that are kept with them.
void save_key_inputs(const Scratch& folder) {
    copy(formats_folder / "keys", folder.path(), fs::copy_options::recursive);
    const std::array<double, 6> place{-2, 4, 0, 258, 0, -4};
    Raster{.columns = 161, .rows = 65, .value = coastal_valley, .transform = place}.save(folder / "coast.tif");
    const auto waves = [](double length) {
        return [length](int column, int row, int /*band*/) {
            return 30000 + 20000 * std::sin(column / length) * std::cos(row / length);
        };
    };
    Raster{.columns = 64, .rows = 32, .type = GDT_UInt16, .value = waves(5)}.save(folder / "waves.png", "PNG");
    Raster{.columns = 64, .rows = 32, .type = GDT_UInt16, .value = waves(7)}.save(folder / "swell.png", "PNG");
    Raster{.columns = 64, .rows = 32, .type = GDT_UInt16, .value = waves(5)}.save(folder / "waves.r16", "ENVI");
    remove(folder / "waves.hdr");
    save_shapes(folder / "shapes.gpkg");
}

/// Without the settings that the solution only repeats, which would differ even if nothing heeded them.
std::string substance_of(World world) {
    for (River& river : world.solution.rivers) {
        river.carve = {};
        river.sketch.clear();
    }
    std::string text = solution_json({.rivers = world.solution.rivers, .lakes = world.solution.lakes});
    for (const RoadCrossing& crossing : world.solution.crossings) {
        text += fmt::format("{} {} {}\n", static_cast<int>(crossing.kind), crossing.span, crossing.deck);
    }
    text += fmt::format("{} {}\n", world.ground.grid().columns, world.ground.grid().cell());
    for (const float height : world.ground.samples()) {
        text += std::to_string(std::bit_cast<std::uint32_t>(height));
    }
    return text;
}

std::string output_of(const Recipe& recipe, const std::string& output) {
    if (output == "planet") {
        const Planet planet = make_planet(recipe);
        const PlanetSettings& settings = planet.continents().settings;
        return strip_pgm(strip_of(strip_heights(planet), settings), settings.bits, 1) + rivers_geojson(planet, 1);
    }
    const Scratch out;
    if (output == "world") {
        bake(recipe, {.out = out.path(), .goal = Goal::height});
        return substance_of(open_world(out.path()));
    }
    if (output == "file-names") {
        bake(recipe, {.out = out.path(), .goal = Goal::height});
        std::string names;
        for (const auto& [name, bytes] : contents_of(out.path())) {
            names += name;
        }
        return names;
    }
    // Any other is a file of the bake.
    bake(recipe, {.out = out.path(),
                  .goal = output == "rivers.json" ? Goal::solution : Goal::everything,
                  .hex = output == "hex.json" ? std::optional(Hex{}) : std::nullopt});
    EXPECT_TRUE(exists(out / output)) << output;
    return bytes_of(out / output);
}

struct RecipeKeys : testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(In, RecipeKeys, testing::ValuesIn(key_worlds()), [](const auto& one) { return one.param; });

TEST_P(RecipeKeys, EachChangesTheOutput) {
    const Scratch folder;
    save_key_inputs(folder);
    const std::string text = text_of_world(GetParam());
    const auto made_from = [&](const std::string& recipe, const std::string& output) {
        return output_of(parse_recipe(recipe, folder / "recipe.toml"), output);
    };
    std::map<std::string, std::string> unchanged;
    for (const auto& [output, key, value] : cases_in(text)) {
        SCOPED_TRACE(key);
        if (!unchanged.contains(output)) {
            unchanged[output] = made_from(text, output);
            ASSERT_TRUE(made_from(text, output) == unchanged[output]) << output << " changes by itself";
        }
        try {
            EXPECT_TRUE(made_from(toml_set(text, path_of_key(key), JsonValue::parse(value)), output) !=
                        unchanged[output])
                << "it does nothing to " << output;
        } catch (const InputError& error) {
            ADD_FAILURE() << error.what();
        }
    }
    EXPECT_FALSE(unchanged.empty()) << "the recipe has no case";
}

TEST(RecipeKeyCases, NoKeyLacksOne) {
    // A case counts for the tables on its way too.
    std::set<std::string> changed;
    for (const std::string& world : key_worlds()) {
        for (const KeyCase& one : cases_in(text_of_world(world))) {
            std::string dotted;
            for (const auto& step : path_of_key(one.key)) {
                if (const auto* name = std::get_if<std::string>(&step)) {
                    dotted += (dotted.empty() ? "" : ".") + *name;
                    changed.insert(dotted);
                }
            }
        }
    }
    for (const KnownKey& key : recipe_keys()) {
        std::string dotted = fmt::format("{}{}{}", key.heading, key.heading.empty() ? "" : ".", key.name);
        std::erase_if(dotted, [](char letter) { return letter == '[' || letter == ']'; });
        EXPECT_TRUE(changed.contains(dotted)) << dotted << " needs a case in tests/formats/keys";
    }
}

} // namespace
} // namespace headwater::test
