#include "io/water/water_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "headwater/identity.hpp"
#include "io/document/field.hpp"
#include "io/water/chunks.hpp"

namespace headwater {
namespace {

constexpr std::string_view format_name = "headwater-water";
constexpr std::uint64_t format_version = 1;
constexpr std::uintmax_t most_record_megabytes = 1000;

// The layout is by hand, to keep each record on one line.

std::string json(Vec3 point) { return fmt::format("[{}, {}, {}]", point.x, point.y, point.z); }

std::string json(const Waterfall& fall) {
    return fmt::format(R"({{"river": {}, "lip": {}, "landing": {}, "drop": {}, "width": {}, "discharge": {}}})",
                       string_literal(fall.river), json(fall.lip), json(fall.landing), fall.lip.z - fall.landing.z,
                       fall.width, fall.discharge);
}

std::string json(const Culvert& culvert) {
    std::string hole;
    for (const auto [column, row] : culvert.hole) {
        hole += fmt::format("{}[{}, {}]", hole.empty() ? "" : ", ", column, row);
    }
    return fmt::format(R"({{"river": {}, "inlet": {}, "at": {}, "inward": [{}, {}], "arches": {}, "span": {}, )"
                       R"("floor": {}, "soffit": {}, "deck": {}, "length": {}, "wings": [{}, {}], "hole": [{}]}})",
                       string_literal(culvert.river), culvert.inlet, json(culvert.at), culvert.inward.x,
                       culvert.inward.y, culvert.arches, culvert.span, culvert.floor, culvert.soffit, culvert.deck,
                       culvert.length, culvert.wings[0], culvert.wings[1], hole);
}

template <typename Record> std::string json(const std::vector<Record>& records) {
    std::string lines;
    for (const Record& record : records) {
        lines += (lines.empty() ? "\n    " : ",\n    ") + json(record);
    }
    return fmt::format("[{}{}]", lines, lines.empty() ? "" : "\n  ");
}

Vec3 point_in(const Field& field) {
    const std::vector<double> numbers = field.numbers(coordinate_range);
    if (numbers.size() != 3) {
        field.expected("[x, y, z]");
    }
    return {numbers[0], numbers[1], numbers[2]};
}

Culvert culvert_in(const Field& record) {
    const auto metres = [&](const char* key) { return record.at(key).number(coordinate_range); };
    const Vec2 wings = record.at("wings").point();
    Culvert culvert{.river = record.at("river").text(),
                    .inlet = record.at("inlet").boolean(),
                    .at = point_in(record.at("at")),
                    .inward = record.at("inward").point(),
                    .arches = static_cast<int>(record.at("arches").whole_number(1, 1'000'000)),
                    .span = metres("span"),
                    .floor = metres("floor"),
                    .soffit = metres("soffit"),
                    .deck = metres("deck"),
                    .length = metres("length"),
                    .wings = {wings.x, wings.y}};
    for (const Field& cell : record.at("hole").items()) {
        culvert.hole.push_back({static_cast<int>(cell.point().x), static_cast<int>(cell.point().y)});
    }
    return culvert;
}

} // namespace

std::string water_json(const Water& water, const Grid& grid, const WaterSettings& settings, double flow_scale,
                       std::uint64_t world) {
    return fmt::format(R"json({{
  "format": "{}",
  "version": {},
  "world": "{}",
  "origin": [{}, {}],
  "mesh": {{
    "chunk_size": {},
    "lods": {},
    "sea": {},
    "spray_per_km": {},
    "spray_atlas_size": {},
    "axes": "glTF (x, y, z) is the map's (origin[0] + x, origin[1] - z) at height y",
    "TEXCOORD_0": "metres across and downstream; on spray, the atlas",
    "TEXCOORD_1": "flow in metres a second, east and south",
    "TEXCOORD_2": "depth in metres, and foam from 0 to 1",
    "COLOR_0": "a tint for plain viewers; alpha is opacity"
  }},
  "flow_map": {{
    "red": "east",
    "green": "south",
    "scale": {},
    "decode": "metres a second = (value - 32768) / 32767 * scale"
  }},
  "waterfalls": {},
  "culverts": {}
}}
)json",
                       format_name, format_version, id_text(world), grid.origin().x, grid.origin().y,
                       chunk_size_of(settings, grid), settings.lods, settings.sea, settings.spray_per_km,
                       spray_atlas_size, flow_scale, json(water.falls), json(water.culverts));
}

std::string water_records_json(const Water& water) {
    return fmt::format(R"({{"waterfalls": {}, "culverts": {}}})", json(water.falls), json(water.culverts));
}

WaterRecords read_water_records(const std::filesystem::path& file) {
    const Document document = read_json(file, most_record_megabytes);
    const Field root(document);
    if (root.at("format").text() != format_name || root.at("version").whole_number() != format_version) {
        root.refuse("it is not a water record that this version of Headwater reads. Bake again.");
    }
    const Field mesh = root.at("mesh");
    WaterRecords records{.settings = {.sea = mesh.at("sea").boolean(),
                                      .chunk_size = mesh.at("chunk_size").number({.low = 1}),
                                      .lods = static_cast<int>(mesh.at("lods").whole_number(0, 4))}};
    if (const std::optional<Field> spray = mesh.find("spray_per_km")) {
        records.settings.spray_per_km = spray->number({0, 100'000});
    }
    for (const Field& fall : root.at("waterfalls").items()) {
        records.falls.push_back({fall.at("river").text(), point_in(fall.at("lip")), point_in(fall.at("landing")),
                                 fall.at("width").number(), fall.at("discharge").number()});
    }
    std::ranges::transform(root.at("culverts").items(), std::back_inserter(records.culverts), culvert_in);
    return records;
}

} // namespace headwater
