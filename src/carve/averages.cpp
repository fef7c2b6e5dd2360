#include "carve/averages.hpp"

#include <vector>

// Highway compiles the rest of this file once for each instruction set, and picks one when it runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "carve/averages.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headwater::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t block_side = CorridorBlock::side;
constexpr std::size_t figure_count = BlockAverages::figures.size();
using Floats = hn::CappedTag<float, block_side>;
using Float = hn::Vec<Floats>;

HWY_INLINE Float all(float value) { return hn::Set(Floats(), value); }

/// A station as a block sees it.
struct Seen {
    std::array<float, block_side> east;  ///< To each column.
    std::array<float, block_side> north; ///< To each row.
    float heading_east;
    float heading_north;
    float step;
    std::array<float, figure_count> right;
    std::array<float, figure_count> left_less_right;
};

void look_at(const Centreline& river, std::size_t station, const Section& section, const BlockPoints& points,
             Seen& seen) {
    const Vec2 at = river.line().points()[station];
    for (std::size_t k = 0; k < block_side; ++k) {
        seen.east[k] = static_cast<float>(points.x[k] - at.x);
        seen.north[k] = static_cast<float>(points.y[k * block_side] - at.y);
    }
    seen.heading_east = static_cast<float>(river.heading(station).x);
    seen.heading_north = static_cast<float>(river.heading(station).y);
    seen.step = static_cast<float>(section[0].step);
    for (std::size_t i = 0; i < figure_count; ++i) {
        const auto figure = BlockAverages::figures[i];
        seen.right[i] = static_cast<float>(section[1].*figure);
        seen.left_less_right[i] = static_cast<float>(section[0].*figure - section[1].*figure);
    }
}

/// One vector of samples, from `slot` on.
HWY_INLINE void average_from(std::size_t slot, std::span<const Seen> stations, const BlockAverages::Reach& reach,
                             BlockAverages::Means& means) {
    const Float span = hn::LoadU(Floats(), &reach.span[slot]);
    const auto asked = span > all(0);
    if (hn::AllFalse(Floats(), asked)) {
        return;
    }
    const Float offset = hn::LoadU(Floats(), &reach.offset[slot]);
    const Float base = hn::LoadU(Floats(), &reach.level[slot]);
    const Float per_square = all(1) / hn::IfThenElse(asked, span * span, all(1));
    Float total = all(0);
    Float sums[figure_count]; // NOLINT(*-avoid-c-arrays): std::array would drop a vector's alignment.
    std::ranges::fill(sums, total);
    for (const Seen& station : stations) {
        const Float east = hn::LoadU(Floats(), &station.east[slot % block_side]);
        const Float north = all(station.north[slot / block_side]);
        const Float squared = east * east + north * north;
        const Float nearness = all(1) - (squared - offset * offset) * per_square;
        const auto counts = hn::And(asked, nearness > all(0));
        if (hn::AllFalse(Floats(), counts)) {
            continue;
        }
        const Float weight = hn::IfThenElseZero(counts, nearness * nearness * nearness * all(station.step));
        const Float aside = all(station.heading_east) * north - all(station.heading_north) * east;
        const Float leftward = aside / (hn::Sqrt(squared) * all(2 * merging_share) + all(1e-9F)) + all(0.5F);
        const Float t = hn::Min(hn::Max(leftward, all(0)), all(1));
        const Float left = t * t * (all(3) - t - t);
        total = total + weight;
        sums[0] = sums[0] + weight * (all(station.right[0]) - base); // Both halves have one level.
        for (std::size_t i = 1; i < figure_count; ++i) {
            sums[i] = sums[i] + weight * (all(station.right[i]) + left * all(station.left_less_right[i]));
        }
    }
    for (std::size_t i = 0; i < figure_count; ++i) {
        hn::StoreU(sums[i] / total, Floats(), &means[i][slot]);
    }
}

void average_block(const Centreline& river, std::span<const Section> sections, std::span<const std::size_t> stations,
                   const BlockPoints& points, const BlockAverages::Reach& reach, BlockAverages::Means& means) {
    thread_local std::vector<Seen> seen;
    seen.resize(stations.size());
    for (std::size_t i = 0; i < stations.size(); ++i) {
        look_at(river, stations[i], sections[stations[i]], points, seen[i]);
    }
    for (std::size_t slot = 0; slot < points.x.size(); slot += hn::Lanes(Floats())) {
        average_from(slot, seen, reach, means);
    }
}

} // namespace
} // namespace headwater::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headwater {

HWY_EXPORT(average_block);

// NOLINTNEXTLINE(*-member-init): only the means that were asked for are read.
BlockAverages::BlockAverages(const Centreline& river, std::span<const Section> sections,
                             std::span<const std::size_t> stations, const BlockPoints& points, const Reach& reach)
    : base_(reach.level) {
    HWY_DYNAMIC_DISPATCH(average_block)(river, sections, stations, points, reach, means_);
}

} // namespace headwater
#endif
