#pragma once

#include <string>

// The pictures in water.glb, each as the bytes of a PNG.
namespace headwater {

/// One square metre of brickwork, which tiles.
[[nodiscard]] std::string brick_png();

/// `spray_atlas_size` squared white puffs, each clear at the edge of its own square.
[[nodiscard]] std::string spray_atlas_png();

} // namespace headwater
