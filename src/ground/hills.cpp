#include "ground/hills.hpp"

#include <cmath>
#include <limits>

#include "core/polyline.hpp"
#include "core/random.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {
namespace {

/// A stream shapes no ground further away than this.
constexpr double influence = 1.7 * stream_spacing;
constexpr double cell_size = stream_spacing;

} // namespace

Hills::Hills(const std::vector<StreamNode>& streams, const Box& area, std::uint64_t seed)
    : seed_(seed), cells_(Grid::plain(static_cast<int>((area.high.x - area.low.x) / cell_size) + 2,
                                      static_cast<int>((area.high.y - area.low.y) / cell_size) + 2, cell_size)),
      corner_(area.low), near_(cells_.whole().size()) {
    const double radius = influence + 0.71 * cell_size;
    for (const StreamNode& node : streams) {
        const StreamNode& next = streams[node.receiver];
        const Reach reach{.from = node.at - corner_,
                          .to = next.at - corner_,
                          .from_height = node.height,
                          .to_height = next.height,
                          .hillside = node.hillside,
                          .half_floor = std::min(4 + 1.2 * std::sqrt(node.catchment), 30.0)};
        Box box = Box::around(reach.from, 0);
        box.include(reach.to);
        for_each_sample(cells_.samples_in(box.grown(radius)), [&](int column, int row) {
            const Vec2 centre = cells_.local(column, row);
            if (distance(centre, mix(reach.from, reach.to, nearest_share(reach.from, reach.to, centre))) < radius) {
                near_[cells_.whole().slot(column, row)].push_back(static_cast<std::uint32_t>(reaches_.size()));
            }
        });
        reaches_.push_back(reach);
    }
}

double Hills::height_at(Vec2 point) const {
    const auto sway = [&](int purpose, double size) {
        return Vec2{noise(stir(seed_, purpose), point, size), noise(stir(seed_, -purpose), point, size)} * size;
    };
    const Vec2 at = cells_.local_bounds().clamp(point - corner_ + sway(1, 310) * 0.2 + sway(2, 70) * 0.16);
    const Vec2 cell = cells_.index(at) + Vec2{0.5, 0.5};
    double lowest = std::numeric_limits<double>::infinity();
    for (const std::uint32_t index : near_[cells_.whole().slot(static_cast<int>(cell.x), static_cast<int>(cell.y))]) {
        const Reach& reach = reaches_[index];
        const double share = nearest_share(reach.from, reach.to, at);
        const Vec2 offset = at - mix(reach.from, reach.to, share);
        const double squared = dot(offset, offset);
        if (squared < square(influence)) {
            // The slope steepens without bound at the limit of its influence, so that the limit leaves no step.
            const double wall = square(squared / square(influence));
            const double rise =
                std::sqrt(squared + square(reach.half_floor)) - reach.half_floor + 6 * wall / (1 - wall);
            lowest = std::min(lowest, mix(reach.from_height, reach.to_height, share) + reach.hillside * rise);
        }
    }
    return lowest;
}

} // namespace headwater
