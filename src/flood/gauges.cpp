#include "flood/gauges.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "core/maths.hpp"

namespace headwater {
namespace {

// The metres in plan that a metre of height counts for. Water that stands over the ground would have run off it, so
// the land under a fall heeds the pool, however near the lip is.
constexpr double water_above_counts = 16;
constexpr double water_below_counts = 3;
/// A gauge has no say from this many times the distance to the nearest.
constexpr double farthest_say = 3;
/// A cluster is taken whole if its size is under this share of its distance.
constexpr double small_cluster = 0.5;

double vertical_gap(double low, double high, double ground) {
    if (low > ground) {
        return water_above_counts * (low - ground);
    }
    return high < ground ? water_below_counts * (ground - high) : 0;
}

using ClusterStack = std::array<std::size_t, std::numeric_limits<std::size_t>::digits>;

} // namespace

Gauges::Gauges(std::vector<Gauge> gauges, double cell) : cell_(cell) {
    clusters_.reserve(2 * gauges.size());
    add_cluster(gauges);
}

void Gauges::add_cluster(std::span<Gauge> gauges) {
    const std::size_t index = clusters_.size();
    const Gauge first = gauges.front();
    clusters_.push_back({first, static_cast<double>(gauges.size()), {}, first.level, first.level});
    Cluster& cluster = clusters_.back(); // There is room for all, so it does not move.
    for (const Gauge& gauge : gauges) {
        cluster.box.include(gauge.at);
        cluster.low = std::min(cluster.low, gauge.level);
        cluster.high = std::max(cluster.high, gauge.level);
    }
    if (gauges.size() == 1) {
        return;
    }
    const Vec2 size = cluster.box.high - cluster.box.low;
    const auto order = [wide = size.x > size.y](const Gauge& gauge) {
        return wide ? std::pair(gauge.at.x, gauge.at.y) : std::pair(gauge.at.y, gauge.at.x);
    };
    const std::size_t half = gauges.size() / 2;
    std::ranges::nth_element(gauges, gauges.begin() + static_cast<std::ptrdiff_t>(half), {}, order);
    add_cluster(gauges.first(half));
    cluster.second = clusters_.size();
    add_cluster(gauges.subspan(half));

    const Gauge& a = clusters_[index + 1].mean;
    const Gauge& b = clusters_[cluster.second].mean;
    const double t = clusters_[cluster.second].count / cluster.count;
    cluster.mean = {mix(a.at, b.at, t),         mix(a.level, b.level, t),
                    mix(a.share, b.share, t),   mix(a.gradient, b.gradient, t),
                    mix(a.lowest, b.lowest, t), mix(a.highest, b.highest, t)};
}

double Gauges::squared_gap(const Cluster& cluster, Vec3 point) {
    const Vec2 gap = cluster.box.clamp(point.plan()) - point.plan();
    return dot(gap, gap) + square(vertical_gap(cluster.low, cluster.high, point.z));
}

double Gauges::squared_nearest(Vec3 point) const {
    double least = std::numeric_limits<double>::infinity();
    ClusterStack pending{};
    for (std::size_t count = 1; count > 0;) {
        const std::size_t index = pending[--count];
        const Cluster& cluster = clusters_[index];
        const double gap = squared_gap(cluster, point);
        if (gap >= least) {
            continue;
        }
        if (cluster.second == 0) {
            least = gap;
            continue;
        }
        const bool in_order = squared_gap(clusters_[index + 1], point) <= squared_gap(clusters_[cluster.second], point);
        pending[count++] = in_order ? cluster.second : index + 1;
        pending[count++] = in_order ? index + 1 : cluster.second;
    }
    return least;
}

Gauges::Reading Gauges::read(Vec3 point) const {
    const double nearest = squared_nearest(point);
    const double softening = square(cell_ / 2);
    const double reach = square(farthest_say) * (nearest + softening);
    Reading sum;
    double weights = 0;
    ClusterStack pending{};
    for (std::size_t count = 1; count > 0;) {
        const std::size_t index = pending[--count];
        const Cluster& cluster = clusters_[index];
        const double gap = squared_gap(cluster, point);
        if (gap >= reach) {
            continue;
        }
        const Vec2 size = cluster.box.high - cluster.box.low;
        const double height =
            (cluster.high - cluster.low) * (cluster.high > point.z ? water_above_counts : water_below_counts);
        if (cluster.second != 0 && dot(size, size) + square(height) >= square(small_cluster) * gap) {
            pending[count++] = cluster.second;
            pending[count++] = index + 1;
            continue;
        }
        const Gauge& gauge = cluster.mean;
        const Vec2 offset = point.plan() - gauge.at;
        const double squared = dot(offset, offset) + square(vertical_gap(gauge.level, gauge.level, point.z));
        const double weight = cluster.count * square(std::max(0.0, 1 - squared / reach)) / (squared + softening);
        // With the gradient, every gauge on an even river gives the same level, even near the river's ends.
        sum.level +=
            weight * std::min(std::max(gauge.level + dot(gauge.gradient, offset), gauge.lowest), gauge.highest);
        sum.share += weight * gauge.share;
        weights += weight;
    }
    return {sum.level / weights, sum.share / weights, std::sqrt(nearest)};
}

} // namespace headwater
