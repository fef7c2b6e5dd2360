#include <fmt/core.h>

#include "headwater/identity.hpp"
#include "io/hexes/hex_json.hpp"
#include "io/hexes/saved_solve.hpp"
#include "io/setting_keys.hpp"

namespace headwater {
namespace {

using namespace hex_json;

constexpr std::array<std::string_view, 3> hex_water_words{"river", "lake", "sea"};

std::string hex_settings_json(const HexSettings& settings) {
    const CarveSettings& carve = settings.carve;
    return fmt::format(R"({{
    "seed": {}, "width": {}, "top": "{}", "cell_size": {}, "exponent": {}, "roughness": {}, "sea_level": {},
    "min_catchment": {}, "rainfall": {}, "runoff": {}, "exaggeration": {}, "lake_depth": {},
    "carve": {{"style": "{}", "bank_slope": {}, "blend_slope": {}, "freeboard": {}, "berm": {}}}
  }})",
                       settings.seed, settings.layout.width, top_word(settings.layout), settings.cell_size,
                       settings.exponent, settings.roughness, or_null(settings.sea_level), settings.min_catchment,
                       settings.rainfall, settings.runoff, settings.exaggeration, settings.lake_depth,
                       bank_style_words.at(static_cast<std::size_t>(carve.style)), carve.bank_slope, carve.blend_slope,
                       or_null(carve.freeboard), or_null(carve.berm));
}

std::string fixed_river_json(const FixedRiver& river) {
    return fmt::format(R"({{"name": {}, "discharge": {}, "hexes": {}}})", string_literal(river.name), river.discharge,
                       on_one_line(river.hexes, [](Hex hex) { return pair_of(hex); }));
}

std::string hex_exit_json(const HexMap& map, Hex hex) {
    const std::optional<EdgeCrossing> exit = exit_of(map, hex);
    if (!exit) {
        return "null";
    }
    return fmt::format(
        R"({{"river": {}, "to": {}, "at": [{}, {}], "heading": [{}, {}], "level": {}, "discharge": {}}})",
        string_literal(river_name(map, hex)), pair_of(hex.beyond(map.flow(hex).exit)), exit->at.x, exit->at.y,
        exit->heading.x, exit->heading.y, exit->level, exit->discharge);
}

} // namespace

std::string hex_members_json(const HexMap& map, Hex hex, std::optional<HexOffset> offset) {
    std::string numbered;
    if (offset) {
        const auto [column, row] = column_and_row(hex, *offset, map.settings.layout);
        numbered = fmt::format(R"("column": {}, "row": {}, )", column, row);
    }
    return fmt::format(R"("q": {}, "r": {}, {}"centre": {}, "height": {}, "water": "{}", "exit": {})", hex.q, hex.r,
                       numbered, pair_of(map.settings.layout.centre(hex)), map.heights.at(hex),
                       hex_water_words.at(static_cast<std::size_t>(map.flow(hex).water)), hex_exit_json(map, hex));
}

std::string hex_map_json(const HexMap& map, std::optional<HexOffset> offset) {
    const Grid grid = grid_of(map);
    const Window range = map.heights.range;
    const std::size_t count = count_hexes(map.heights);
    const auto record = [&](Hex hex) { return '{' + hex_members_json(map, hex, offset) + '}'; };
    return fmt::format(R"({{
  "format": "headwater-hexes",
  "version": 1,
  "world": "{}",
  "settings": {},
  "grid": {{"columns": {}, "rows": {}, "origin": [{}, {}]}},
  "count": {},
  "q": [{}, {}],
  "r": [{}, {}],
  "fixed": {},
  "hexes": {}
}}
)",
                       id_text(world_id(map)), hex_settings_json(map.settings), grid.columns, grid.rows,
                       grid.origin().x, grid.origin().y, count, range.column, range.end_column() - 1, range.row,
                       range.end_row() - 1, one_a_line(map.fixed, fixed_river_json),
                       count <= most_hexes_listed ? one_a_line(hexes_of(map.heights), record) : "null");
}

} // namespace headwater
