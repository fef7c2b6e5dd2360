#include "io/recipe_hexes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/hexes/heights_file.hpp"
#include "io/setting_keys.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_fixed_rivers = 1000;
constexpr std::array<std::string_view, 2> hex_top_words{"pointy", "flat"};
constexpr std::array<std::string_view, 2> hex_offset_words{"odd", "even"};

HexRelief& seeded_hexes(const Field& field, HexRecipe& hexes) {
    if (hexes.file() != nullptr) {
        field.refuse("this key shapes heights from the seed, but the hexes have a file. Remove one of the two.");
    }
    return std::get<HexRelief>(hexes.heights);
}

void read_hex_offset(const Field& field, HexRecipe& hexes) {
    if (hexes.file() == nullptr) {
        field.refuse("this key says how a file numbers its hexes, but there is no file. Name one, or remove the key.");
    }
    std::get<HexFile>(hexes.heights).offset = field.choice<HexOffset>(hex_offset_words);
}

void read_hex_width(const Field& field, HexRecipe& hexes) {
    constexpr double most_default_cells = 2000;
    hexes.layout.width = field.number({500, 20'000, "metres"});
    hexes.cell_size = std::max(hexes.cell_size, std::ceil(hexes.layout.width / most_default_cells));
}

void read_hex_cell_size(const Field& field, HexRecipe& hexes) {
    constexpr double fewest_cells = 128;
    constexpr double most_cells = 8192;
    const double width = hexes.layout.width;
    // In coarser cells, the smallest streams begin to fail their checks.
    constexpr double coarsest = 16;
    hexes.cell_size = field.number({cell_size_range.low, coarsest, "metres"});
    if (const double cells = width / hexes.cell_size; cells < fewest_cells || cells > most_cells) {
        field.refuse(fmt::format("a hex of {:g} m would be {:.0f} cells wide, and must be {} to {}. Give {:.3g} to "
                                 "{:.3g} m, or another width.",
                                 width, cells, fewest_cells, most_cells, 1.005 * width / most_cells,
                                 std::min(coarsest, 0.995 * width / fewest_cells)));
    }
}

int hex_coordinate(const Field& field) {
    const double value = field.number({-farthest_hex, farthest_hex});
    if (value != std::floor(value)) {
        field.expected("a whole number");
    }
    return static_cast<int>(value);
}

void read_fixed_course(const Field& list, FixedRiver& river) {
    for (const Field& item : list.items(most_typed_points)) {
        const std::vector<Field> parts = item.pair("a hex [q, r]");
        const Hex hex{hex_coordinate(parts[0]), hex_coordinate(parts[1])};
        if (!river.hexes.empty() && steps_between(river.hexes.back(), hex) != 1) {
            item.refuse(fmt::format("hex {},{} is not a neighbour of hex {},{} before it. List each hex on the way "
                                    "once, by its q and r.",
                                    hex.q, hex.r, river.hexes.back().q, river.hexes.back().r));
        }
        river.hexes.push_back(hex);
    }
    if (river.hexes.size() < 2) {
        list.refuse("a river needs at least two hexes, from its source down, as in [[0, 0], [1, 0]].");
    }
}

void read_fixed_rivers(const Field& list, HexRecipe& hexes) {
    std::set<std::string> names;
    for (const Field& table : tables_of(list, most_fixed_rivers)) {
        hexes.fixed.push_back(
            read_table(table, fixed_river_keys, {.name = fmt::format("river-{}", hexes.fixed.size() + 1)}));
        claim_name(table, hexes.fixed.back().name, names, "river");
    }
}

/// Refuses each key that `heading` has in other worlds, but for those `in_use`.
void refuse_idle_keys(const Field& table, std::string_view heading, std::span<const KnownKey> known,
                      const std::vector<std::string_view>& in_use) {
    for (const KnownKey& key : known) {
        if (key.heading != heading || std::ranges::count(in_use, key.name) > 0) {
            continue;
        }
        if (const std::optional<Field> field = table.find(key.name)) {
            field->refuse(fmt::format("this does nothing in a hex world, where {} takes only {}. Remove it.",
                                      heading.empty() ? "the recipe" : heading, fmt::join(in_use, ", ")));
        }
    }
}

} // namespace

// clang-format off
const Keys<HexRecipe> hex_keys{
    {"file", [](const Field& f, auto& to) { to.heights = HexFile{.file = existing_file(f)}; }},
    {"offset", read_hex_offset},
    {"rings", [](const Field& f, auto& to) { seeded_hexes(f, to).rings = static_cast<int>(f.whole_number(0, 1999)); }},
    {"relief", [](const Field& f, auto& to) { seeded_hexes(f, to).relief = f.number({0, 5000, "metres"}); }},
    {"landform", [](const Field& f, auto& to) { seeded_hexes(f, to).landform = f.choice<Landform>(landform_names); }},
    {"width", read_hex_width},
    {"top", [](const Field& f, auto& to) { to.layout.flat_top = f.choice<bool>(hex_top_words); }},
    {"cell_size", read_hex_cell_size},
    {"exponent", [](const Field& f, auto& to) { to.exponent = f.number({1, 8}); }},
    {"roughness", [](const Field& f, auto& to) { to.roughness = f.number({0, 3}); }},
    {"sea_level", [](const Field& /*f*/, auto& /*to*/) {}}, // `read_hexes` puts it where flat worlds have it.
    {"subhexes", [](const Field& f, auto& to) { to.subhexes = static_cast<int>(f.whole_number(2, 32)); }},
    {"river", read_fixed_rivers},
};

const Keys<FixedRiver> fixed_river_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "hexes", .read = read_fixed_course, .required = true},
    {"discharge", [](const Field& f, auto& to) { to.discharge = f.number(discharge_range); }},
};
// clang-format on

void check_hex_recipe(const Field& root, std::span<const KnownKey> known) {
    if (!root.find("hexes")) {
        return;
    }
    if (const std::optional<Field> rivers = root.find("river")) {
        rivers->refuse("a hex world takes no sketch. Write [[hexes.river]], and list the hexes that it passes, as in "
                       "hexes = [[0, 0], [1, 0]].");
    }
    refuse_idle_keys(root, "", known, {"seed", "hexes", "network", "lakes", "carve", "water"});
    if (const std::optional<Field> network = root.find("network")) {
        refuse_idle_keys(*network, "[network]", known, {"min_catchment", "rainfall", "runoff", "exaggeration"});
        if (const std::optional<Field> rainfall = network->find("rainfall"); rainfall && rainfall->is<std::string>()) {
            rainfall->refuse("a hex world takes no raster of the rainfall. Give one number, in millimetres a year.");
        }
    }
    if (const std::optional<Field> lakes = root.find("lakes")) {
        refuse_idle_keys(*lakes, "[lakes]", known, {"min_depth"});
    }
}

void read_hexes(const Field& table, RecipeDraft& draft) {
    draft.recipe.hexes = std::make_shared<const HexRecipe>(read_table(table, hex_keys));
    const auto* relief = std::get_if<HexRelief>(&draft.recipe.hexes->heights);
    if (const std::optional<Field> sea_level = table.find("sea_level")) {
        draft.recipe.solve.sea_level = sea_level->number(hex_height_range);
    } else if (relief != nullptr && has_coast(relief->landform)) {
        draft.recipe.solve.sea_level = 0;
    }
}

HexSettings hex_settings(const Recipe& recipe) {
    if (!recipe.hexes) {
        throw InputError(fmt::format("{}: it has no [hexes], so it has no hex to make. Give a hex world's recipe, or "
                                     "take a part of a flat one with --window.",
                                     recipe.file.string()));
    }
    const SolveSettings& solve = recipe.solve;
    const NetworkSettings network = solve.network.value_or(NetworkSettings());
    return {.seed = solve.seed,
            .layout = recipe.hexes->layout,
            .cell_size = recipe.hexes->cell_size,
            .exponent = recipe.hexes->exponent,
            .roughness = recipe.hexes->roughness,
            .sea_level = solve.sea_level,
            .min_catchment = network.min_catchment,
            .rainfall = network.rainfall,
            .runoff = network.runoff,
            .exaggeration = network.exaggeration,
            .lake_depth = solve.lakes.min_depth,
            .carve = solve.carve};
}

} // namespace headwater
