#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "headwater/hex_recipe.hpp"
#include "headwater/world.hpp"

// One baked hex, as it is played at the table. Points are map points. docs/hex-files.md describes the files.
namespace headwater {

/// The small hexes that a hex is split into. They lie as the large ones do, and one is centred on each of those.
class SubHexGrid {
  public:
    SubHexGrid(const HexLayout& large, Hex hex, int across);

    [[nodiscard]] int across() const { return across_; }
    [[nodiscard]] double width() const { return layout_.width; }
    /// It holds every sub-hex that the hex touches. 0,0 is the middle one.
    [[nodiscard]] Window range() const { return {-across_, -across_, 2 * across_ + 1, 2 * across_ + 1}; }
    [[nodiscard]] Hex at(Vec2 point) const { return layout_.hex_at(point - middle_); }
    [[nodiscard]] Vec2 centre(Hex sub) const { return middle_ + layout_.centre(sub); }
    [[nodiscard]] Ring outline(Hex sub) const;
    /// Two digits for the column and two for the row, counted from the north-west.
    [[nodiscard]] std::string label(Hex sub) const;

  private:
    HexLayout layout_;
    Vec2 middle_;
    int across_;
};

/// The figures are of the part that lies in the hex.
struct SubHex {
    Hex place;
    Vec2 middle;      ///< Of that part.
    double share = 0; ///< Of a whole sub-hex's area.
    double height = 0;
    double low = 0;
    double high = 0;
    double lake = 0; ///< Shares of that part.
    double sea = 0;
    std::string river; ///< The largest in it, if any.
    Station station;   ///< Where that carries most.
    bool waterfall = false;
};

/// Row by row. `baked` is the hex's folder, and `water` has the rivers and lakes in and round it.
[[nodiscard]] std::vector<SubHex> survey_subhexes(const SubHexGrid& grid, const World& baked, const Solution& water);

struct RiverNode {
    enum class Role : std::uint8_t { inflow, source, confluence, lake, mouth, exit };
    static constexpr std::array<std::string_view, 6> role_names{"inflow", "source", "confluence",
                                                                "lake",   "mouth",  "exit"};
    Role role = Role::source;
    std::string name; ///< Of the lake, or of the river that goes on from it.
    Vec2 at;
    double level = 0;
    double discharge = 0;
    std::optional<Hex> beyond; ///< Where an inflow comes from, or an exit leads.

    [[nodiscard]] std::string_view role_name() const { return role_names.at(static_cast<std::size_t>(role)); }
};

struct RiverLink {
    std::size_t from = 0;
    std::size_t to = 0;
    std::string river;
    double discharge = 0; ///< As it arrives.
    std::vector<Vec2> line;
};

/// The nodes are in order of falling discharge.
struct HexRiverGraph {
    std::vector<RiverNode> nodes;
    std::vector<RiverLink> links;
};

[[nodiscard]] HexRiverGraph river_graph_of(const HexLayout& layout, Hex hex, const Solution& water);

struct HexTable {
    Hex hex;
    std::uint64_t world = 0;
    std::optional<HexOffset> offset;
    SubHexGrid grid;
    std::vector<SubHex> subhexes;
    HexRiverGraph graph;

    /// Of the nearest of `subhexes`.
    [[nodiscard]] std::string label_at(Vec2 point) const;
};

/// The text of hex.json.
[[nodiscard]] std::string hex_table_json(const HexMap& map, const HexTable& table);
/// The text of hex.svg.
[[nodiscard]] std::string hex_sheet_svg(const HexMap& map, const HexTable& table, const World& baked,
                                        const Solution& water);
/// The text of hexes.svg. With no `water`, it draws the rivers by their crossings.
[[nodiscard]] std::string hex_overview_svg(const HexMap& map, std::optional<HexOffset> offset, const Solution* water);

enum class Standing : std::uint8_t { none, lake, sea };
/// For each sample of a baked hex, row by row.
[[nodiscard]] std::vector<Standing> still_water_of(const World& baked, const Solution& water);

} // namespace headwater
