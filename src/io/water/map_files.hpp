#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "headwater/sparse_grid.hpp"
#include "water/maps.hpp"

// Maps on the terrain's grid, as the bytes of their files.
namespace headwater {

/// 8-bit grey. A `frame` shows other samples than the map's own.
[[nodiscard]] std::string mask_png(const Mask& mask, std::optional<Window> frame = {});

/// 18 m/s, which holds the flow of any sound river, so that all parts of a world store a flow alike. A faster one
/// doubles it.
[[nodiscard]] double flow_scale_of(const FlowMap& flow);

enum class Green : std::uint8_t { south, north };

/// 16-bit colour: red is east, with 32768 for none and 32767 steps to `scale`.
[[nodiscard]] std::string flow_png(const FlowMap& flow, double scale, std::optional<Window> frame = {},
                                   Green green_way = Green::south);

/// The side file, NAME.png.aux.xml, from which a GIS takes a picture's place and coordinate system. It holds the id
/// too.
[[nodiscard]] std::string georeferencing_xml(const Grid& grid, std::uint64_t world = 0);

} // namespace headwater
