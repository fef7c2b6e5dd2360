#include "io/recipe_planet.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/maths.hpp"
#include "io/setting_keys.hpp"
#include "planet/strip.hpp"
#include "planet/whole_planet.hpp"

namespace headwater {
namespace {

constexpr Range planet_height_range{-100'000, 100'000, "metres"};

PlanetSettings& seeded_only(const Field& field, PlanetRecipe& planet) {
    if (planet.file) {
        field.refuse("this key shapes seeded continents, but the planet has a file. Remove one of the two.");
    }
    return planet.settings;
}

void read_file_range(const Field& field, PlanetRecipe& planet) {
    if (!planet.file) {
        field.refuse("this key scales an image, but the planet has no file. Name one, or remove the key.");
    }
    planet.file_range = low_and_high(field, planet_height_range);
}

void read_bits(const Field& field, PlanetRecipe& planet) {
    const double bits = field.number();
    if (bits != 8 && bits != 16) {
        field.expected("8 or 16");
    }
    planet.settings.bits = static_cast<int>(bits);
}

int cells_a_side(const Field& field, int least, int greatest) {
    return static_cast<int>(
        field.whole_number(static_cast<std::uint64_t>(least), static_cast<std::uint64_t>(greatest)));
}

void read_drainage_size(const Field& field, PlanetRecipe& planet) {
    constexpr double smallest_cell = 32;
    const int size = cells_a_side(field, least_drainage_size, greatest_drainage_size);
    const double radius = planet.settings.radius;
    if (mean_cell(radius, size) < smallest_cell) {
        field.refuse(fmt::format("its cells would be under {} m, too small to hold a river. Give {} or less.",
                                 smallest_cell, std::floor(mean_cell(radius, 1) / smallest_cell)));
    }
    planet.settings.drainage_size = size;
}

void read_min_catchment(const Field& field, PlanetRecipe& planet) {
    constexpr double fewest_cells = 8;
    PlanetSettings& settings = planet.settings;
    settings.min_catchment = field.number({1e-6, 1e9, "square kilometres"});
    const int size = drainage_size_of(settings);
    if (const double least = fewest_cells * square(mean_cell(settings.radius / 1000, size));
        *settings.min_catchment < least) {
        field.refuse(fmt::format("that is under {} cells of the drainage, so nearly every cell would be a river. Give "
                                 "{:.3g} or more, or a larger drainage_size.",
                                 fewest_cells, 1.005 * least));
    }
}

void check_strip_step(const Field& table, const PlanetSettings& settings) {
    constexpr double steps_in_relief = 4;
    const StripScale scale(settings);
    if (settings.relief == 0 || scale.step <= settings.relief / steps_in_relief) {
        return;
    }
    table.refuse(fmt::format(
        "{} bits over a height_range of {} m give steps of {:.3g} m, which would flatten the relief of ±{} m. {} "
        "height_range to {:g} m or less, or set relief = 0 for a planet with none.",
        settings.bits, settings.height_range[1] - settings.height_range[0], scale.step, settings.relief,
        settings.bits == 8 ? "Set bits = 16, or narrow" : "Narrow",
        std::floor(scale.top * settings.relief / steps_in_relief)));
}

LatLon lat_lon_in(const Field& field) {
    const std::vector<Field> parts = field.pair("[latitude, longitude]");
    return {parts[0].number({-90, 90, "degrees north; the latitude comes first"}),
            parts[1].number({-360, 360, "degrees east"})};
}

Vec2 patch_size(const Field& field) {
    constexpr Range range{16, 1e6, "metres"};
    const auto sides =
        field.is<DocumentNode::List>() ? field.pair("one number or [across, up]") : std::vector{field, field};
    return {sides[0].number(range), sides[1].number(range)};
}

} // namespace

// clang-format off
const Keys<PlanetRecipe> planet_keys{
    {"file", [](const Field& f, auto& to) { to.file = existing_file(f); }},
    {"file_range", read_file_range},
    {"radius", [](const Field& f, auto& to) { to.settings.radius = f.number({5000, 2e7, "metres"}); }},
    {"face_size", [](const Field& f, auto& to) {
        to.settings.face_size = cells_a_side(f, least_face_size, greatest_face_size); }},
    {"height_range", [](const Field& f, auto& to) { to.settings.height_range = low_and_high(f, planet_height_range); }},
    {"bits", read_bits},
    {"relief", [](const Field& f, auto& to) { to.settings.relief = f.number({0, 200, "metres"}); }},
    {"ocean", [](const Field& f, auto& to) { seeded_only(f, to).ocean = f.number({0.05, 0.98}); }},
    {"mountains", [](const Field& f, auto& to) { seeded_only(f, to).mountains = f.number({20, 30'000, "metres"}); }},
    {"drainage_size", read_drainage_size},
    {"rainfall", [](const Field& f, auto& to) { to.settings.rainfall = f.number({1, rainfall_range.high, rainfall_range.unit}); }},
    {"runoff", [](const Field& f, auto& to) { to.settings.runoff = f.number({0.001, 1}); }},
    {"min_catchment", read_min_catchment},
    {"basin_depth", [](const Field& f, auto& to) { to.settings.basin_depth = f.number({0, 100'000, "metres"}); }},
};

const Keys<PatchSettings> patch_keys{
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = lat_lon_in(f); }, .required = true},
    {"size", [](const Field& f, auto& to) { to.size = patch_size(f); }},
    {"cell_size", [](const Field& f, auto& to) { to.cell_size = f.number({0.05, 1000, "metres"}); }},
};
// clang-format on

PlanetRecipe planet_in(const Field& table) {
    PlanetRecipe planet = read_table(table, planet_keys);
    check_strip_step(table, planet.settings);
    return planet;
}

void read_planet(const Field& table, RecipeDraft& draft) {
    draft.recipe.planet = planet_in(table);
    draft.recipe.solve.sea_level = 0;
}

void read_patch(const Field& table, RecipeDraft& draft) {
    if (!draft.recipe.planet) {
        table.refuse("a patch is a part of a planet, and the recipe has none. Add a [planet], or remove the table.");
    }
    draft.recipe.planet->patch = read_table(table, patch_keys);
}

void check_planet_recipe(const Field& root) {
    constexpr std::string_view by_disk = "Remove it; a disk can force a river, a hill or a place into a planet.";
    constexpr std::string_view by_planet = "Remove it; [planet] has the keys for the ground and the rivers.";
    constexpr auto flat_tables = std::to_array<std::array<std::string_view, 2>>({
        {"terrain", by_planet},
        {"network", by_planet},
        {"solve", by_planet},
        {"carve", by_planet},
        {"river", by_disk},
        {"spring", by_disk},
        {"place", by_disk},
        {"lakes", "Remove it."},
        {"lake", "Remove it."},
        {"protect", "Remove it."},
        {"road", "Remove it."},
    });
    const std::optional<Field> planet = root.find("planet");
    if (!planet) {
        return;
    }
    for (const auto& [name, remedy] : flat_tables) {
        if (const std::optional<Field> table = root.find(name)) {
            table->refuse(fmt::format("this table means nothing on a planet. {}", remedy));
        }
    }
    if (const std::optional<Field> file = planet->find("file"); file && !root.find("seed")) {
        file->refuse(
            "a planet from a raster needs a seed, for its local relief and its rivers' bends. Add seed = 1, or "
            "any whole number, as the recipe's first line.");
    }
}

} // namespace headwater
