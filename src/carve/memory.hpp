#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "carve/draft.hpp"
#include "core/corridors.hpp"
#include "core/memo.hpp"
#include "core/tiles.hpp"
#include "water/ledges.hpp"

namespace headwater {

/// For each tile that a corridor reaches, by its first row and column, a hash of all that shapes it besides the ground.
using TileKeys = TileHashes;

[[nodiscard]] TileKeys tile_keys(std::span<const Centreline> rivers, std::span<const std::vector<Section>> sections,
                                 std::span<const Ledges> ledges, const KeptGround& kept,
                                 std::span<const CorridorTile> tiles, const Grid& grid);

/// The shaped corridors, before any repair, kept for the next carve of the same ground. Only the tiles whose key has
/// changed are then shaped again.
struct CarveMemory {
    TileKeys keys;
    Memo<std::pair<WorldFacts, River>, std::vector<Section>> sections;
    std::optional<Draft> draft;

    /// Copies a tile into a new draft, and returns true, if its key is still the same.
    bool restore(Window tile, const TileKeys& now, Draft& into) const;
    /// Takes over the tiles that were shaped anew.
    void keep(TileKeys now, std::span<const CorridorTile> shaped, const Draft& from);
};

/// `carve`, with such a memory.
[[nodiscard]] SparseHeights carve(const Heightmap& ground, const Solution& solution, CarveMemory* memory,
                                  const Context& context);

} // namespace headwater
