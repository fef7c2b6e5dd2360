#include "water/still_water.hpp"

#include <limits>

#include "core/bilinear.hpp"
#include "core/extent.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "water/flood.hpp"

namespace headwater {

StillWater::StillWater(const Heightmap& ground, const Solution& solution, std::span<const Centreline> rivers,
                       bool with_sea)
    : ground_(&ground), rivers_(rivers), bodies_(tiled_extent(ground), dry) {
    const auto claim = [&](int column, int row, std::size_t body, double level) {
        if (ground.at(column, row) < level && bodies_.at(column, row) == dry) {
            bodies_(column, row) = static_cast<Body>(body);
        }
    };
    for (const Lake& lake : solution.lakes) {
        levels_.push_back(lake.level);
        for_each_sample_inside(lake.outline, lake.islands, ground.grid(), ground.window(),
                               [&](int column, int row) { claim(column, row, levels_.size(), lake.level); });
    }
    levels_.push_back(solution.sea_level.value_or(0));
    const FloodRules rules{.shallowest = 0.01,
                           .greatest_step = std::numeric_limits<double>::infinity(),
                           .limit = &Station::corridor,
                           .rivers = rivers};
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        for (const Run reach : reaches_of(rivers[i].river(), Kind::broad)) {
            const Flood flood = flood_round(rivers[i], reach, ground, rules);
            for (const FloodedSample& wet : flood.samples) {
                claim(wet.column, wet.row, levels_.size() + 1 + i, rivers[i].station(wet.nearest.place).surface);
            }
        }
    }
    if (solution.sea_level && with_sea) {
        SparseGrid<std::uint8_t> cut_off(bodies_.extent(), 0);
        for (const Ring& hollow : solution.hollows) {
            for_each_sample_inside(hollow, {}, ground.grid(), ground.window(),
                                   [&](int column, int row) { cut_off(column, row) = 1; });
        }
        const Window extent = bodies_.extent();
        constexpr int band = SparseGrid<Body>::tile_size;
        parallel_for(static_cast<std::size_t>((extent.rows + band - 1) / band), [&](std::size_t i) {
            const Window rows{extent.column, extent.row + static_cast<int>(i) * band, extent.columns, band};
            for_each_sample(rows.clipped(ground.window()), [&](int column, int row) {
                if (ground.at(column, row) < levels_.back() && cut_off.at(column, row) == 0) {
                    claim(column, row, levels_.size(), levels_.back());
                }
            });
        });
    }
    any_ = !bodies_.tiles().empty();
}

bool StillWater::may_be_near(Vec2 point, double metres) const {
    return any_ && bodies_.touches(ground_->grid().samples_in(Box::around(point, metres + ground_->grid().cell())));
}

StillWater::Body StillWater::beside(Vec2 point) const {
    if (!any_) {
        return dry;
    }
    Body body = dry;
    double nearest = -1;
    for (const auto [column, row, weight] : samples_round(ground_->grid().index(point))) {
        if (at(column, row) != dry && weight > nearest) {
            body = at(column, row);
            nearest = weight;
        }
    }
    return body;
}

StillWater::Body StillWater::over(Vec2 point) const {
    const Body body = beside(point);
    return body == dry || ground_->at_local(point) >= level(body, point) ? dry : body;
}

double StillWater::level(Body body, Vec2 point) const {
    if (const auto river = river_of(body)) {
        return rivers_[*river].station(rivers_[*river].line().nearest(point).place).surface;
    }
    return levels_[body - 1];
}

std::optional<std::size_t> StillWater::river_of(Body body) const {
    return body > levels_.size() ? std::optional(body - levels_.size() - 1) : std::nullopt;
}

} // namespace headwater
