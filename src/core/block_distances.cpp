#include "core/block_distances.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

// Highway compiles the rest of this file once for each instruction set, and picks one when it runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/block_distances.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headwater::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, CorridorBlock::side>;
using Double = hn::Vec<Doubles>;

HWY_INLINE Double each(double value) { return hn::Set(Doubles(), value); }

/// Calls `visit(first slot, share of the segment, squared distance)` for each vector of a block.
template <typename Visit>
HWY_INLINE void measure_from(const Polyline& line, std::size_t segment, const BlockPoints& points, const Visit& visit) {
    const Vec2 from = line.points()[segment];
    const Vec2 step = line.points()[segment + 1] - from;
    const Double span = each(std::max(dot(step, step), std::numeric_limits<double>::min()));
    for (std::size_t k = 0; k < points.x.size(); k += hn::Lanes(Doubles())) {
        const Double x = hn::LoadU(Doubles(), &points.x[k]);
        const Double y = hn::LoadU(Doubles(), &points.y[k]);
        const Double share = ((x - each(from.x)) * each(step.x) + (y - each(from.y)) * each(step.y)) / span;
        const Double t = hn::Min(hn::IfThenElseZero(share > each(0), share), each(1));
        const Double east = each(from.x) + each(step.x) * t - x;
        const Double north = each(from.y) + each(step.y) * t - y;
        visit(k, t, east * east + north * north);
    }
}

void block_nearest(const Polyline& line, std::span<const std::size_t> segments, const BlockPoints& points,
                   BlockNearest& found) {
    found.segment.fill(0);
    found.t.fill(0);
    found.distance.fill(std::numeric_limits<double>::infinity());
    for (const std::size_t i : segments) {
        const auto number = static_cast<double>(i);
        measure_from(line, i, points, [&](std::size_t k, Double t, Double squared) HWY_ATTR {
            const auto nearer = squared < hn::LoadU(Doubles(), &found.distance[k]);
            const auto keep = [&](Double value, double& first) HWY_ATTR {
                hn::StoreU(hn::IfThenElse(nearer, value, hn::LoadU(Doubles(), &first)), Doubles(), &first);
            };
            keep(squared, found.distance[k]);
            keep(t, found.t[k]);
            keep(each(number), found.segment[k]);
        });
    }
    for (double& distance : found.distance) {
        distance = std::sqrt(distance);
    }
}

void block_rooms(const Centreline& river, std::span<const std::size_t> segments, const BlockPoints& points,
                 BlockOf<double>& rooms) {
    for (const std::size_t i : segments) {
        const double first = river.river().stations[i].corridor;
        const double widening = river.river().stations[i + 1].corridor - first;
        measure_from(river.line(), i, points, [&](std::size_t k, Double t, Double squared) HWY_ATTR {
            const Double room = each(first) + each(widening) * t - hn::Sqrt(squared);
            hn::StoreU(hn::Max(room, hn::LoadU(Doubles(), &rooms[k])), Doubles(), &rooms[k]);
        });
    }
}

} // namespace
} // namespace headwater::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headwater {

HWY_EXPORT(block_nearest);
HWY_EXPORT(block_rooms);

// NOLINTBEGIN(*-member-init): each fills its arrays.
BlockPoints::BlockPoints(const Grid& grid, Window part)
    : whole{part.column, part.row, CorridorBlock::side, CorridorBlock::side} {
    for_each_sample(whole, [&](int column, int row) {
        const Vec2 point = grid.local(column, row);
        x[slot(column, row)] = point.x;
        y[slot(column, row)] = point.y;
    });
}

BlockNearest::BlockNearest(const Polyline& line, std::span<const std::size_t> segments, const BlockPoints& points) {
    HWY_DYNAMIC_DISPATCH(block_nearest)(line, segments, points, *this);
}
// NOLINTEND(*-member-init)

BlockOf<double> rooms_in(const Centreline& river, std::span<const std::size_t> segments, const BlockPoints& points) {
    BlockOf<double> rooms{};
    HWY_DYNAMIC_DISPATCH(block_rooms)(river, segments, points, rooms);
    return rooms;
}

} // namespace headwater
#endif
