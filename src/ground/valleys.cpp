#include "ground/valleys.hpp"

#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {
namespace {

constexpr double valley_reach = 640;
constexpr double bucket_size = 160;
/// Sketches scribbled over one another add nothing past this, and would only cost time.
constexpr std::size_t most_points_a_bucket = 2000;
/// The floor is rounded over this many metres to each side of the sketch.
constexpr double rounding = 2 * valley_point_spacing;
constexpr double plain_cross_slope = 0.003;
constexpr double narrows_cross_slope = 0.09;
constexpr double sill_length = 450; ///< To each side of the river.

int bucket_of(double coordinate) { return static_cast<int>(std::floor(coordinate / bucket_size)); }

Window buckets_round(Vec2 point) {
    return Window{bucket_of(point.x), bucket_of(point.y), 1, 1}.grown(static_cast<int>(valley_reach / bucket_size));
}

} // namespace

Valleys::Valleys(const std::vector<ValleyCourse>& courses, std::uint64_t seed, double relief)
    : seed_(seed), ruggedness_(ruggedness_of(relief)) {
    for (const ValleyCourse& course : courses) {
        for (const ValleyPoint& point : course.points) {
            for_each_sample(buckets_round(point.at), [&](int i, int j) {
                if (auto& points = buckets_[{i, j}].points; points.size() < most_points_a_bucket) {
                    points.push_back(point);
                }
            });
        }
        for (const Sill& sill : course.sills) {
            for_each_sample(buckets_round(sill.at), [&](int i, int j) { buckets_[{i, j}].sills.push_back(sill); });
        }
    }
}

const Valleys::Bucket& Valleys::bucket_at(Vec2 point) const {
    static const Bucket nothing;
    const auto found = buckets_.find({bucket_of(point.x), bucket_of(point.y)});
    return found != buckets_.end() ? found->second : nothing;
}

std::optional<Valleys::Floor> Valleys::floor_at(Vec2 point) const {
    double total = 0;
    double level = 0;
    double half_width = 0;
    double openness = 0;
    for (const ValleyPoint& near : bucket_at(point).points) {
        const double squared = dot(point - near.at, point - near.at);
        if (squared < square(valley_reach)) {
            const double closeness = 1 / (squared + square(rounding));
            const double weight = near.length * closeness * square(closeness * (1 - squared / square(valley_reach)));
            total += weight;
            level += weight * near.level;
            half_width += weight * near.half_width;
            openness += weight * near.openness;
        }
    }
    if (total <= 0) {
        return std::nullopt;
    }
    // At a distance d from a straight line, the weights sum to 3π/8 × (d² + rounding²)^-2.5. Solving that for the
    // root gives a distance that is smooth everywhere.
    const double away = power(total * 8 / (3 * std::numbers::pi), -0.2);
    const double bays = 1 + 0.45 * noise(stir(seed_, 1), point, 240) + 0.2 * noise(stir(seed_, 2), point, 80);
    const double edge = length(Vec2{half_width / total * bays, rounding});
    const double cross_slope = mix(narrows_cross_slope, plain_cross_slope, smoothstep(0, 0.8, openness / total));
    const double swell = 0.5 * (1 + noise(stir(seed_, 4), point, 55)) * smoothstep(2 * rounding, 5 * rounding, away);
    return Floor{level / total + ruggedness_ * (cross_slope * (std::min(away, valley_reach) - rounding) + swell),
                 away - edge};
}

double Valleys::sills_at(Vec2 point) const {
    double height = 0;
    for (const Sill& sill : bucket_at(point).sills) {
        const Vec2 offset = point - sill.at;
        const double along = dot(offset, sill.downstream) + 0.2 * sill.thickness * noise(stir(seed_, 3), point, 130);
        height += sill.height * smoothstep(sill.thickness / 2, 0, std::abs(along)) *
                  smoothstep(sill_length, sill_length / 2, std::abs(cross(offset, sill.downstream)));
    }
    return height;
}

} // namespace headwater
