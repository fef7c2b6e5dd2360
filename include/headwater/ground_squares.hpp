#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "headwater/heightmap.hpp"

// A map's hash is made of its squares' hashes, so that it can be found, and a window checked, without the whole map.
namespace headwater {

/// Samples along a square's side. Those at the east and south edges may be smaller.
inline constexpr int ground_square_size = 256;

/// A hash of each square, row by row from the corner of the map's window.
[[nodiscard]] std::vector<std::uint64_t> ground_squares_of(const Heightmap& map);
/// The same for all of a ground, which it reads one row of squares at a time.
[[nodiscard]] std::vector<std::uint64_t> ground_squares_of(const Ground& ground, const Context& context = {});

/// `hash_of` the whole map that has these squares.
[[nodiscard]] std::uint64_t hash_of_squares(std::span<const std::uint64_t> squares, const Grid& grid);

/// The squares that a window of the map touches, by their column and row among the squares.
[[nodiscard]] Window squares_touching(Window window);

} // namespace headwater
