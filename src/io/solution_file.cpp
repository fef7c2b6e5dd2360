#include "io/solution_file.hpp"

#include <charconv>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "io/document/field.hpp"
#include "io/setting_keys.hpp"

namespace headwater {
namespace {

constexpr std::string_view format_name = "headwater-rivers";
constexpr std::uint64_t format_version = 1;
constexpr std::uintmax_t most_megabytes = 1000;
constexpr std::array<std::string_view, 3> mouth_words{"end", "edge", "river"};

/// A column of numbers in `stations`.
struct Column {
    std::string_view name;
    double& (*of)(Station&);
};

constexpr std::array<Column, 8> columns{{
    {"x", [](Station& station) -> double& { return station.at.x; }},
    {"y", [](Station& station) -> double& { return station.at.y; }},
    {"surface", [](Station& station) -> double& { return station.surface; }},
    {"width", [](Station& station) -> double& { return station.width; }},
    {"depth", [](Station& station) -> double& { return station.depth; }},
    {"velocity", [](Station& station) -> double& { return station.velocity; }},
    {"discharge", [](Station& station) -> double& { return station.discharge; }},
    {"corridor", [](Station& station) -> double& { return station.corridor; }},
}};

// Writing. The layout is by hand, because no JSON library keeps a column on one line.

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
    return fmt::format(R"({{"kind": "{}"{}}})", mouth_words.at(static_cast<std::size_t>(mouth.into)),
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

std::string json(const River& river) {
    std::string stations;
    for (const Column& column : columns) {
        stations += fmt::format("      \"{}\": {},\n", column.name,
                                json_list(river.stations, [&](Station station) { return json(column.of(station)); }));
    }
    const auto kind = [](const Station& station) { return fmt::format("\"{}\"", name_of(station.kind)); };
    const auto point = [](const auto& item) { return json(item); };
    return fmt::format(R"({{
    "name": {},
    "into": {},
    "carve": {},
    "stations": {{
{}      "kind": {}
    }},
    "spline": {},
    "sketch": {}
  }})",
                       string_literal(river.name), json(river.mouth), json(river.carve), stations,
                       json_list(river.stations, kind), json_list(river.spline, point), json_list(river.sketch, point));
}

// Reading.

/// The entries of a column, which must have one for each station.
std::vector<Field> entries_of(const Field& column, std::size_t stations) {
    std::vector<Field> entries = column.items();
    if (entries.size() != stations) {
        column.refuse(fmt::format("the column has {} entries, but x has {}. Give each column one entry a station.",
                                  entries.size(), stations));
    }
    return entries;
}

void read_stations(const Field& table, River& river) {
    std::vector<std::string_view> names{"kind"};
    for (const Column& column : columns) {
        names.push_back(column.name);
    }
    table.allow_only(names);

    std::vector<Station>& stations = river.stations;
    stations.resize(table.at("x").items().size());
    if (stations.size() < 2) {
        table.refuse(fmt::format("a river needs at least two stations, and this one has {}. Add some, or remove it.",
                                 stations.size()));
    }
    const bool has_discharge = table.find("discharge").has_value();
    for (const Column& column : columns) {
        if (column.name == "discharge" && !has_discharge) {
            continue;
        }
        const std::vector<Field> entries = entries_of(table.at(column.name), stations.size());
        for (std::size_t i = 0; i < stations.size(); ++i) {
            column.of(stations[i]) = entries[i].number(coordinate_range);
        }
    }
    const std::vector<Field> kinds = entries_of(table.at("kind"), stations.size());
    for (std::size_t i = 0; i < stations.size(); ++i) {
        Station& station = stations[i];
        station.kind = kinds[i].choice<Kind>(kind_names);
        if (!has_discharge) {
            const double parabolic_section = 2.0 / 3 * station.width * station.depth;
            station.discharge = parabolic_section * station.velocity;
        }
    }
}

void read_spline(const Field& list, River& river) {
    for (const Field& point : list.items()) {
        const std::vector<Field> parts = point.items();
        if (parts.size() < 3) {
            point.expected("a point [x, y, z]");
        }
        const auto part = [&parts](std::size_t i) { return parts[i].number(coordinate_range); };
        river.spline.push_back({.at = {part(0), part(1)}, .surface = part(2)});
    }
}

void read_sketch_points(const Field& list, River& river) {
    for (const Field& point : list.items()) {
        river.sketch.push_back(point.point());
    }
}

void read_mouth(const Field& table, River& river) {
    table.allow_only(std::array<std::string_view, 2>{"kind", "name"});
    river.mouth.into = table.at("kind").choice<Mouth::Into>(mouth_words);
    if (river.mouth.into == Mouth::Into::river) {
        river.mouth.name = river_name(table.at("name"));
    } else if (const std::optional<Field> name = table.find("name")) {
        name->refuse(R"(only a mouth of kind "river" has a name. Remove it.)");
    }
}

void read_ground_hash(const Field& field, Solution& solution) {
    const std::string& text = field.text();
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, solution.ground_hash, 16);
    if (error != std::errc{} || stop != end) {
        field.expected("up to 16 hexadecimal digits");
    }
}

void read_sea_level(const Field& field, Solution& /*solution*/) {
    if (!field.is_null()) {
        field.expected("null, since this version of Headwater has no sea");
    }
}

void read_lakes(const Field& list, Solution& /*solution*/) {
    if (!list.items().empty()) {
        list.expected("[], since this version of Headwater has no lakes");
    }
}

/// Comes before the keys are checked, because those of another format or version would only confuse.
void check_format(const Field& root) {
    const std::optional<Field> format = root.is<Node::Table>() ? root.find("format") : std::nullopt;
    if (!format || format->text() != format_name) {
        root.refuse(fmt::format(R"(this is not a solution: it lacks "format": "{}". `headwater solve` writes one.)",
                                format_name));
    }
    const Field version = root.at("version");
    if (version.whole_number(1) > format_version) {
        version.refuse(fmt::format("the file is version {}, and this Headwater reads up to {}. Update Headwater.",
                                   version.whole_number(), format_version));
    }
}

void read_rivers(const Field& list, Solution& solution);
void checked_already(const Field& /*field*/, Solution& /*solution*/) {}

// clang-format off
const Keys<River> river_keys{
    {"name", [](const Field& f, auto& to) { to.name = river_name(f); }},
    {.name = "into", .read = read_mouth, .required = true},
    {"carve", [](const Field& f, auto& to) { to.carve = read_table(f, carve_keys); }},
    {.name = "stations", .read = read_stations, .required = true},
    {"spline", read_spline},
    {"sketch", read_sketch_points},
};

const Keys<Solution> top_keys{
    {"format", checked_already},
    {"version", checked_already},
    {"seed", [](const Field& f, auto& to) { to.seed = f.whole_number(); }},
    {.name = "ground_hash", .read = read_ground_hash, .required = true},
    {.name = "origin", .read = [](const Field& f, auto& to) { to.origin = f.point(); }, .required = true},
    {"sea_level", read_sea_level},
    {"tunnel_cover", [](const Field& f, auto& to) { to.tunnel_cover = f.number_or_null(tunnel_cover_range); }},
    {.name = "rivers", .read = read_rivers, .required = true},
    {"lakes", read_lakes},
};
// clang-format on

void read_rivers(const Field& list, Solution& solution) {
    std::set<std::string> names;
    for (const Field& table : list.items()) {
        const std::string name = river_name(table.at("name"));
        claim_name(table, name, names);
        solution.rivers.push_back(read_table(table.called(fmt::format("river '{}'", name)), river_keys));
    }
}

} // namespace

std::string solution_json(const Solution& solution) {
    return fmt::format(R"({{
  "format": "{}",
  "version": {},
  "seed": {},
  "ground_hash": "{:016x}",
  "origin": {},
  "sea_level": null,
  "tunnel_cover": {},
  "rivers": {},
  "lakes": []
}}
)",
                       format_name, format_version, solution.seed, solution.ground_hash, json(solution.origin),
                       json(solution.tunnel_cover),
                       json_list(solution.rivers, [](const River& river) { return json(river); }));
}

Solution read_solution(const std::filesystem::path& file) {
    const Document document = read_json(file, most_megabytes);
    const Field root(document);
    check_format(root);
    return read_table(root, top_keys);
}

} // namespace headwater
