#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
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

/// The last carve of a ground, kept for the next. Only the tiles whose key has changed are then shaped again, and only
/// those near them are mended again.
class CarveMemory {
  public:
    Memo<std::pair<WorldFacts, River>, std::vector<Section>> sections;

    [[nodiscard]] const TileKeys& keys() const { return keys_; }

    /// Copies the known tiles that the repairs will read into a new draft, and returns those that must be shaped.
    [[nodiscard]] std::vector<CorridorTile> begin(std::vector<CorridorTile> tiles, TileKeys now,
                                                  const Solution& solution, Draft& draft);
    /// Takes over the tiles that were shaped anew.
    void keep(std::span<const CorridorTile> shaped, const Draft& from);
    /// Adds the earlier changes of the tiles that were not mended again.
    void complete(SparseHeights& changes, const Solution& solution);

  private:
    using Tiles = std::set<std::pair<int, int>>;

    [[nodiscard]] Tiles stale_tiles(const Solution& solution, const Grid& grid) const;

    TileKeys keys_;
    std::optional<Draft> shaped_; ///< Before any repair.
    std::optional<SparseHeights> changes_;
    std::vector<Lake> lakes_;
    std::vector<Grading> gradings_;
    TileKeys new_keys_;
    Tiles mended_; ///< In this carve.
};

/// `carve`, with such a memory.
[[nodiscard]] SparseHeights carve(const Heightmap& ground, const Solution& solution, CarveMemory* memory,
                                  const Context& context);

} // namespace headwater
