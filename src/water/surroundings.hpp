#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/tiles.hpp"
#include "water/scene.hpp"

namespace headwater {

/// Tells whether two scenes on one uncarved ground are alike in some place.
class Surroundings {
  public:
    /// `carved` is of the carve's changes.
    Surroundings(const Scene& scene, const TileHashes& carved);

    /// Of all that the scene answers about the points in a local box and within two banks of it: the ground, the still
    /// water, and the rivers with their order of rank. It does not depend on how the rivers and lakes are numbered.
    [[nodiscard]] std::uint64_t hash(const Box& box) const;
    /// Stands in for a river's number, which changes when another river is added.
    [[nodiscard]] std::uint64_t identity(std::size_t river) const { return identities_[river]; }
    [[nodiscard]] std::size_t number_of(std::uint64_t identity) const { return numbers_.at(identity); }

  private:
    struct Tile {
        std::uint64_t land = 0; ///< Its ground and its still water.
        std::vector<std::pair<std::size_t, std::uint64_t>> rivers;
    };

    /// A box off the ground gets the nearest tiles.
    [[nodiscard]] Window tiles_under(const Box& box) const;
    /// Returns a hash of the whole river.
    std::uint64_t add_river(std::size_t river);
    void add_still_water(Window samples, std::span<const std::uint64_t> rivers);

    const Scene* scene_;
    std::uint64_t everywhere_;
    std::vector<std::uint64_t> identities_;
    std::map<std::uint64_t, std::size_t> numbers_;
    Window layout_;
    std::vector<Tile> tiles_;
};

} // namespace headwater
