#include <algorithm>
#include <cmath>

#include "core/bilinear.hpp"
#include "flood/rising.hpp"
#include "headwater/flood_query.hpp"

namespace headwater {
namespace {

/// As `flood_by_rise` gives it.
double depth_at_sample(const FirstFlood& first, int column, int row, float ground, float rise) {
    const double risen = first.rise.at(column, row) <= rise ? depth_under(first, column, row, ground, rise) : 0;
    return std::fmax(risen, first.standing.at(column, row) - ground);
}

/// The level of the wet samples round a local point is carried on to the dry ones, so the shore is where it meets the
/// ground. At a dry sample that lies lower, as behind a diagonal wall, the water thins to nothing.
double depth_between_samples(const FirstFlood& first, const Heightmap& ground, Vec2 local, float rise) {
    const auto samples = samples_round(ground.grid().index(local));
    std::array<double, 4> depths{};
    double wet = 0;
    double level = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto [column, row, weight] = samples[i];
        depths[i] = depth_at_sample(first, column, row, ground.at(column, row), rise);
        if (depths[i] > 0) {
            wet += weight;
            level += weight * (ground.at(column, row) + depths[i]);
        }
    }
    double depth = 0;
    for (std::size_t i = 0; wet > 0 && i < samples.size(); ++i) {
        const auto [column, row, weight] = samples[i];
        depth += weight * (depths[i] > 0 ? depths[i] : std::min(0.0, level / wet - ground.at(column, row)));
    }
    return depth;
}

} // namespace

FloodQuery::FloodQuery(const World& world, double greatest_rise, const Context& context)
    : ground_(&world.ground),
      first_(greatest_rise == 0 ? nullptr
                                : std::make_shared<const FirstFlood>(first_flood(world, greatest_rise, context))),
      unrisen_(world) {}

Reading FloodQuery::at(Vec2 point, double rise) const {
    require_mapped(rise, greatest_rise());
    Reading reading = unrisen_.at(point);
    if (rise == 0 || std::isnan(reading.height)) {
        return reading;
    }
    // A stream may be narrower than a cell, and so have water where the samples have none.
    const Vec2 local = point - ground_->grid().origin();
    if (const double depth = depth_between_samples(*first_, *ground_, local, static_cast<float>(rise));
        depth > reading.depth) {
        reading.depth = depth;
        reading.level = reading.height + depth;
    }
    return reading;
}

} // namespace headwater
