#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

/// A point of a river's line while it is being found. It is a local point.
struct LineNode {
    enum class Hold : std::uint8_t {
        none,
        anchor, ///< It may move, but resampling keeps it, so that an edit shifts no node beyond the next anchor.
        pinned, ///< It never moves.
    };
    Vec2 at;
    Hold hold = Hold::none;

    [[nodiscard]] bool pinned() const { return hold == Hold::pinned; }

    friend bool operator==(const LineNode&, const LineNode&) = default;
};
using Line = std::vector<LineNode>;

[[nodiscard]] std::vector<Vec2> points_of(const Line& line);

/// New nodes on a smooth curve through the old ones, at most about `spacing[i]` apart near old node i.
[[nodiscard]] Line resampled(const Line& line, std::span<const double> spacing);

/// Each pass moves every free node halfway to the middle of its neighbours.
void smooth(Line& line, int passes);

/// Drops repeated points, and each loop where the line crosses itself. Returns the number of loops.
int cut_loops(Line& line);

/// Makes anchors of scattered nodes, about `gap` nodes apart or more, chosen by their position alone.
void drop_anchors(Line& line, std::size_t gap);

/// Indices from near the start to near the end with the greatest sum of `scores`, each between `least` and
/// `most` widths after the last.
[[nodiscard]] std::vector<std::size_t> best_spaced(std::span<const double> scores, std::span<const double> along,
                                                   std::span<const double> widths, double least, double most);

} // namespace headwater
