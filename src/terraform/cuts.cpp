#include "terraform/cuts.hpp"

#include <cmath>

namespace headwater {

std::vector<const BedCut*> deepest_cuts(const TileCuts& cuts, std::size_t slots) {
    // By distance from the original, since a file's scale may be negative.
    const auto depth = [](const BedCut& cut) { return std::abs(cut.bed - cut.original.value); };
    std::vector<const BedCut*> deepest(slots);
    for (const std::vector<BedCut>& bed : cuts) {
        for (const BedCut& cut : bed) {
            if (!cut.sculpted && (deepest[cut.slot] == nullptr || depth(cut) > depth(*deepest[cut.slot]))) {
                deepest[cut.slot] = &cut;
            }
        }
    }
    return deepest;
}

std::vector<StoredSample> settle_cuts(TileCuts& cuts, std::span<const StoredSample> now) {
    std::vector<StoredSample> ground(now.begin(), now.end());
    std::vector<bool> intact(now.size());
    for (const BedCut* cut : deepest_cuts(cuts, now.size())) {
        if (cut != nullptr && cut->bed == now[cut->slot].value) {
            intact[cut->slot] = true;
            ground[cut->slot] = cut->original;
        }
    }
    for (std::vector<BedCut>& bed : cuts) {
        std::erase_if(bed,
                      [&](const BedCut& cut) { return !cut.sculpted && cut.original.value == now[cut.slot].value; });
        for (BedCut& cut : bed) {
            cut.sculpted = cut.sculpted || !intact[cut.slot];
        }
    }
    return ground;
}

} // namespace headwater
