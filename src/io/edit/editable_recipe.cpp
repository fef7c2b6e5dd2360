#include "io/edit/editable_recipe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "io/crs.hpp"
#include "io/edit/json_points.hpp"
#include "io/edit/toml_outline.hpp"
#include "io/edit/toml_text.hpp"
#include "io/recipe_file.hpp"
#include "io/setting_keys.hpp"
#include "io/sketch_file.hpp"

namespace headwater {
namespace {

/// About a centimetre.
constexpr double roundings_a_degree = 1e7;

/// A kind of table that has a line of points.
struct DrawnKind {
    const char* table;
    const char* key;
    const char* noun;
};
constexpr std::array<DrawnKind, 3> drawn_kinds{
    {{"river", "sketch", "river"}, {"protect", "area", "protected area"}, {"road", "line", "road"}}};

const DrawnKind* drawn_kind_of(std::string_view key) {
    for (const DrawnKind& kind : drawn_kinds) {
        if (kind.key == key) {
            return &kind;
        }
    }
    return nullptr;
}

bool holds_point(std::string_view key) { return key == "at" || key == "from" || key == "to"; }
bool may_name_file(std::string_view key) { return key == "file" || key == "rainfall" || drawn_kind_of(key) != nullptr; }
bool holds_tables(std::string_view key) {
    constexpr std::array lists{"river", "lake", "spring", "pin", "broad", "protect", "road", "place"};
    return std::ranges::find(lists, key) != lists.end();
}

/// Calls `visit(key, value)` for each key at any depth, outer ones first.
template <typename Visit> void for_each_key(JsonValue& value, const Visit& visit) {
    if (!value.is_structured()) {
        return;
    }
    for (auto part = value.begin(); part != value.end(); ++part) {
        if (value.is_object()) {
            visit(part.key(), *part);
        }
        for_each_key(*part, visit);
    }
}

TomlPath path_in(const JsonValue& operation) {
    TomlPath path;
    for (const JsonValue& step : operation.value("path", JsonValue::array())) {
        if (step.is_string()) {
            path.emplace_back(plain_key(step.get<std::string>()));
        } else if (step.is_number_integer() && step >= 0) {
            path.emplace_back(step.get<std::size_t>());
        } else {
            throw InputError(R"(A path is a list of keys and indices, as in ["river", 0, "width"].)");
        }
    }
    return path;
}

/// The last key of a path, and how many indices follow it.
std::pair<std::string, std::size_t> last_key_of(const TomlPath& path) {
    const auto key =
        std::ranges::find_if(path.rbegin(), path.rend(), [](const auto& step) { return step.index() == 0; });
    return {key == path.rend() ? "" : std::get<std::string>(*key), key - path.rbegin()};
}

} // namespace

EditableRecipe::EditableRecipe(std::string text, const std::filesystem::path& file, const EditableRecipe* earlier)
    : text_(std::move(text)), recipe_(parse_recipe(text_, file)), written_(outline_of(text_).value()) {
    for_each_key(written_, [](const std::string& key, JsonValue& value) {
        if (holds_tables(key) && value.is_object()) {
            value = JsonValue::array({value});
        }
    });
    if (const auto* terrain = std::get_if<TerrainFile>(&recipe_.terrain)) {
        const bool same =
            earlier != nullptr && earlier->terrain_ && earlier->written_.at("terrain") == written_.at("terrain");
        terrain_ = same ? earlier->terrain_ : open_terrain(*terrain);
        if (same) {
            roundings_a_unit_ = earlier->roundings_a_unit_;
        } else if (facts_of(terrain_->own_crs()).geographic) {
            roundings_a_unit_ = roundings_a_degree;
        }
    }
    map_values();
}

void EditableRecipe::map_values() {
    mapped_ = written_;
    const auto on_map = [this](const std::vector<Vec2>& points, const std::string& crs) {
        return list_of(terrain_ ? terrain_->to_map(points, crs) : points);
    };
    for_each_key(mapped_, [&](const std::string& key, JsonValue& value) {
        if (holds_point(key)) {
            value = on_map({point_in(value)}, {})[0];
        }
    });
    for (std::size_t i = 0; i < recipe_.rivers.size(); ++i) {
        const RiverRecipe& river = recipe_.rivers[i];
        const DrawnLine line = river.sketch_file ? read_sketch(*river.sketch_file) : DrawnLine{river.sketch.points};
        mapped_["river"][i]["sketch"] = on_map(line.points, line.crs);
    }
    for (std::size_t i = 0; i < recipe_.areas.size(); ++i) {
        if (const AreaRecipe& table = recipe_.areas[i]; !table.file) {
            mapped_["protect"][i]["area"] = on_map(table.area.parts.at(0).outline, {});
        }
    }
    for (std::size_t i = 0; i < recipe_.roads.size(); ++i) {
        if (const RoadRecipe& table = recipe_.roads[i]; !table.file) {
            mapped_["road"][i]["line"] = on_map(table.road.points, {});
        }
    }
}

JsonValue EditableRecipe::description() const {
    JsonValue rivers = JsonValue::array();
    for (const RiverRecipe& river : recipe_.rivers) {
        const Sketch& sketch = river.sketch;
        rivers.push_back(
            {{"name", sketch.name},
             {"sketch_file", river.sketch_file ? JsonValue(river.sketch_file->file.filename().string()) : JsonValue()},
             {"corridor", sketch.corridor},
             {"width", sketch.width_from_flow ? JsonValue() : JsonValue{sketch.width.source, sketch.width.mouth}},
             {"style", bank_style_words.at(static_cast<std::size_t>(sketch.carve.style))}});
    }
    const auto& network = recipe_.solve.network;
    return {{"values", mapped_},
            {"rivers", std::move(rivers)},
            {"min_catchment", network ? JsonValue(network->min_catchment) : JsonValue()}};
}

JsonValue EditableRecipe::as_written(std::vector<Vec2> points) const {
    if (terrain_) {
        points = terrain_->from_map(points);
    }
    for (Vec2& point : points) {
        point =
            Vec2{std::round(point.x * roundings_a_unit_), std::round(point.y * roundings_a_unit_)} / roundings_a_unit_;
    }
    return list_of(points);
}

JsonValue EditableRecipe::as_written(const std::string& key, const JsonValue& value) const {
    JsonValue table = JsonValue::object({{key, value}});
    for_each_key(table, [this](const std::string& name, JsonValue& member) {
        if (may_name_file(plain_key(name)) && member.is_string()) {
            throw InputError(fmt::format("The page cannot name a file. To change '{}', edit the recipe itself.", name));
        }
        if (holds_point(name)) {
            member = as_written({point_in(member)})[0];
        } else if (drawn_kind_of(name) != nullptr) {
            member = as_written(points_in(member));
        }
    });
    return table[key];
}

bool EditableRecipe::is_typed_in_own_system(const Drawn& drawn) const {
    const JsonValue& typed = drawn.in(written_);
    // Typed points may be longitude and latitude, whatever the terrain's system.
    return typed.is_array() && distance(point_in(as_written({point_in(drawn.in(mapped_)[0])})[0]),
                                        point_in(typed[0])) <= 2 / roundings_a_unit_;
}

std::string EditableRecipe::with_points(const Drawn& drawn, const JsonValue& points) const {
    JsonValue written = as_written(drawn.key, points);
    std::string text = text_;
    if (is_typed_in_own_system(drawn)) {
        // A point that has not moved keeps all its digits.
        std::map<JsonValue, JsonValue> typed;
        const JsonValue& shown = drawn.in(mapped_);
        for (std::size_t i = 0; i < shown.size(); ++i) {
            typed.emplace(shown[i], drawn.in(written_)[i]);
        }
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (const auto same = typed.find(points[i]); same != typed.end()) {
                written[i] = same->second;
            }
        }
    } else {
        for (const char* choice : {"_layer", "_feature"}) {
            text = toml_remove(text, {drawn.table, drawn.index, drawn.key + choice});
        }
    }
    return toml_set(text, {drawn.table, drawn.index, drawn.key}, written);
}

std::string EditableRecipe::after_points_edit(const Drawn& drawn, const std::string& verb, const TomlPath& path,
                                              const JsonValue& value) const {
    JsonValue points = drawn.in(mapped_);
    if (points.is_string()) {
        throw InputError(fmt::format("Its points come from {}. Change them in that file.", points.get<std::string>()));
    }
    if (path.size() == 3 && verb == "set") {
        return with_points(drawn, value);
    }
    const auto* index = path.size() == 4 ? std::get_if<std::size_t>(&path.back()) : nullptr;
    if (path.size() == 3 && verb == "append") {
        points.push_back(value);
    } else if (index == nullptr || *index >= points.size() + (verb == "insert" ? 1 : 0) || verb == "append") {
        throw InputError(fmt::format("The {} has no such point. It may just have been removed.", drawn.key));
    } else if (verb == "insert") {
        points.insert(points.begin() + static_cast<std::ptrdiff_t>(*index), value);
    } else if (verb == "remove") {
        points.erase(*index);
    } else {
        points[*index] = value;
    }
    return with_points(drawn, points);
}

std::string EditableRecipe::after(const JsonValue& operation) const {
    const std::string verb = operation.value("op", "");
    if (verb != "set" && verb != "remove" && verb != "insert" && verb != "append") {
        throw InputError(fmt::format("'{}' is not an operation. Use set, remove, insert or append.", verb));
    }
    const TomlPath path = path_in(operation);
    const JsonValue value = operation.value("value", JsonValue());
    const auto [key, indices] = last_key_of(path);
    if (const DrawnKind* kind = drawn_kind_of(key)) {
        const auto* index = path.size() == 3 + indices ? std::get_if<std::size_t>(&path[1]) : nullptr;
        if (index == nullptr || path[0] != TomlPath::value_type(kind->table) || !written_.contains(kind->table) ||
            *index >= written_[kind->table].size()) {
            throw InputError(fmt::format("The recipe has no such {}. It may just have been removed.", kind->noun));
        }
        return after_points_edit({kind->table, *index, key}, verb, path, value);
    }
    if (verb == "remove") {
        const std::string text = toml_remove(text_, path);
        // A recipe needs a river or a terrain, and an empty table is the generated ground that it had.
        const bool needs_terrain = !written_.contains("terrain") && !outline_of(text).value().contains("river");
        return needs_terrain ? toml_set(text, {"terrain"}, JsonValue::object()) : text;
    }
    const JsonValue written = as_written(key, value);
    if (verb == "set") {
        return toml_set(text_, path, written);
    }
    return verb == "insert" ? toml_insert(text_, path, written) : toml_append(text_, path, written);
}

EditableRecipe EditableRecipe::edited(const JsonValue& operation) const {
    std::string text = after(operation);
    if (text.size() > most_recipe_megabytes * 1'000'000) {
        throw InputError(fmt::format("The recipe would be over the limit of {} MB.", most_recipe_megabytes));
    }
    return {std::move(text), recipe_.file, this};
}

} // namespace headwater
