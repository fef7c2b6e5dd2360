#pragma once

#include <cstdint>
#include <string>

#include "headwater/sparse_grid.hpp"
#include "water/maps.hpp"

// Maps on the terrain's grid, as the bytes of their files.
namespace headwater {

/// 8-bit grey.
[[nodiscard]] std::string mask_png(const Mask& mask);

/// 18 m/s, which holds the flow of any sound river, so that all parts of a world store a flow alike. A faster one
/// doubles it.
[[nodiscard]] double flow_scale_of(const FlowMap& flow);

/// 16-bit colour: red is east and green is south, with 32768 for none and 32767 steps to `scale`.
[[nodiscard]] std::string flow_png(const FlowMap& flow, double scale);

/// The side file, NAME.png.aux.xml, from which a GIS takes a picture's place and coordinate system. It holds the id
/// too.
[[nodiscard]] std::string georeferencing_xml(const Grid& grid, std::uint64_t world = 0);

} // namespace headwater
