#include "io/solution_file.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "headwater/identity.hpp"
#include "io/document/field.hpp"
#include "io/document/json_items.hpp"
#include "io/document/spelling.hpp"
#include "io/setting_keys.hpp"
#include "io/solution_format.hpp"

namespace headwater {
namespace {

using namespace solution_format;

constexpr std::uintmax_t most_solution_megabytes = 4000;

/// The entries of a column, which must have one for each station.
template <typename Entry>
std::vector<Entry> one_a_station(const Field& column, std::vector<Entry> entries, std::size_t stations) {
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
    stations.resize(table.at("x").numbers(coordinate_range).size());
    if (stations.size() < 2) {
        table.refuse(fmt::format("a river needs at least two stations, and this one has {}. Add some, or remove it.",
                                 stations.size()));
    }
    const bool has_discharge = table.find("discharge").has_value();
    for (const Column& column : columns) {
        if (column.name == "discharge" && !has_discharge) {
            continue;
        }
        const Field list = table.at(column.name);
        const std::vector<double> entries = one_a_station(list, list.numbers(coordinate_range), stations.size());
        for (std::size_t i = 0; i < stations.size(); ++i) {
            column.of(stations[i]) = entries[i];
        }
    }
    const Field words = table.at("kind");
    const std::vector<std::size_t> kinds = one_a_station(words, words.choices(kind_names), stations.size());
    for (std::size_t i = 0; i < stations.size(); ++i) {
        Station& station = stations[i];
        station.kind = static_cast<Kind>(kinds[i]);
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

std::vector<Vec2> points_in(const Field& list) {
    std::vector<Vec2> points;
    for (const Field& point : list.items()) {
        points.push_back(point.point());
    }
    return points;
}

/// Takes a ring as other tools write it too: closed, or running either way round.
Ring shore_in(const Field& list, bool is_island) {
    Ring ring = ring_in(list);
    double twice_area = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) {
        twice_area += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
    }
    if (is_island ? twice_area > 0 : twice_area < 0) {
        std::ranges::reverse(ring);
    }
    return ring;
}

void read_islands(const Field& list, Lake& lake) {
    for (const Field& island : list.items()) {
        lake.islands.push_back(shore_in(island, /*is_island=*/true));
    }
}

Mouth mouth_in(const Field& table) {
    table.allow_only(std::array<std::string_view, 2>{"kind", "name"});
    Mouth mouth{.into = table.at("kind").choice<Mouth::Into>(mouth_words)};
    if (mouth.into == Mouth::Into::river || mouth.into == Mouth::Into::lake) {
        mouth.name = name_in(table.at("name"));
    } else if (const std::optional<Field> name = table.find("name")) {
        name->refuse(R"(only the kinds "river" and "lake" have a name. Remove it.)");
    }
    return mouth;
}

void read_parent(const Field& table, River& river) {
    const Mouth from = mouth_in(table);
    if (from.into != Mouth::Into::river) {
        table.at("kind").refuse(R"(a river can only branch from a "river". A lake names its river in "outlet".)");
    }
    river.parent = from.name;
}

void read_ground_hash(const Field& field, Solution& solution) {
    const std::string& text = field.text();
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, solution.ground_hash, 16);
    if (error != std::errc{} || stop != end) {
        field.expected("up to 16 hexadecimal digits");
    }
}

void read_ground_squares(const Field& list, Solution& solution) {
    constexpr std::size_t digits = 16;
    for (const Field& row : list.items()) {
        const std::string_view text = row.text();
        for (std::size_t i = 0; i < text.size(); i += digits) {
            const std::optional<std::uint64_t> hash = id_from_text(text.substr(i, digits));
            if (!hash) {
                row.expected("hashes of 16 hexadecimal digits, with nothing between them");
            }
            solution.ground_squares.push_back(*hash);
        }
    }
}

void read_world_id(const Field& field, Solution& solution) {
    solution.world = id_from_text(field.text()).value_or(0);
    if (solution.world == 0) {
        field.expected("a world's id of 16 hexadecimal digits");
    }
}

/// Comes before the keys are checked, because those of another format or version would only confuse.
void check_format(const Field& root) {
    const std::optional<Field> format = root.is<DocumentNode::Table>() ? root.find("format") : std::nullopt;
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

/// Reads things that have names, so that a message tells which by its name.
template <typename Thing> std::vector<Thing> named_in(const Field& list, Keys<Thing> keys, std::string_view thing) {
    std::vector<Thing> all;
    std::set<std::string> names;
    for (const Field& table : list.items()) {
        const std::string name = name_in(table.at("name"));
        claim_name(table, name, names, thing);
        all.push_back(read_table(table.called(fmt::format("{} '{}'", thing, name)), keys));
    }
    return all;
}

/// Reads each item of a list with `read`.
template <typename Read> auto each_in(const Field& list, const Read& read) {
    std::vector<decltype(read(list))> all;
    std::ranges::transform(list.items(), std::back_inserter(all), read);
    return all;
}

template <typename Thing> std::vector<Thing> tables_in(const Field& list, Keys<Thing> keys) {
    return each_in(list, [&](const Field& table) { return read_table(table, keys); });
}

Vec3 raised_point_in(const Field& point) {
    const std::vector<Field> parts = point.items();
    if (parts.size() != 3) {
        point.expected("a point [x, y, z]");
    }
    return {parts[0].number(coordinate_range), parts[1].number(coordinate_range), parts[2].number(level_range)};
}

std::vector<Ring> rings_in(const Field& list) {
    return each_in(list, [](const Field& ring) { return ring_in(ring); });
}

void read_road_line(const Field& list, Road& road) { road.points = line_in(list, "road", list.items().size()); }

void read_abutments(const Field& list, RoadCrossing& crossing) {
    const std::vector<Field> ends = list.pair("two points [x, y, z]");
    crossing.abutments = {raised_point_in(ends[0]), raised_point_in(ends[1])};
}

void read_profile(const Field& list, Grading& grading) {
    grading.profile = each_in(list, raised_point_in);
    if (std::ranges::adjacent_find(grading.profile, std::not_equal_to{}, &Vec3::plan) == grading.profile.end()) {
        list.refuse("a profile needs at least two points that differ in plan. Add some, or remove the grading.");
    }
}

/// For a key that is checked beforehand, or that is derived from the others.
void sets_nothing(const Field& /*field*/, Solution& /*solution*/) {}

// clang-format off
const Keys<River> saved_river_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {"from", read_parent},
    {.name = "into", .read = [](const Field& f, auto& to) { to.mouth = mouth_in(f); }, .required = true},
    {"carve", [](const Field& f, auto& to) { to.carve = read_table(f, carve_keys); }},
    {.name = "stations", .read = read_stations, .required = true},
    {"run_before", [](const Field& f, auto& to) { to.run_before = f.number({0, 1e9, "metres"}); }},
    {"fall_before", [](const Field& f, auto& to) { to.fall_before = f.number(coordinate_range); }},
    {"spline", read_spline},
    {"sketch", [](const Field& f, auto& to) { to.sketch = points_in(f); }},
};

const Keys<Lake> lake_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "level", .read = [](const Field& f, auto& to) { to.level = f.number(level_range); }, .required = true},
    {"outlet", [](const Field& f, auto& to) { to.outlet = f.is_null() ? "" : name_in(f); }},
    {"evaporated", [](const Field& f, auto& to) { to.evaporated = f.number({0, 1}); }},
    {.name = "outline", .read = [](const Field& f, auto& to) { to.outline = shore_in(f, false); }, .required = true},
    {"islands", read_islands},
};

const Keys<Polygon> part_keys{
    {.name = "outline", .read = [](const Field& f, auto& to) { to.outline = ring_in(f); }, .required = true},
    {"holes", [](const Field& f, auto& to) { to.holes = rings_in(f); }},
};

const Keys<ProtectedArea> saved_area_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "parts", .read = [](const Field& f, auto& to) { to.parts = tables_in(f, part_keys); }, .required = true},
};

const Keys<Road> saved_road_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {"state", read_road_state},
    {"crossing", read_road_crossing},
    {"width", [](const Field& f, auto& to) { to.width = f.number(road_width_range); }},
    {"clearance", [](const Field& f, auto& to) { to.clearance = f.number(clearance_range); }},
    {"max_grade", [](const Field& f, auto& to) { to.max_grade = f.number(grade_range); }},
    {"side_slope", [](const Field& f, auto& to) { to.side_slope = f.number(side_slope_range); }},
    {.name = "line", .read = read_road_line, .required = true},
};

const Keys<NamedPlace> saved_place_keys{
    {"name", [](const Field& f, auto& to) { to.name = name_in(f); }},
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = f.point(); }, .required = true},
    {"disk", [](const Field& f, auto& to) { to.disk = f.is_null() ? "" : f.text(); }},
};

const Keys<RoadCrossing> crossing_keys{
    {.name = "road", .read = [](const Field& f, auto& to) { to.road = name_in(f); }, .required = true},
    {"water", [](const Field& f, auto& to) { to.water = f.is_null() ? "" : name_in(f); }},
    {.name = "kind", .read = [](const Field& f, auto& to) { to.kind = f.choice<CrossingKind>(crossing_names); },
     .required = true},
    {.name = "at", .read = [](const Field& f, auto& to) { to.at = raised_point_in(f); }, .required = true},
    {.name = "span", .read = [](const Field& f, auto& to) { to.span = f.number({0, 1e9, "metres"}); },
     .required = true},
    {.name = "deck", .read = [](const Field& f, auto& to) { to.deck = f.number(level_range); }, .required = true},
    {"clearance", [](const Field& f, auto& to) { to.clearance = f.number(level_range); }},
    {.name = "abutments", .read = read_abutments, .required = true},
};

const Keys<Grading> grading_keys{
    {.name = "road", .read = [](const Field& f, auto& to) { to.road = name_in(f); }, .required = true},
    {.name = "width", .read = [](const Field& f, auto& to) { to.width = f.number(width_range); }, .required = true},
    {.name = "side_slope", .read = [](const Field& f, auto& to) { to.side_slope = f.number(side_slope_range); },
     .required = true},
    {.name = "profile", .read = read_profile, .required = true},
    {.name = "footprint", .read = [](const Field& f, auto& to) { to.footprint = ring_in(f); }, .required = true},
};

/// `take_river` has read the sound ones already.
void read_rivers(const Field& list, Solution& solution) {
    const std::vector<Field> tables = list.items();
    solution.rivers.resize(tables.size());
    std::set<std::string> names;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        const std::string name = name_in(tables[i].at("name"));
        claim_name(tables[i], name, names, "river");
        if (solution.rivers[i].stations.empty()) {
            solution.rivers[i] = read_table(tables[i].called(fmt::format("river '{}'", name)), saved_river_keys);
        }
    }
}

const Keys<Solution> solution_keys{
    {"format", sets_nothing},
    {"version", sets_nothing},
    {"seed", [](const Field& f, auto& to) { to.seed = f.whole_number(); }},
    {"world", read_world_id},
    {"part", sets_nothing},
    {"ground_hash", read_ground_hash},
    {"ground_squares", read_ground_squares},
    {.name = "origin", .read = [](const Field& f, auto& to) { to.origin = f.point(); }, .required = true},
    {"sea_level", [](const Field& f, auto& to) { to.sea_level = f.number_or_null(level_range); }},
    {"tunnel_cover", [](const Field& f, auto& to) { to.tunnel_cover = f.number_or_null(tunnel_cover_range); }},
    {.name = "rivers", .read = read_rivers, .required = true},
    {"lakes", [](const Field& f, auto& to) { to.lakes = named_in(f, lake_keys, "lake"); }},
    {"hollows", [](const Field& f, auto& to) { to.hollows = rings_in(f); }},
    {"protected", [](const Field& f, auto& to) { to.places.areas = named_in(f, saved_area_keys, "protected area"); }},
    {"roads", [](const Field& f, auto& to) { to.places.roads = named_in(f, saved_road_keys, "road"); }},
    {"places", [](const Field& f, auto& to) { to.places.named = named_in(f, saved_place_keys, "place"); }},
    {"crossings", [](const Field& f, auto& to) { to.crossings = tables_in(f, crossing_keys); }},
    {"gradings", [](const Field& f, auto& to) { to.gradings = tables_in(f, grading_keys); }},
    {"works", sets_nothing},
};
// clang-format on

/// Leaves only its name in the tree. A faulty one stays whole, to be refused in its turn.
River take_river(DocumentNode& item) {
    Document alone{.root = std::move(item)};
    River river;
    try {
        river = read_table(Field(alone), saved_river_keys);
        auto& members = std::get<DocumentNode::Table>(alone.root.value);
        std::erase_if(members, [](const DocumentNode::Member& member) { return !same_word(member.key, "name"); });
    } catch (const InputError&) {
        river = {};
    }
    item = std::move(alone.root);
    return river;
}

PartRecord part_in(const Field& table) {
    table.allow_only(std::array<std::string_view, 4>{"window", "map_size", "map_origin", "map_world"});
    const auto count = [](const Field& field) {
        return static_cast<int>(field.whole_number(0, std::numeric_limits<int>::max()));
    };
    const std::vector<int> window = each_in(table.at("window"), count);
    if (window.size() != 4) {
        table.at("window").expected("[column, row, width, height]");
    }
    const std::vector<Field> size = table.at("map_size").pair("[columns, rows]");
    Solution map;
    if (const std::optional<Field> world = table.find("map_world")) {
        read_world_id(*world, map);
    }
    return {.window = {window[0], window[1], window[2], window[3]},
            .map_size = {count(size[0]), count(size[1])},
            .map_origin = table.at("map_origin").point(),
            .map_world = map.world};
}

/// Refuses a name that points at nothing, as renaming or removing a river, lake or road leaves behind.
void check_names(const Field& root, const Solution& solution) {
    std::set<std::pair<std::string_view, std::string_view>> known;
    std::ranges::for_each(solution.rivers, [&](const River& river) { known.emplace("river", river.name); });
    std::ranges::for_each(solution.lakes, [&](const Lake& lake) { known.emplace("lake", lake.name); });
    std::ranges::for_each(solution.places.roads, [&](const Road& road) { known.emplace("road", road.name); });
    const auto require = [&](std::string_view thing, const std::string& name, const std::string& place) {
        if (!name.empty() && !known.contains({thing, name})) {
            root.called(place).refuse(
                fmt::format("no {} is called '{}'. Correct the name, or put it back.", thing, name));
        }
    };
    for (const River& river : solution.rivers) {
        require(word_for(river.mouth.into), river.mouth.name, fmt::format("river '{}'.into", river.name));
        require("river", river.parent, fmt::format("river '{}'.from", river.name));
    }
    for (const Lake& lake : solution.lakes) {
        require("river", lake.outlet, fmt::format("lake '{}'.outlet", lake.name));
    }
    for (std::size_t i = 0; i < solution.crossings.size(); ++i) {
        const RoadCrossing& crossing = solution.crossings[i];
        require("road", crossing.road, fmt::format("crossings[{}].road", i));
        if (!known.contains({"lake", crossing.water})) {
            require("river", crossing.water, fmt::format("crossings[{}].water", i));
        }
    }
    for (std::size_t i = 0; i < solution.gradings.size(); ++i) {
        require("road", solution.gradings[i].road, fmt::format("gradings[{}].road", i));
    }
}

} // namespace

SavedSolution read_saved_solution(const std::filesystem::path& file) {
    Solution taken;
    const auto read_item = [&](std::string_view key, std::size_t index, DocumentNode& item) {
        if (same_word(key, "rivers")) {
            taken.rivers.resize(index);
            taken.rivers.push_back(take_river(item));
        }
    };
    const Document document = read_json_by_items(file, most_solution_megabytes, read_item);
    const Field root(document);
    check_format(root);
    SavedSolution saved{read_table(root, solution_keys, std::move(taken))};
    check_names(root, saved.solution);
    if (const std::optional<Field> part = root.find("part")) {
        saved.part = part_in(*part);
    }
    return saved;
}

Solution read_solution(const std::filesystem::path& file) { return read_saved_solution(file).solution; }

} // namespace headwater
