#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "ground/size_limit.hpp"
#include "headwater/settings.hpp"
#include "io/document/field.hpp"

// What the recipe, `rivers.json` and the command line have in common.
namespace headwater {

// In the order of their enumerators.
inline constexpr std::array<std::string_view, 2> bank_style_words{"natural", "embanked"};
inline constexpr std::array<std::string_view, 3> height_unit_words{"m", "ft", "us-ft"};
inline constexpr std::array<std::string_view, 2> byte_order_words{"little", "big"};
inline constexpr std::array<std::string_view, 2> state_words{"existing", "planned"};

inline constexpr std::size_t longest_name = 200;
inline constexpr std::size_t most_typed_points = 100'000;
inline constexpr Range cell_size_range{0.001, 100'000, "metres"};
inline constexpr Range level_range{-1e6, 1e6, "metres"};
inline constexpr Range width_range{0.1, 2000, "metres"};
inline constexpr Range rainfall_range{0, 20'000, "millimetres a year"};
inline constexpr Range tunnel_cover_range{0.5, 100, "metres"};
inline constexpr Range road_width_range{0.5, 200, "metres"};
inline constexpr Range clearance_range{0.1, 100, "metres"};
inline constexpr Range grade_range{0.01, 0.5, "metres up for each metre along"};
inline constexpr Range side_slope_range{1.2, 10, "metres across for each metre up"};

extern const Keys<CarveSettings> carve_keys;
extern const Keys<NamedPlace> named_place_keys;

/// The points of a `thing`, of which at least two differ.
[[nodiscard]] std::vector<Vec2> line_in(const Field& field, std::string_view thing,
                                        std::size_t most = most_typed_points);
/// Three or more points. The first may be repeated at the end, as other tools write it.
[[nodiscard]] Ring ring_in(const Field& list, std::size_t most = std::numeric_limits<std::size_t>::max());
/// These two set a road's `planned` and `crossing`, in that order.
void read_road_state(const Field& field, Road& road);
void read_road_crossing(const Field& field, Road& road);

[[nodiscard]] std::string name_in(const Field& field);

/// Adds the name of the `thing` in `table` to `taken`, and refuses one that is there already. An empty one is free.
void claim_name(const Field& table, const std::string& name, std::set<std::string>& taken, std::string_view thing);

} // namespace headwater
