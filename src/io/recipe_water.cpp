#include "io/recipe_water.hpp"

#include "io/setting_keys.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_springs_or_lakes = 1000;
constexpr std::string_view area_unit = "square kilometres";

void read_rainfall_key(const Field& field, NetworkRecipe& network) {
    if (field.is<std::string>()) {
        network.rainfall = RainfallFile{.file = existing_file(field)};
    } else {
        network.settings.rainfall = field.number(rainfall_range);
    }
}

void read_rainfall_range(const Field& field, NetworkRecipe& network) {
    if (!network.rainfall) {
        field.refuse("this key scales an image of the rainfall, but rainfall names no file. Name one, or remove it.");
    }
    network.rainfall->range = low_and_high(field, rainfall_range);
}

void read_deltas(const Field& field, NetworkRecipe& network) {
    if (!field.boolean()) {
        network.settings.delta_width.reset();
    }
}

void read_delta_width(const Field& field, NetworkRecipe& network) {
    if (!network.settings.delta_width) {
        field.refuse("this key does nothing while deltas = false. Remove one of the two.");
    }
    network.settings.delta_width = field.number({1, 2000, "metres"});
}

} // namespace

// clang-format off
const Keys<NetworkRecipe> network_keys{
    {"min_catchment", [](const Field& f, auto& to) { to.settings.min_catchment = f.number({0.0001, 1e6, area_unit}); }},
    {"rainfall", read_rainfall_key},
    {"rainfall_range", read_rainfall_range},
    {"runoff", [](const Field& f, auto& to) { to.settings.runoff = f.number({0, 1}); }},
    {"exaggeration", [](const Field& f, auto& to) { to.settings.exaggeration = f.number({0.01, 1e6}); }},
    {"deltas", read_deltas},
    {"delta_width", read_delta_width},
    {"meander", [](const Field& f, auto& to) { to.settings.meander = f.number(strength_range); }},
    {"variation", [](const Field& f, auto& to) { to.settings.variation = f.number(strength_range); }},
};

const Keys<LakeSettings> lake_rule_keys{
    {"min_area", [](const Field& f, auto& to) { to.min_area = f.number({0, 1e6, area_unit}); }},
    {"max_cut", [](const Field& f, auto& to) { to.max_cut = f.number({0, 1e6, "metres"}); }},
    {"min_depth", [](const Field& f, auto& to) { to.min_depth = f.number({0.05, 10'000, "metres"}); }},
    {"evaporation", [](const Field& f, auto& to) { to.evaporation = f.number(rainfall_range); }},
};

const Keys<Spring> spring_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = f.point(); }, .required = true},
    {"discharge", [](const Field& f, auto& to) { to.discharge = f.number(discharge_range); }},
};

const Keys<DeclaredLake> declared_lake_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = f.point(); }, .required = true},
    {.name = "level", .read = [](const Field& f, auto& to) { to.level = f.number(level_range); }, .required = true},
};
// clang-format on

void read_network(const Field& table, RecipeDraft& draft) {
    NetworkRecipe network = read_table(table, network_keys);
    if (const std::optional<Field> delta_width = table.find("delta_width")) {
        require_sea(*delta_width, draft.recipe.solve);
    }
    draft.recipe.solve.network = std::move(network.settings);
    draft.recipe.rainfall = std::move(network.rainfall);
}

void read_springs(const Field& list, RecipeDraft& draft) {
    for (const Field& table : tables_of(list, most_springs_or_lakes)) {
        const Spring& spring = draft.recipe.solve.springs.emplace_back(read_table(table, spring_keys));
        claim_name(table, spring.name, draft.river_names, "river or spring");
    }
}

void read_declared_lakes(const Field& list, RecipeDraft& draft) {
    std::set<std::string> names;
    for (const Field& table : tables_of(list, most_springs_or_lakes)) {
        const DeclaredLake& lake =
            draft.recipe.solve.declared_lakes.emplace_back(read_table(table, declared_lake_keys));
        claim_name(table, lake.name, names, "lake");
    }
}

} // namespace headwater
