#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "io/setting_keys.hpp"
#include "io/solution_file.hpp"
#include "io/solution_format.hpp"

namespace headwater {
namespace {

using namespace solution_format;

// The layout is by hand, because no JSON library keeps a column on one line.

std::string json(double value) {
    if (!std::isfinite(value)) {
        throw std::invalid_argument("a solution holds a number that is not finite");
    }
    return fmt::to_string(value == 0 ? 0.0 : value); // "-0" would read back as 0.
}

std::string json(const std::optional<double>& value) { return value ? json(*value) : "null"; }
std::string json(Vec2 point) { return fmt::format("[{}, {}]", json(point.x), json(point.y)); }

std::string json(const SplinePoint& point) {
    return fmt::format("[{}, {}, {}]", json(point.at.x), json(point.at.y), json(point.surface));
}

std::string json(const Mouth& mouth) {
    return fmt::format(R"({{"kind": "{}"{}}})", word_for(mouth.into),
                       mouth.name.empty() ? "" : R"(, "name": )" + string_literal(mouth.name));
}

std::string json(const CarveSettings& carve) {
    return fmt::format(R"({{"style": "{}", "bank_slope": {}, "blend_slope": {}, "freeboard": {}, "berm": {}}})",
                       bank_style_words.at(static_cast<std::size_t>(carve.style)), json(carve.bank_slope),
                       json(carve.blend_slope), json(carve.freeboard), json(carve.berm));
}

template <typename Item, typename Write> std::string json_list(const std::vector<Item>& items, const Write& write) {
    std::string text = "[";
    for (const Item& item : items) {
        text += &item == items.data() ? "" : ", ";
        text += write(item);
    }
    return text + "]";
}

std::string json(const std::vector<Vec2>& points) {
    return json_list(points, [](Vec2 point) { return json(point); });
}

std::string json(const Lake& lake) {
    return fmt::format(R"({{
    "name": {},
    "level": {},
    "outlet": {},
    "evaporated": {},
    "outline": {},
    "islands": {}
  }})",
                       string_literal(lake.name), json(lake.level),
                       lake.outlet.empty() ? "null" : string_literal(lake.outlet), json(lake.evaporated),
                       json(lake.outline), json_list(lake.islands, [](const Ring& ring) { return json(ring); }));
}

std::string json(const River& river) {
    std::string stations;
    for (const Column& column : columns) {
        stations += fmt::format("      \"{}\": {},\n", column.name,
                                json_list(river.stations, [&](Station station) { return json(column.of(station)); }));
    }
    const auto kind = [](const Station& station) { return fmt::format("\"{}\"", name_of(station.kind)); };
    const auto point = [](const SplinePoint& item) { return json(item); };
    const std::string from =
        river.parent.empty() ? "" : fmt::format("    \"from\": {},\n", json(Mouth{Mouth::Into::river, river.parent}));
    return fmt::format(R"({{
    "name": {},
{}    "into": {},
    "carve": {},
    "stations": {{
{}      "kind": {}
    }},
    "spline": {},
    "sketch": {}
  }})",
                       string_literal(river.name), from, json(river.mouth), json(river.carve), stations,
                       json_list(river.stations, kind), json_list(river.spline, point), json(river.sketch));
}

} // namespace

std::string solution_item_json(const River& river) { return json(river); }
std::string solution_item_json(const Lake& lake) { return json(lake); }

std::string solution_json(const Solution& solution) {
    return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "seed": {},
  "ground_hash": "{:016x}",
  "origin": {},
  "sea_level": {},
  "tunnel_cover": {},
  "rivers": {},
  "lakes": {}
}}
)",
                       format_name, format_version, solution.seed, solution.ground_hash, json(solution.origin),
                       json(solution.sea_level), json(solution.tunnel_cover),
                       json_list(solution.rivers, [](const River& river) { return json(river); }),
                       json_list(solution.lakes, [](const Lake& lake) { return json(lake); }));
}

} // namespace headwater
