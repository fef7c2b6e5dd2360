#include "water/shores.hpp"

#include <algorithm>

#include "core/polyline.hpp"

namespace headwater {

Vec2 shore_at(Crossing crossing, const Heightmap& ground, double level, double off_samples) {
    const auto [column, row, side] = crossing;
    const auto [east, south] = Crossing::sides.at(side);
    const double rise = ground.at(column + east, row + south) - ground.at(column, row);
    const double share = rise > 0 ? (level - ground.at(column, row)) / rise : 0.5;
    return mix(ground.grid().local(column, row), ground.grid().local(column + east, row + south),
               std::clamp(share, off_samples, 1 - off_samples));
}

std::vector<Vec2> simplified(std::span<const Vec2> line, double within, std::size_t longest) {
    std::vector<Vec2> kept{line.front()};
    for (std::size_t from = 0, to = 2; to < line.size(); ++to) {
        const auto fits = [&](Vec2 point) {
            return distance(point, mix(line[from], line[to], nearest_share(line[from], line[to], point))) <= within;
        };
        if (to - from > longest || !std::ranges::all_of(line.subspan(from, to - from), fits)) {
            from = to - 1;
            kept.push_back(line[from]);
        }
    }
    if (line.size() > 1) {
        kept.push_back(line.back());
    }
    return kept;
}

} // namespace headwater
