#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "headwater/water.hpp"

namespace headwater::studio {

/// Something that a page fetches again only if it has changed.
struct Piece {
    std::uint64_t revision = 0; ///< Of the world in which it last changed.
    std::uint64_t hash = 0;     ///< Of what it was made from.
    std::shared_ptr<const std::string> bytes;
};

using Pieces = std::map<std::string, Piece>;

/// A glb for each square and each culvert. Those of `earlier` that still hold the same are not encoded again.
[[nodiscard]] Pieces water_pieces(const Water& water, const Grid& grid, const WaterSettings& settings,
                                  const Pieces& earlier, std::uint64_t revision);

} // namespace headwater::studio
