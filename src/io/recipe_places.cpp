#include "io/recipe_places.hpp"

#include <fmt/core.h>

#include "io/setting_keys.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_place_tables = 10'000;

/// The file that a key names, or nothing if it lists points, as `example` does.
std::optional<SketchFile> file_unless_typed(const Field& field, std::string_view example) {
    if (field.is<std::string>()) {
        return SketchFile{.file = existing_file(field)};
    }
    if (!field.is<DocumentNode::List>()) {
        field.expected(fmt::format("points as in {}, or a file's path in quotes", example));
    }
    return std::nullopt;
}

SketchFile& picked_from(const Field& field, std::optional<SketchFile>& file) {
    if (!file) {
        field.refuse("this key picks features from a file, but the points are typed. Remove the key.");
    }
    return *file;
}

void read_area_key(const Field& field, AreaRecipe& to) {
    to.file = file_unless_typed(field, "[[0, 0], [80, 0], [80, 50]]");
    if (!to.file) {
        to.area.parts = {{.outline = ring_in(field, most_typed_points)}};
    }
}

void read_line_key(const Field& field, RoadRecipe& to) {
    to.file = file_unless_typed(field, "[[0, 0], [500, 80]]");
    if (!to.file) {
        to.road.points = line_in(field, "road");
    }
}

Road& planned_road(const Field& field, RoadRecipe& recipe) {
    if (!recipe.road.planned) {
        field.refuse(R"(this key does nothing on an existing road, which keeps its heights. Set state = "planned", or )"
                     "remove the key.");
    }
    return recipe.road;
}

void read_clearance(const Field& field, RoadRecipe& to) {
    Road& road = planned_road(field, to);
    if (const CrossingKind kind = road.crossing.value_or(CrossingKind::bridge); kind != CrossingKind::bridge) {
        field.refuse(fmt::format(R"(this key is for bridges, and does nothing while crossing = "{}". Remove one of )"
                                 "the two.",
                                 name_of(kind)));
    }
    road.clearance = field.number(clearance_range);
}

} // namespace

// clang-format off
const Keys<AreaRecipe> area_keys{
    {"name", [](const Field& f, auto& to) { to.area.name = name_in(f); }},
    {.name = "area", .read = read_area_key, .required = true},
    {"area_layer", [](const Field& f, auto& to) { picked_from(f, to.file).layer = f.text(); }},
    {"area_feature", [](const Field& f, auto& to) { picked_from(f, to.file).feature = f.text(); }},
};

const Keys<RoadRecipe> road_keys{
    {"name", [](const Field& f, auto& to) { to.road.name = name_in(f); }},
    {.name = "line", .read = read_line_key, .required = true},
    {"line_layer", [](const Field& f, auto& to) { picked_from(f, to.file).layer = f.text(); }},
    {"line_feature", [](const Field& f, auto& to) { picked_from(f, to.file).feature = f.text(); }},
    {"width", [](const Field& f, auto& to) { to.road.width = f.number(road_width_range); }},
    {"state", [](const Field& f, auto& to) { read_road_state(f, to.road); }},
    {"crossing", [](const Field& f, auto& to) { read_road_crossing(f, to.road); }},
    {"clearance", read_clearance},
    {"max_grade", [](const Field& f, auto& to) { planned_road(f, to).max_grade = f.number(grade_range); }},
    {"side_slope", [](const Field& f, auto& to) { planned_road(f, to).side_slope = f.number(side_slope_range); }},
};
// clang-format on

void read_areas(const Field& list, RecipeDraft& draft) {
    std::vector<AreaRecipe>& areas = draft.recipe.areas;
    std::set<std::string> names;
    for (const Field& table : tables_of(list, most_place_tables)) {
        const AreaRecipe defaults{.area = {.name = fmt::format("area-{}", areas.size() + 1)}, .line = table.line()};
        claim_name(table, areas.emplace_back(read_table(table, area_keys, defaults)).area.name, names,
                   "protected area");
    }
}

void read_roads(const Field& list, RecipeDraft& draft) {
    std::vector<RoadRecipe>& roads = draft.recipe.roads;
    std::set<std::string> names;
    for (const Field& table : tables_of(list, most_place_tables)) {
        const RoadRecipe defaults{.road = {.name = fmt::format("road-{}", roads.size() + 1)},
                                  .names_itself = table.find("name").has_value(),
                                  .sets_state = table.find("state").has_value(),
                                  .line = table.line()};
        claim_name(table, roads.emplace_back(read_table(table, road_keys, defaults)).road.name, names, "road");
    }
}

void read_named_places(const Field& list, RecipeDraft& draft) {
    std::vector<NamedPlace>& places = draft.recipe.solve.places.named;
    std::set<std::string> names;
    for (const Field& table : tables_of(list, most_place_tables)) {
        const NamedPlace defaults{.name = fmt::format("place-{}", places.size() + 1)};
        claim_name(table, places.emplace_back(read_table(table, named_place_keys, defaults)).name, names, "place");
    }
}

} // namespace headwater
