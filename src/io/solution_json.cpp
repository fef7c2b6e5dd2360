#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "io/input_file.hpp"
#include "io/places/geometry.hpp"
#include "io/setting_keys.hpp"
#include "io/solution_file.hpp"
#include "io/solution_format.hpp"

namespace headwater {
namespace {

using namespace solution_format;

// The layout is by hand, because no JSON library keeps a column on one line.

void append_number(std::string& text, double value) {
    if (!std::isfinite(value)) {
        throw std::invalid_argument("a solution holds a number that is not finite");
    }
    std::array<char, 32> digits{};
    // "-0" would read back as 0.
    text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value == 0 ? 0.0 : value));
}

std::string json(double value) {
    std::string text;
    append_number(text, value);
    return text;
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
        stations += fmt::format("      \"{}\": [", column.name);
        for (const char* comma = ""; Station station : river.stations) {
            append_number(stations += std::exchange(comma, ", "), column.of(station));
        }
        stations += "],\n";
    }
    const std::string before = river.run_before == 0 && river.fall_before == 0
                                   ? ""
                                   : fmt::format("    \"run_before\": {},\n    \"fall_before\": {},\n",
                                                 json(river.run_before), json(river.fall_before));
    const auto kind = [](const Station& station) { return fmt::format("\"{}\"", name_of(station.kind)); };
    const auto point = [](const SplinePoint& item) { return json(item); };
    const std::string from =
        river.parent.empty() ? "" : fmt::format("    \"from\": {},\n", json(Mouth{Mouth::Into::river, river.parent}));
    return fmt::format(R"({{
    "name": {},
{}    "into": {},
    "carve": {},
{}    "stations": {{
{}      "kind": {}
    }},
    "spline": {},
    "sketch": {}
  }})",
                       string_literal(river.name), from, json(river.mouth), json(river.carve), before, stations,
                       json_list(river.stations, kind), json_list(river.spline, point), json(river.sketch));
}

std::string json(Vec3 point) { return fmt::format("[{}, {}, {}]", json(point.x), json(point.y), json(point.z)); }

std::string json(const Polygon& part) {
    return fmt::format(R"({{"outline": {}, "holes": {}}})", json(part.outline),
                       json_list(part.holes, [](const Ring& ring) { return json(ring); }));
}

std::string json(const ProtectedArea& area) {
    return fmt::format(R"({{"name": {}, "parts": {}}})", string_literal(area.name),
                       json_list(area.parts, [](const Polygon& part) { return json(part); }));
}

std::string json(const Road& road) {
    const std::string crossing = road.crossing ? fmt::format(R"("crossing": "{}", )", name_of(*road.crossing)) : "";
    return fmt::format(R"({{"name": {}, "state": "{}", {}"width": {}, "clearance": {}, "max_grade": {}, )"
                       R"("side_slope": {}, "line": {}}})",
                       string_literal(road.name), state_words.at(road.planned ? 1 : 0), crossing, json(road.width),
                       json(road.clearance), json(road.max_grade), json(road.side_slope), json(road.points));
}

std::string json(const NamedPlace& place) {
    return fmt::format(R"({{"name": {}, "at": {}{}}})", string_literal(place.name), json(place.at),
                       place.disk.empty() ? "" : R"(, "disk": )" + string_literal(place.disk));
}

std::string json(const RoadCrossing& crossing) {
    return fmt::format(R"({{"road": {}, "water": {}, "kind": "{}", "at": {}, "span": {}, "deck": {}, )"
                       R"("clearance": {}, "abutments": [{}, {}]}})",
                       string_literal(crossing.road), crossing.water.empty() ? "null" : string_literal(crossing.water),
                       name_of(crossing.kind), json(crossing.at), json(crossing.span), json(crossing.deck),
                       json(crossing.clearance), json(crossing.abutments[0]), json(crossing.abutments[1]));
}

std::string json(const Grading& grading) {
    return fmt::format(R"({{"road": {}, "width": {}, "side_slope": {}, "profile": {}, "footprint": {}}})",
                       string_literal(grading.road), json(grading.width), json(grading.side_slope),
                       json_list(grading.profile, [](Vec3 point) { return json(point); }), json(grading.footprint));
}

/// A further top-level list with an item on each line, or nothing if it is empty.
template <typename Item> std::string optional_list(std::string_view key, const std::vector<Item>& items) {
    std::string lines;
    for (const Item& item : items) {
        lines += lines.empty() ? "\n    " : ",\n    ";
        lines += json(item);
    }
    return items.empty() ? "" : fmt::format(",\n  \"{}\": [{}\n  ]", key, lines);
}

/// Where ground was graded or kept.
std::vector<Ring> works_of(const Solution& solution) {
    std::vector<Ring> works;
    std::ranges::transform(solution.gradings, std::back_inserter(works), &Grading::footprint);
    for (const ProtectedArea& area : solution.places.areas) {
        std::ranges::transform(area.parts, std::back_inserter(works), &Polygon::outline);
    }
    for (const Road& road : solution.places.roads) {
        if (!road.planned) {
            std::ranges::move(rings_round(road.points, road.width / 2), std::back_inserter(works));
        }
    }
    return works;
}

std::string beside_the_water(const Solution& solution) {
    return optional_list("hollows", solution.hollows) + optional_list("protected", solution.places.areas) +
           optional_list("roads", solution.places.roads) + optional_list("places", solution.places.named) +
           optional_list("crossings", solution.crossings) + optional_list("gradings", solution.gradings) +
           optional_list("works", works_of(solution));
}

std::string json(const PartRecord& part) {
    return fmt::format(R"({{"window": [{}, {}, {}, {}], "map_size": [{}, {}], "map_origin": {}{}}})",
                       part.window.column, part.window.row, part.window.columns, part.window.rows, part.map_size[0],
                       part.map_size[1], json(part.map_origin),
                       part.map_world == 0 ? "" : fmt::format(R"(, "map_world": "{}")", id_text(part.map_world)));
}

/// The hashes run together, many to a line.
std::string squares_json(const std::vector<std::uint64_t>& squares) {
    constexpr std::size_t hashes_a_line = 64;
    std::string lines;
    for (std::size_t i = 0; i < squares.size(); ++i) {
        lines += i > 0 && i % hashes_a_line == 0 ? "\",\n    \"" : "";
        lines += id_text(squares[i]);
    }
    return squares.empty() ? "" : fmt::format(",\n  \"ground_squares\": [\n    \"{}\"\n  ]", lines);
}

using PutText = std::function<void(std::string_view)>;

/// Formats a few at a time, side by side.
template <typename Item> void put_list(const std::vector<Item>& items, const PutText& put) {
    constexpr std::size_t batch = 32;
    put("[");
    for (std::size_t first = 0; first < items.size(); first += batch) {
        std::vector<std::string> texts(std::min(batch, items.size() - first));
        parallel_for(texts.size(), [&](std::size_t i) { texts[i] = json(items[first + i]); });
        for (std::size_t i = 0; i < texts.size(); ++i) {
            put(first + i > 0 ? ", " : "");
            put(texts[i]);
        }
    }
    put("]");
}

void put_solution(const Solution& solution, const std::optional<PartRecord>& part, const PutText& put) {
    const std::string world = solution.world == 0 ? "" : fmt::format("\n  \"world\": \"{}\",", id_text(solution.world));
    put(fmt::format(R"({{
  "format": "{}",
  "version": {},{}{}
  "seed": {},
  "ground_hash": "{:016x}",
  "origin": {},
  "sea_level": {},
  "tunnel_cover": {},
  "rivers": )",
                    format_name, format_version, world, part ? fmt::format("\n  \"part\": {},", json(*part)) : "",
                    solution.seed, solution.ground_hash, json(solution.origin), json(solution.sea_level),
                    json(solution.tunnel_cover)));
    put_list(solution.rivers, put);
    put(",\n  \"lakes\": ");
    put_list(solution.lakes, put);
    put(beside_the_water(solution) + squares_json(solution.ground_squares) + "\n}\n");
}

} // namespace

std::string solution_item_json(const River& river) { return json(river); }
std::string solution_item_json(const Lake& lake) { return json(lake); }

std::string solution_json(const Solution& solution) {
    std::string text;
    put_solution(solution, {}, [&](std::string_view more) { text += more; });
    return text;
}

void write_solution_json(const std::filesystem::path& file, const Solution& solution,
                         const std::optional<PartRecord>& part) {
    std::ofstream stream(file, std::ios::binary);
    put_solution(solution, part, [&](std::string_view more) { stream << more; });
    stream.close();
    if (!stream) {
        refuse(file, "could not be written. Check the folder's free space and permissions.");
    }
}

} // namespace headwater
