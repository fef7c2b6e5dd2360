#include "core/polyline.hpp"
#include "headwater/identity.hpp"
#include "io/document/document.hpp"
#include "io/hexes/hex_json.hpp"
#include "io/hexes/saved_solve.hpp"
#include "io/hexes/table.hpp"
#include "water/shores.hpp"

namespace headwater {
namespace {

using namespace hex_json;

std::string subhex_json(const SubHexGrid& grid, const SubHex& sub) {
    const std::string river =
        sub.river.empty()
            ? "null"
            : fmt::format(R"({{"name": {}, "level": {}, "width": {}, "depth": {}, "discharge": {:.4g}}})",
                          string_literal(sub.river), centimetres(sub.station.surface), centimetres(sub.station.width),
                          centimetres(sub.station.depth), sub.station.discharge);
    return fmt::format(R"({{"label": "{}", "q": {}, "r": {}, "centre": {}, "share": {:.2f}, "height": {}, "low": {}, )"
                       R"("high": {}, "lake": {:.2f}, "sea": {:.2f}, "river": {}, "waterfall": {}}})",
                       grid.label(sub.place), sub.place.q, sub.place.r, pair_of(grid.centre(sub.place)), sub.share,
                       centimetres(sub.height), centimetres(sub.low), centimetres(sub.high), sub.lake, sub.sea, river,
                       sub.waterfall);
}

std::string river_node_json(const HexTable& table, const RiverNode& node) {
    return fmt::format(R"({{"id": {}, "kind": "{}", "name": {}, "at": {}, "subhex": "{}", "level": {}, )"
                       R"("discharge": {:.4g}, "beyond": {}}})",
                       &node - table.graph.nodes.data() + 1, node.role_name(), string_literal(node.name),
                       pair_of(node.at), table.label_at(node.at), centimetres(node.level), node.discharge,
                       node.beyond ? pair_of(*node.beyond) : "null");
}

std::string river_link_json(const RiverLink& link) {
    constexpr double within = 1;
    constexpr std::size_t longest_chord = 64;
    return fmt::format(R"({{"from": {}, "to": {}, "river": {}, "length": {}, "discharge": {:.4g}, "line": {}}})",
                       link.from + 1, link.to + 1, string_literal(link.river),
                       centimetres(distances_along(link.line).back()), link.discharge,
                       on_one_line(simplified(link.line, within, longest_chord), [](Vec2 at) { return pair_of(at); }));
}

} // namespace

std::string HexTable::label_at(Vec2 point) const {
    const auto away = [&](const SubHex& sub) { return distance(point, grid.centre(sub.place)); };
    return grid.label(std::ranges::min_element(subhexes, {}, away)->place);
}

std::string hex_table_json(const HexMap& map, const HexTable& table) {
    const HexLayout& layout = map.settings.layout;
    return fmt::format(R"({{
  "format": "headwater-hex",
  "version": 1,
  "world": "{}",
  "hex": {{{}}},
  "width": {},
  "top": "{}",
  "sea_level": {},
  "subhexes_across": {},
  "subhexes": {},
  "nodes": {},
  "links": {}
}}
)",
                       id_text(table.world), hex_members_json(map, table.hex, table.offset), layout.width,
                       top_word(layout), or_null(map.settings.sea_level), table.grid.across(),
                       one_a_line(table.subhexes, [&](const SubHex& sub) { return subhex_json(table.grid, sub); }),
                       one_a_line(table.graph.nodes, [&](const auto& node) { return river_node_json(table, node); }),
                       one_a_line(table.graph.links, river_link_json));
}

} // namespace headwater
