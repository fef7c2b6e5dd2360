#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// What each bed has done to each sample. Every bed is shaped from the ground without beds, and the deepest shows, so
// the file depends only on which beds there are and never on their order.
namespace headwater {

/// A sample of a heightmap file.
struct StoredSample {
    double value = 0;  ///< As stored, before any scale. NaN if it is masked or transparent.
    std::string bytes; ///< All that is needed to put it back: three channels, a palette index or a number's text.
};

struct SampleChange {
    int column = 0;
    int row = 0;
    StoredSample before;
    StoredSample after;
};

/// One bed's claim on one sample of a tile.
struct BedCut {
    std::uint16_t slot = 0;
    bool sculpted = false; ///< The user has changed the sample since, so the claim has lapsed.
    double bed = 0;        ///< The stored value under this bed alone.
    StoredSample original;
};

/// One tile's cuts, a list for each bed.
using TileCuts = std::vector<std::vector<BedCut>>;

/// For each of a tile's slots, the cut that shows there, or null.
[[nodiscard]] std::vector<const BedCut*> deepest_cuts(const TileCuts& cuts, std::size_t slots);

/// Compares the cuts with the tile as it is `now`. It marks those of sculpted samples, and drops those of samples that
/// are back at their original. Returns the tile without its beds.
[[nodiscard]] std::vector<StoredSample> settle_cuts(TileCuts& cuts, std::span<const StoredSample> now);

} // namespace headwater
