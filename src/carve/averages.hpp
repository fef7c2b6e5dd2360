#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "carve/sections.hpp"
#include "core/block_distances.hpp"

namespace headwater {

/// Where the way from a station leads less to one side than this, as round the end of a river, its two halves merge.
inline constexpr double merging_share = 0.4;

/// For each sample of a block, the mean of the sections up and down the line from it. Every instruction set gives the
/// same bits.
class BlockAverages {
  public:
    /// What each sample asks for.
    struct Reach {
        BlockOf<float> offset{}; ///< Metres to the line.
        BlockOf<float> span{};   ///< Metres along it, over which a station's weight dies away. 0 asks for nothing.
        BlockOf<float> level{};  ///< Near the answer's, so that floats hold the difference well.
    };
    /// The figures that shape the ground beyond a bank.
    static constexpr std::array figures{&HalfSection::level,     &HalfSection::half_width, &HalfSection::rise,
                                        &HalfSection::freeboard, &HalfSection::bank_width, &HalfSection::cut,
                                        &HalfSection::fill,      &HalfSection::daylight,   &HalfSection::embanked};
    using Means = std::array<BlockOf<float>, figures.size()>;

    /// `stations` are in order, and hold all that any sample reaches.
    BlockAverages(const Centreline& river, std::span<const Section> sections, std::span<const std::size_t> stations,
                  const BlockPoints& points, const Reach& reach);

    [[nodiscard]] HalfSection operator[](std::size_t slot) const {
        HalfSection mean;
        for (std::size_t i = 0; i < figures.size(); ++i) {
            mean.*figures[i] = means_[i][slot];
        }
        mean.level += base_[slot];
        // Rounding may leave these just under 0.
        mean.cut = std::max(0.0, mean.cut);
        mean.fill = std::max(0.0, mean.fill);
        return mean;
    }

  private:
    BlockOf<float> base_;
    Means means_;
};

} // namespace headwater
