#include "solve/course.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/maths.hpp"
#include "core/series.hpp"

namespace headwater {
namespace {

constexpr double broad_widening = 2.5;

/// Mean depth follows width as in natural rivers (docs/solving.md), and the deepest point is half as deep again.
double natural_depth(double width) { return 1.5 * power(width / 18.8, 1 / 1.41); }

/// From W = 7.2 Q^0.5 and V = 0.51 Q^0.11.
double natural_speed(double width) { return 0.51 * power(width / 7.2, 0.22); }

} // namespace

Course::Course(const Line& line, const Brief& brief) : points(points_of(line)), along(distances_along(points)) {
    const Sketch& sketch = brief.sketch;
    const Polyline polyline(points);
    const auto node_at = [&](Vec2 point) {
        const Place place = polyline.nearest(point).place;
        return place.segment + (place.t > 0.5 ? 1 : 0);
    };
    std::map<double, double> knots{{0, sketch.width.source}, {along.back(), sketch.width.mouth}};
    for (const Pin& pin : sketch.pins) {
        pins.push_back(node_at(pin.at));
        if (pin.width) {
            knots[along[pins.back()]] = *pin.width;
        }
    }
    std::vector<double> knot_along;
    std::vector<double> knot_widths;
    for (const auto& [metres, width] : knots) {
        knot_along.push_back(metres);
        knot_widths.push_back(width);
    }
    for (const double metres : along) {
        const double share = metres / along.back();
        const auto depth_for = [&](double width) {
            return sketch.depth ? mix(sketch.depth->source, sketch.depth->mouth, share) : natural_depth(width);
        };
        // A pinned width squeezes the same flow, so the flow follows the unpinned one.
        const double unpinned = std::max(brief.floor_width(), mix(sketch.width.source, sketch.width.mouth, share));
        widths.push_back(std::max(brief.floor_width(), interpolate(knot_widths, knot_along, metres)));
        depths.push_back(depth_for(unpinned));
        flows.push_back(natural_speed(unpinned) * wet_area(unpinned, depths.back()));
    }
    for (const Broad& broad : sketch.broads) {
        const auto [first, last] = std::minmax({node_at(broad.from), node_at(broad.to)});
        broads.push_back({first, last});
        for (std::size_t i = first; i <= last; ++i) {
            const double full = std::max(brief.floor_width(), broad.width.value_or(broad_widening * widths[i]));
            const double flare = std::min(2 * full, (along[last] - along[first]) / 2) + brief.cell;
            const double inside = std::min(along[i] - along[first], along[last] - along[i]) + brief.cell;
            widths[i] = mix(widths[i], full, smoothstep(0, flare, inside));
        }
    }
}

bool Course::in_broad(std::size_t i) const {
    return std::ranges::any_of(broads, [i](Run run) { return i >= run.first && i <= run.last; });
}

Line resampled_by_width(const Line& line, const Brief& brief, double widths) {
    std::vector<double> spacing = scaled(Course(line, brief).widths, widths);
    for (double& metres : spacing) {
        metres = std::max(metres, brief.cell);
    }
    return resampled(line, spacing);
}

} // namespace headwater
