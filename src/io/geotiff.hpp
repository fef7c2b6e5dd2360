#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "headwater/heightmap.hpp"

namespace headwater {

/// Float32 metres with NaN for NoData. The same map gives the same bytes. The id of a `world` goes in the metadata.
void write_heights(const std::filesystem::path& file, const Heightmap& map, const Context& context = {},
                   std::uint64_t world = 0);

/// The same, but only the tiles that hold a height take space.
void write_sparse_heights(const std::filesystem::path& file, const SparseHeights& heights, const Grid& grid,
                          std::uint64_t world = 0);

/// As `write_heights`, for a whole map, of which it holds a band at a time.
void stream_heights(const std::filesystem::path& file, const Ground& ground, const Context& context,
                    std::uint64_t world = 0);

/// The same from rows, which are asked for in turn. `row_at` gives a row's first sample.
void stream_heights(const std::filesystem::path& file, const Grid& grid, const std::function<const float*(int)>& row_at,
                    const Context& context, std::uint64_t world);

/// Where the floats start in a file that one of those wrote, if they follow one another from a multiple of four bytes.
[[nodiscard]] std::optional<std::uint64_t> offset_of_heights(const std::filesystem::path& file);

/// As `write_sparse_heights`. `read` gives the heights of each of the `parts`, whose corners are those of tiles.
void stream_sparse_heights(const std::filesystem::path& file, const Grid& grid, std::span<const Window> parts,
                           const std::function<SparseHeights(std::size_t)>& read, const Context& context,
                           std::uint64_t world);

struct SparseBand {
    const char* name = "";
    const SparseGrid<float>* values = nullptr;
};

/// The same for maps of one extent, whose blank is NaN, which is then NoData, or 0.
void write_sparse_bands(const std::filesystem::path& file, std::span<const SparseBand> bands, const Grid& grid,
                        const Context& context = {}, std::uint64_t world = 0);

/// As `write_heights`, for any other quantity. `stage` names it in the progress.
void write_floats(const std::filesystem::path& file, const Heightmap& map, std::string_view stage,
                  const Context& context = {});

inline constexpr std::uint8_t no_byte = 255;

/// One byte for each sample of the grid, with `no_byte` for NoData.
void write_bytes(const std::filesystem::path& file, std::span<const std::uint8_t> samples, const Grid& grid,
                 const Context& context = {});

/// Reads what `write_sparse_heights` wrote, in time proportional to the tiles that it holds.
[[nodiscard]] SparseHeights read_sparse_heights(const std::filesystem::path& file, const Grid& grid);
/// Only the file's blocks that touch one of the `parts`.
[[nodiscard]] SparseHeights read_sparse_heights(const std::filesystem::path& file, const Grid& grid,
                                                std::span<const Window> parts);

} // namespace headwater
