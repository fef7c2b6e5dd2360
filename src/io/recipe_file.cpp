#include "io/recipe_file.hpp"
#include "core/tile_layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "engines/sizes.hpp"
#include "headwater/recipe.hpp"
#include "io/document/field.hpp"
#include "io/recipe_disks.hpp"
#include "io/recipe_hexes.hpp"
#include "io/recipe_parts.hpp"
#include "io/recipe_places.hpp"
#include "io/recipe_planet.hpp"
#include "io/recipe_water.hpp"
#include "io/setting_keys.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_rivers = 1000;
constexpr std::size_t most_pins_or_broads = 10'000;

/// The two items of a list, or a lone value twice.
std::vector<Field> one_or_two(const Field& field, std::string_view form) {
    return field.is<DocumentNode::List>() ? field.pair(fmt::format("one number or {}", form))
                                          : std::vector{field, field};
}

Taper taper(const Field& field, const Range& range) {
    const auto ends = one_or_two(field, "[source, mouth]");
    return {ends[0].number(range), ends[1].number(range)};
}

Vec2 map_size(const Field& field) {
    constexpr Range range{16, 1e6, "metres"};
    const auto sides = one_or_two(field, "[east, north]");
    return {sides[0].number(range), sides[1].number(range)};
}

std::array<int, 2> sample_counts(const Field& field) {
    const auto counts = one_or_two(field, "[columns, rows]");
    const auto count = [](const Field& side) { return static_cast<int>(side.whole_number(2, most_samples_a_side)); };
    return {count(counts[0]), count(counts[1])};
}

void read_sketch_key(const Field& field, RiverRecipe& river) {
    if (field.is<std::string>()) {
        river.sketch_file = SketchFile{.file = existing_file(field)};
        return;
    }
    if (!field.is<DocumentNode::List>()) {
        field.expected("points as in [[0, 0], [500, 80]], or a file's path in quotes");
    }
    river.sketch.points = line_in(field, "sketch");
}

SketchFile& sketch_file(const Field& field, RiverRecipe& river) {
    if (!river.sketch_file) {
        field.refuse("this key picks a line from a sketch file, but the sketch is typed as points. Remove the key.");
    }
    return *river.sketch_file;
}

void read_tunnel_cover(const Field& field, SolveSettings& solve) {
    if (!solve.tunnel_cover) {
        field.refuse("this key does nothing while tunnels = false. Remove one of the two.");
    }
    solve.tunnel_cover = field.number(tunnel_cover_range);
}

void read_tunnels(const Field& field, SolveSettings& solve) {
    if (!field.boolean()) {
        solve.tunnel_cover.reset();
    }
}

void read_mouth_flare(const Field& field, SolveSettings& solve) {
    require_sea(field, solve);
    solve.mouth_flare = field.number({1, 5});
}

void read_ledge_height(const Field& field, SolveSettings& solve) {
    if (!solve.ledges) {
        field.refuse("this key does nothing while ledges = false. Remove one of the two.");
    }
    solve.ledge_height = field.number({0.1, 5, "metres"});
}

void read_sea(const Field& field, Recipe& recipe) {
    require_sea(field, recipe.solve);
    recipe.water.sea = field.boolean();
}

/// For a key that sets nothing of the ground itself.
template <typename Kind> void left_to_read_terrain(const Field& /*field*/, Kind& /*terrain*/) {}

void read_terrain(const Field& table, RecipeDraft& draft);
void read_rivers(const Field& list, RecipeDraft& draft);
void read_pins(const Field& list, RiverRecipe& river);
void read_broads(const Field& list, RiverRecipe& river);

// A new key is one line here and one row in docs/recipe.md. `f` is the key's field, and `to` what it sets.
void read_tiles(const Field& table, RecipeDraft& draft);

void read_tile_size(const Field& field, Recipe& recipe) {
    const auto size = static_cast<int>(field.whole_number(TileLayout::size_step, TileLayout::greatest_size));
    if (size % TileLayout::size_step != 0) {
        field.expected(fmt::format("a multiple of {}", TileLayout::size_step));
    }
    recipe.tile_size = size;
}

// clang-format off
const Keys<TerrainFile> terrain_file_keys{
    {"file", [](const Field& f, auto& to) { to.file = existing_file(f); }},
    {"cell_size", [](const Field& f, auto& to) { to.cell_size = f.number(cell_size_range); }},
    {"height_range", [](const Field& f, auto& to) { to.height_range = low_and_high(f, level_range); }},
    {"height_unit", [](const Field& f, auto& to) { to.height_unit = f.choice<HeightUnit>(height_unit_words); }},
    {"resample", [](const Field& f, auto& to) { to.resample = f.number(cell_size_range); }},
    {"nodata", [](const Field& f, auto& to) { to.nodata = f.number(); }},
    {"samples", [](const Field& f, auto& to) { to.samples = sample_counts(f); }},
    {"byte_order", [](const Field& f, auto& to) { to.byte_order = f.choice<ByteOrder>(byte_order_words); }},
    {"weathering", left_to_read_terrain},
    {"target", left_to_read_terrain},
    {"target_size", left_to_read_terrain},
    {"sea_level", left_to_read_terrain},
};

const Keys<ReliefSettings> relief_keys{
    {"size", [](const Field& f, auto& to) { to.size = map_size(f); }},
    {"cell_size", [](const Field& f, auto& to) { to.cell_size = f.number({0.05, 1000, "metres"}); }},
    {"relief", [](const Field& f, auto& to) { to.relief = f.number({0, 5000, "metres"}); }},
    {"landform", [](const Field& f, auto& to) { to.landform = f.choice<Landform>(landform_names); }},
    {"target", left_to_read_terrain},
    {"target_size", left_to_read_terrain},
    {"sea_level", left_to_read_terrain},
};

const Keys<SolveSettings> solve_keys{
    {"min_fall", [](const Field& f, auto& to) { to.min_fall = f.number({0.001, 100, "metres a kilometre"}); }},
    {"station_spacing", [](const Field& f, auto& to) { to.station_spacing = f.number({0.5, 10, "metres"}); }},
    {"shift_price", [](const Field& f, auto& to) { to.shift_price = f.number({0, 100}); }},
    {"tunnels", read_tunnels},
    {"tunnel_cover", read_tunnel_cover},
    {"ledges", [](const Field& f, auto& to) { to.ledges = f.boolean(); }},
    {"ledge_height", read_ledge_height},
    {"mouth_flare", read_mouth_flare},
    {"texel_size", [](const Field& f, auto& to) { to.texel_size = f.number({0, 100, "metres"}); }},
};

const Keys<Recipe> water_keys{
    {"sea", read_sea},
    {"spray_per_km", [](const Field& f, auto& to) { to.water.spray_per_km = f.number({0, 100'000}); }},
    {"chunk_size", [](const Field& f, auto& to) { to.water.chunk_size = f.number({16, 1e6, "metres"}); }},
    {"lods", [](const Field& f, auto& to) { to.water.lods = static_cast<int>(f.whole_number(0, 4)); }},
};

const Keys<Recipe> tile_keys{
    {"size", read_tile_size},
};

const Keys<Pin> pin_keys{
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = f.point(); }, .required = true},
    {"position", [](const Field& f, auto& to) { to.position = f.boolean(); }},
    {"level", [](const Field& f, auto& to) { to.level = f.number(level_range); }},
    {"width", [](const Field& f, auto& to) { to.width = f.number(width_range); }},
};

const Keys<Broad> broad_keys{
    {.name = "from", .read = [](const Field& f, auto& to) { to.from = f.point(); }, .required = true},
    {.name = "to", .read = [](const Field& f, auto& to) { to.to = f.point(); }, .required = true},
    {"width", [](const Field& f, auto& to) { to.width = f.number(width_range); }},
};

const Keys<RiverRecipe> river_keys{
    {"name", [](const Field& f, auto& to) { to.sketch.name = name_in(f); }},
    {.name = "sketch", .read = read_sketch_key, .required = true},
    {"sketch_layer", [](const Field& f, auto& to) { sketch_file(f, to).layer = f.text(); }},
    {"sketch_feature", [](const Field& f, auto& to) { sketch_file(f, to).feature = f.text(); }},
    {"valley", [](const Field& f, auto& to) { to.valley = line_in(f, "sketch"); }},
    {"keep_direction", [](const Field& f, auto& to) { to.sketch.keep_direction = f.boolean(); }},
    {"corridor", [](const Field& f, auto& to) { to.sketch.corridor = f.number({0, 2000, "metres"}); }},
    {"width", [](const Field& f, auto& to) { to.sketch.width = taper(f, width_range); }},
    {"discharge", [](const Field& f, auto& to) { to.sketch.discharge = f.number(discharge_range); }},
    {"depth", [](const Field& f, auto& to) { to.sketch.depth = taper(f, {0.05, 100, "metres"}); }},
    {"meander", [](const Field& f, auto& to) { to.sketch.meander = f.number(strength_range); }},
    {"variation", [](const Field& f, auto& to) { to.sketch.variation = f.number(strength_range); }},
    {"carve", [](const Field& f, auto& to) { to.sketch.carve = read_table(f, carve_keys, to.sketch.carve); }},
    {"pin", read_pins},
    {"broad", read_broads},
};

const Keys<RecipeDraft> top_keys{
    {"seed", [](const Field& f, auto& to) { to.recipe.solve.seed = f.whole_number(); }},
    {"disks", [](const Field& f, auto& to) { to.recipe.disks = disk_folders(f); }},
    {"planet", read_planet},
    {"patch", read_patch},
    {"hexes", read_hexes},
    {"terrain", read_terrain},
    {"solve", [](const Field& f, auto& to) { to.recipe.solve = read_table(f, solve_keys, to.recipe.solve); }},
    {"carve", [](const Field& f, auto& to) { to.recipe.solve.carve = read_table(f, carve_keys); }},
    {"water", [](const Field& f, auto& to) { to.recipe = read_table(f, water_keys, to.recipe); }},
    {"tiles", read_tiles},
    {"network", read_network},
    {"lakes", [](const Field& f, auto& to) { to.recipe.solve.lakes = read_table(f, lake_rule_keys); }},
    {"river", read_rivers},
    {"spring", read_springs},
    {"lake", read_declared_lakes},
    {"protect", read_areas},
    {"road", read_roads},
    {"place", read_named_places},
};
// clang-format on

/// Reads one kind of terrain, and explains a key that only the other kind has.
template <typename Kind, typename Other>
Kind terrain_of_kind(const Field& table, Keys<Kind> keys, Keys<Other> other_keys, std::string_view explanation) {
    for (const Key<Other>& other : other_keys) {
        const std::optional<Field> field = table.find(other.name);
        if (field && std::ranges::count(keys, other.name, &Key<Kind>::name) == 0) {
            field->refuse(explanation);
        }
    }
    return read_table(table, keys);
}

std::optional<Target> target_in(const Field& table) {
    const std::optional<Field> engine = table.find("target");
    const std::optional<Field> size = table.find("target_size");
    if (!engine) {
        if (size) {
            size->refuse("this key needs an engine. Add target = \"unreal\", or remove it.");
        }
        return std::nullopt;
    }
    Target target{engine->choice<Engine>(std::span(engine_names).first(static_cast<std::size_t>(Engine::gis)))};
    if (size) {
        target.size = static_cast<int>(size->whole_number(2, most_samples_a_side));
        if (!std::ranges::binary_search(legal_sizes(target.engine), *target.size)) {
            size->expected(fmt::format("a size that {} takes, such as {}", name_of(target.engine),
                                       legal_sizes_near(target.engine, *target.size)));
        }
        if (const std::optional<Field> cell = table.find(table.find("file") ? "resample" : "cell_size")) {
            cell->refuse("target_size already sets the size of a cell. Remove one of the two.");
        }
    }
    return target;
}

/// The map keeps its size, so that sketches still reach its edges.
double cell_size_on(const Target& target, const ReliefSettings& relief) {
    const double side = std::max(relief.size.x, relief.size.y);
    const double samples = std::round(side / relief.cell_size) + 1;
    const int size = target.size_for(samples);
    return size == samples ? relief.cell_size : side / (size - 1);
}

void read_terrain(const Field& table, RecipeDraft& draft) {
    // First, so that a misspelt `file` is reported as such, and not as a clash between the two kinds.
    std::vector<std::string_view> names = names_of(terrain_file_keys);
    std::ranges::copy_if(names_of(relief_keys), std::back_inserter(names),
                         [&names](std::string_view name) { return std::ranges::count(names, name) == 0; });
    table.allow_only(names);

    if (const std::optional<Field> sea_level = table.find("sea_level")) {
        draft.recipe.solve.sea_level = sea_level->number(level_range);
    }
    if (const std::optional<Field> weathering = table.find("weathering")) {
        draft.recipe.weathering = weathering->number({0, 1000, "metres"});
    }
    if (table.find("file")) {
        TerrainFile file = terrain_of_kind(table, terrain_file_keys, relief_keys,
                                           "this key shapes generated ground, but the terrain has a file. "
                                           "Remove it; cell_size and height_range scale a file.");
        file.target = target_in(table);
        draft.recipe.terrain = std::move(file);
    } else {
        ReliefSettings relief = terrain_of_kind(table, relief_keys, terrain_file_keys,
                                                "this key describes a heightmap, but the terrain has no file. "
                                                "Add file = \"...\", or remove the key to generate the ground.");
        if (const std::optional<Target> target = target_in(table)) {
            relief.cell_size = cell_size_on(*target, relief);
        }
        draft.recipe.terrain = relief;
        if (has_coast(relief.landform)) {
            draft.recipe.solve.sea_level = draft.recipe.solve.sea_level.value_or(0);
        }
    }
}

void read_tiles(const Field& table, RecipeDraft& draft) {
    draft.recipe.tile_size = TileLayout::usual_size;
    draft.recipe = read_table(table, tile_keys, draft.recipe);
}

void read_pins(const Field& list, RiverRecipe& river) {
    for (const Field& table : tables_of(list, most_pins_or_broads)) {
        const Pin pin = read_table(table, pin_keys);
        if (!pin.position && !pin.level && !pin.width) {
            table.refuse("with position = false, the pin holds nothing. Give it a level or a width.");
        }
        river.sketch.pins.push_back(pin);
    }
}

void read_broads(const Field& list, RiverRecipe& river) {
    for (const Field& table : tables_of(list, most_pins_or_broads)) {
        const Broad broad = read_table(table, broad_keys);
        if (broad.from == broad.to) {
            table.refuse("from and to are the same point. Put one at each end of the broad.");
        }
        river.sketch.broads.push_back(broad);
    }
}

void read_rivers(const Field& list, RecipeDraft& draft) {
    std::vector<RiverRecipe>& rivers = draft.recipe.rivers;
    for (const Field& table : tables_of(list, most_rivers)) {
        rivers.push_back(read_river(table, fmt::format("river-{}", rivers.size() + 1), draft.recipe.solve));
        claim_name(table, rivers.back().sketch.name, draft.river_names, "river");
    }
}

} // namespace

RiverRecipe read_river(const Field& table, const std::string& default_name, const SolveSettings& solve) {
    RiverRecipe river =
        read_table(table, river_keys, {.sketch = {.name = default_name, .carve = solve.carve}, .line = table.line()});
    river.sketch.width_from_flow = !table.find("width") && (river.sketch.discharge || solve.network);
    return river;
}

std::vector<KnownKey> recipe_keys() {
    std::vector<KnownKey> known;
    const auto add = [&known](std::string_view heading, const auto& keys) {
        for (const auto& key : keys) {
            if (std::ranges::count(known, KnownKey{heading, key.name}) == 0) {
                known.push_back({heading, key.name});
            }
        }
    };
    add("", top_keys);
    add("[terrain]", terrain_file_keys);
    add("[terrain]", relief_keys);
    add("[solve]", solve_keys);
    add("[carve]", carve_keys);
    add("[water]", water_keys);
    add("[tiles]", tile_keys);
    add("[network]", network_keys);
    add("[lakes]", lake_rule_keys);
    add("[[spring]]", spring_keys);
    add("[[lake]]", declared_lake_keys);
    add("[[river]]", river_keys);
    add("[river.carve]", carve_keys);
    add("[[river.pin]]", pin_keys);
    add("[[river.broad]]", broad_keys);
    add("[[protect]]", area_keys);
    add("[[road]]", road_keys);
    add("[[place]]", named_place_keys);
    add("[planet]", planet_keys);
    add("[patch]", patch_keys);
    add("[hexes]", hex_keys);
    add("[[hexes.river]]", fixed_river_keys);
    return known;
}

Recipe read_recipe(const fs::path& file) { return parse_recipe(read_whole_file(file, most_recipe_megabytes), file); }

Recipe parse_recipe(std::string_view text, const fs::path& file) { return recipe_in(parse_toml(text, file)); }

Recipe recipe_in(Document document) {
    document.known_keys = recipe_keys();
    const Field root(document);
    check_hex_recipe(root, document.known_keys);
    check_planet_recipe(root);
    RecipeDraft draft = read_table(root, top_keys, {.recipe = {.file = document.file}});
    if (!root.find("terrain") && !root.find("river") && !root.find("planet") && !root.find("hexes")) {
        root.refuse(
            "the recipe has no [terrain] and no [[river]]. `headwater init HEIGHTMAP` writes one to start from.");
    }
    return std::move(draft.recipe);
}

} // namespace headwater
