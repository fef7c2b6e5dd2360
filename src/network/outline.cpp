#include "network/outline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/polyline.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

// In cells. The shore keeps this far from every sample, so that dropping points cannot make it cross itself.
constexpr double off_samples = 0.15;
constexpr double tolerance = 0.09;
/// In cells. A smaller island is only a rock: the ground shows it.
constexpr double smallest_island = 4;

/// Clockwise on the map, as (column, row).
constexpr std::array<std::array<int, 2>, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// Drops the points that lie within `within` of the chord past them.
Ring simplified(const Ring& ring, double within) {
    constexpr std::size_t longest_chord = 64;
    Ring kept{ring.front()};
    for (std::size_t from = 0, to = 2; to <= ring.size(); ++to) {
        const Vec2 end = ring[to % ring.size()];
        const auto fits = [&](Vec2 point) {
            return distance(point, mix(ring[from], end, nearest_share(ring[from], end, point))) <= within;
        };
        if (to - from > longest_chord || !std::ranges::all_of(std::span(ring).subspan(from, to - from), fits)) {
            from = to - 1;
            kept.push_back(ring[from]);
        }
    }
    return kept.size() < 3 ? ring : kept;
}

class Tracer {
  public:
    Tracer(const Waters& waters, Waters::Id id) : waters_(&waters), id_(id), traced_(waters.body(id).window, 0) {}

    /// The ring through this side of a sample; empty unless that is shore which no ring has passed yet.
    Ring ring_from(int column, int row, std::size_t side) {
        Ring ring;
        while (wet(column, row) && !wet(column + sides.at(side)[0], row + sides.at(side)[1]) &&
               (traced_.at(column, row) & (1U << side)) == 0) {
            traced_(column, row) |= static_cast<std::uint8_t>(1U << side);
            const auto [out_column, out_row] = sides.at(side);
            const auto [on_column, on_row] = sides.at((side + 3) % 4);
            ring.push_back(shore_between(column, row, column + out_column, row + out_row));
            // Water that touches at a corner is joined.
            if (wet(column + on_column + out_column, row + on_row + out_row)) {
                column += on_column + out_column;
                row += on_row + out_row;
                side = (side + 1) % 4;
            } else if (wet(column + on_column, row + on_row)) {
                column += on_column;
                row += on_row;
            } else {
                side = (side + 3) % 4;
            }
        }
        return ring;
    }

  private:
    [[nodiscard]] bool wet(int column, int row) const { return waters_->at(column, row) == id_; }

    [[nodiscard]] Vec2 shore_between(int column, int row, int dry_column, int dry_row) const {
        const Heightmap& bed = waters_->bed();
        const double rise = bed.at(dry_column, dry_row) - bed.at(column, row);
        const double share = rise > 0 ? (waters_->body(id_).level - bed.at(column, row)) / rise : 0.5;
        return mix(bed.grid().local(column, row), bed.grid().local(dry_column, dry_row),
                   std::clamp(share, off_samples, 1 - off_samples));
    }

    const Waters* waters_;
    Waters::Id id_;
    SparseGrid<std::uint8_t> traced_; ///< A bit for each side.
};

} // namespace

Lake outlined(const Waters& waters, Waters::Id id) {
    const Body& body = waters.body(id);
    const Grid& grid = waters.bed().grid();
    Lake lake{.name = body.name, .level = body.level, .evaporated = body.evaporated};
    Tracer tracer(waters, id);
    for_each_sample(body.window, [&](int column, int row) {
        for (std::size_t side = 0; side < sides.size() && waters.at(column, row) == id; ++side) {
            Ring ring = tracer.ring_from(column, row, side);
            const double area = signed_area(ring);
            if (area <= 0 && area > -smallest_island * grid.cell_x * grid.cell_y) {
                continue;
            }
            ring = simplified(ring, tolerance * std::min(grid.cell_x, grid.cell_y));
            for (Vec2& point : ring) {
                point = Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000 + grid.origin();
            }
            (area > 0 ? lake.outline : lake.islands.emplace_back()) = std::move(ring);
        }
    });
    return lake;
}

} // namespace headwater
