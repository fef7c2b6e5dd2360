#pragma once

#include <filesystem>

#include "headwater/heightmap.hpp"

namespace headwater {

/// Float32 metres with NaN for NoData. The same map gives the same bytes.
void write_heights(const std::filesystem::path& file, const Heightmap& map, const Context& context = {});

/// The same, but only the tiles that hold a height take space.
void write_sparse_heights(const std::filesystem::path& file, const SparseHeights& heights, const Grid& grid);

/// Reads what `write_sparse_heights` wrote, in time proportional to the tiles that it holds.
[[nodiscard]] SparseHeights read_sparse_heights(const std::filesystem::path& file, const Grid& grid);

} // namespace headwater
