#include <limits>

#include "verify/diff/parts.hpp"
#include "water/lake_shape.hpp"

namespace headwater::diff {
namespace {

std::vector<LakeDiff::State> states_of(const std::vector<Lake>& lakes) {
    std::vector<LakeDiff::State> states(lakes.size());
    std::ranges::transform(lakes, states.begin(), [](const Lake& lake) {
        LakeDiff::State state{lake.name, lake.level, std::abs(signed_area(lake.outline)), {}, lake.outlet};
        for (const Ring& island : lake.islands) {
            state.area -= std::abs(signed_area(island));
        }
        for (const Vec2 point : lake.outline) {
            state.bounds.include(point);
        }
        return state;
    });
    return states;
}

/// The share of the larger box that the other covers.
double overlap_of(const Box& a, const Box& b) {
    const auto area = [](const Box& box) { return (box.high.x - box.low.x) * (box.high.y - box.low.y); };
    return area({a.clamp(b.low), a.clamp(b.high)}) / std::max(area(a), area(b));
}

/// The farthest that the shore of one lake, islands included, lies from that of another.
double farthest_from(const Lake& lake, const Lake& other, double spacing) {
    std::vector<Polyline> rings;
    const auto add = [&](Ring ring) {
        ring.push_back(ring.front());
        rings.emplace_back(std::move(ring));
    };
    add(other.outline);
    std::ranges::for_each(other.islands, add);
    double farthest = 0;
    for (const Vec2 point : shore_of(lake, {}, spacing)) {
        double least = std::numeric_limits<double>::infinity();
        for (const Polyline& ring : rings) {
            if (least > farthest && distance(ring.bounds().clamp(point), point) < least) {
                least = std::min(least, ring.nearest(point).distance);
            }
        }
        farthest = std::max(farthest, least);
    }
    return farthest;
}

/// Fills in how a lake changed, and tells whether it did.
bool measure_change(LakeDiff& diff, const Lake& a, const Lake& b, double tolerance, double cell) {
    diff.level = beyond(b.level - a.level, tolerance);
    if (a.outline != b.outline || a.islands != b.islands) {
        diff.shore_moved = beyond(std::max(farthest_from(a, b, cell), farthest_from(b, a, cell)), tolerance);
    }
    return diff.level != 0 || diff.shore_moved > 0 || a.name != b.name || a.outlet != b.outlet;
}

} // namespace

std::vector<LakeDiff> compare_lakes(const Solution& before, const Solution& after, double tolerance, double cell) {
    const auto old_states = states_of(before.lakes);
    const auto states = states_of(after.lakes);
    const auto overlap = [&](std::size_t i, std::size_t j) {
        return overlap_of(old_states[i].bounds, states[j].bounds);
    };
    std::vector<LakeDiff> diffs;
    for (const Pair pair : pair_up(before.lakes, after.lakes, overlap)) {
        LakeDiff diff{.change = pair.change(),
                      .before = pair.before ? std::optional(old_states[*pair.before]) : std::nullopt,
                      .after = pair.after ? std::optional(states[*pair.after]) : std::nullopt};
        if (!pair.before || !pair.after ||
            measure_change(diff, before.lakes[*pair.before], after.lakes[*pair.after], tolerance, cell)) {
            diffs.push_back(std::move(diff));
        }
    }
    return diffs;
}

} // namespace headwater::diff
