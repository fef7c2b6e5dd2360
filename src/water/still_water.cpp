#include "water/still_water.hpp"

#include <limits>

#include "core/bilinear.hpp"
#include "water/flood.hpp"
#include "water/lake_shape.hpp"
#include "water/sea.hpp"

namespace headwater {

StillWater::StillWater(const Heightmap& ground, const Solution& solution, std::span<const Centreline> rivers,
                       bool with_sea)
    : ground_(&ground), rivers_(rivers), bodies_(ground.grid().whole(), dry) {
    const auto claim = [&](int column, int row, std::size_t body, double level) {
        if (ground.at(column, row) < level && bodies_.at(column, row) == dry) {
            bodies_(column, row) = static_cast<Body>(body);
            any_ = true;
        }
    };
    for (const Lake& lake : solution.lakes) {
        levels_.push_back(lake.level);
        for_each_lake_sample(lake, ground.grid(),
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
        for_each_sea_sample(ground, levels_.back(),
                            [&](int column, int row) { claim(column, row, levels_.size(), levels_.back()); });
    }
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
