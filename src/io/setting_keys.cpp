#include "io/setting_keys.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

namespace headwater {
namespace {

constexpr std::string_view slope_unit = "metres across for each metre up";

std::vector<Vec2> listed_points(const Field& list, std::size_t most) {
    std::vector<Vec2> points;
    std::ranges::transform(list.items(most), std::back_inserter(points), &Field::point);
    return points;
}

} // namespace

// clang-format off
const Keys<CarveSettings> carve_keys{
    {"style", [](const Field& f, auto& to) { to.style = f.choice<BankStyle>(bank_style_words); }},
    {"bank_slope", [](const Field& f, auto& to) { to.bank_slope = f.number({1, 20, slope_unit}); }},
    {"blend_slope", [](const Field& f, auto& to) { to.blend_slope = f.number({2, 50, slope_unit}); }},
    {"freeboard", [](const Field& f, auto& to) { to.freeboard = f.number_or_null({0.05, 10, "metres"}); }},
    {"berm", [](const Field& f, auto& to) { to.berm = f.number_or_null({0, 50, "metres"}); }},
};

const Keys<NamedPlace> named_place_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = f.point(); }, .required = true},
};
// clang-format on

std::vector<Vec2> line_in(const Field& field, std::string_view thing, std::size_t most) {
    std::vector<Vec2> points = listed_points(field, most);
    if (std::ranges::adjacent_find(points, std::not_equal_to{}) == points.end()) {
        field.refuse(fmt::format("a {} needs at least two different points, as in [[0, 0], [500, 80]].", thing));
    }
    return points;
}

Ring ring_in(const Field& list, std::size_t most) {
    Ring ring = listed_points(list, most);
    if (ring.size() > 1 && ring.front() == ring.back()) {
        ring.pop_back();
    }
    if (ring.size() < 3) {
        list.refuse(fmt::format("a ring needs at least three points, and this one has {}. Add some, or remove it.",
                                ring.size()));
    }
    return ring;
}

void read_road_state(const Field& field, Road& road) { road.planned = field.choice<bool>(state_words); }

void read_road_crossing(const Field& field, Road& road) {
    road.crossing = field.choice<CrossingKind>(crossing_names);
    if (road.crossing == CrossingKind::ford && !road.planned) {
        field.refuse(R"(an existing road keeps its heights, so it cannot dip to a ford. Use "bridge" or "culvert", or )"
                     R"(make its state "planned".)");
    }
}

std::string name_in(const Field& field) {
    if (field.text().size() > longest_name) {
        field.refuse(fmt::format("the name is over the limit of {} bytes. Shorten it.", longest_name));
    }
    return field.text();
}

void claim_name(const Field& table, const std::string& name, std::set<std::string>& taken, std::string_view thing) {
    if (!name.empty() && !taken.insert(name).second) {
        table.find("name").value_or(table).refuse(
            fmt::format("another {} is also called '{}'. Give each a name of its own.", thing, name));
    }
}

} // namespace headwater
