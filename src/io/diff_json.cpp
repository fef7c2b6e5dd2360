#include <nlohmann/json.hpp>

#include "headwater/diff.hpp"
#include "io/solution_format.hpp"

namespace headwater {
namespace {

using Json = nlohmann::ordered_json;

template <typename Item> Json or_null(const std::optional<Item>& item);
template <typename Item> Json array_of(const std::vector<Item>& items);

Json json_of(std::size_t count) { return count; }
Json json_of(double number) { return number; }
Json json_of(Vec2 point) { return {point.x, point.y}; }
Json json_of(const Box& box) { return {box.low.x, box.low.y, box.high.x, box.high.y}; }
Json json_of(const std::array<Kind, 2>& kinds) { return {{"before", name_of(kinds[0])}, {"after", name_of(kinds[1])}}; }
Json name_or_null(const std::string& name) { return name.empty() ? Json() : Json(name); }

Json json_of(const Fault& fault) {
    return {{"river", fault.river}, {"distance", fault.distance}, {"x", fault.at.x},   {"y", fault.at.y},
            {"size", fault.size},   {"unit", fault.unit},         {"what", fault.what}};
}

Json json_of(const CheckDiff& check) {
    return {{"name", check.name},
            {"before", or_null(check.before)},
            {"after", or_null(check.after)},
            {"new", array_of(check.added)},
            {"gone", array_of(check.gone)}};
}

Json json_of(const StretchDiff& stretch) {
    return {{"from", stretch.from},
            {"to", stretch.to},
            {"start", json_of(stretch.start)},
            {"end", json_of(stretch.end)},
            {"moved", stretch.moved},
            {"level", stretch.level},
            {"width", stretch.width},
            {"depth", stretch.depth},
            {"velocity", stretch.velocity},
            {"discharge", stretch.discharge},
            {"kind", or_null(stretch.kinds)}};
}

Json json_of(const RiverDiff::State& river) {
    return {{"name", river.name},
            {"length", river.length},
            {"source", json_of(river.source)},
            {"mouth", json_of(river.end)},
            {"into", {{"kind", solution_format::word_for(river.mouth.into)}, {"name", name_or_null(river.mouth.name)}}},
            {"from", name_or_null(river.parent)}};
}

Json json_of(const RiverDiff& river) {
    return {{"change", name_of(river.change)},       {"before", or_null(river.before)},
            {"after", or_null(river.after)},         {"source_moved", river.source_moved},
            {"mouth_moved", river.mouth_moved},      {"recarved", river.recarved},
            {"stretches", array_of(river.stretches)}};
}

Json json_of(const LakeDiff::State& lake) {
    return {{"name", lake.name},
            {"level", lake.level},
            {"area", lake.area},
            {"bounds", json_of(lake.bounds)},
            {"outlet", name_or_null(lake.outlet)}};
}

Json json_of(const LakeDiff& lake) {
    return {{"change", name_of(lake.change)},
            {"before", or_null(lake.before)},
            {"after", or_null(lake.after)},
            {"level", lake.level},
            {"shore_moved", lake.shore_moved}};
}

Json json_of(const AreaDiff& area) {
    return {{"bounds", json_of(area.bounds)}, {"area", area.area},       {"greatest", area.greatest},
            {"at", json_of(area.at)},         {"lowered", area.lowered}, {"raised", area.raised},
            {"no_data", area.no_data}};
}

template <typename Item> Json or_null(const std::optional<Item>& item) { return item ? json_of(*item) : Json(); }

template <typename Item> Json array_of(const std::vector<Item>& items) {
    Json array = Json::array();
    for (const Item& item : items) {
        array.push_back(json_of(item));
    }
    return array;
}

} // namespace

std::string diff_json(const Diff& diff) {
    Json figures = Json::object();
    for (const FigureDiff& figure : diff.figures) {
        figures[figure.name] = {{"before", or_null(figure.before)}, {"after", or_null(figure.after)}};
    }
    const Json json{{"format", "headwater-diff"},
                    {"version", 1},
                    {"same", diff.same()},
                    {"worse", diff.worse()},
                    {"checks", array_of(diff.checks)},
                    {"rivers", array_of(diff.rivers)},
                    {"lakes", array_of(diff.lakes)},
                    {"areas", array_of(diff.areas)},
                    {"figures", std::move(figures)},
                    {"sea_changed", diff.sea_changed},
                    {"terrain_changed", diff.terrain_changed},
                    {"water_files", diff.water_files}};
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace headwater
