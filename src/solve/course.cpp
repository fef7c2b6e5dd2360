#include "solve/course.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/series.hpp"
#include "solve/progress.hpp"

namespace headwater {
namespace {

constexpr double broad_widening = 2.5;
/// In widths: how gradually a river grows at a confluence, and how far up from the sea it widens.
constexpr double growth_length = 3;
constexpr double flare_length = 10;
/// In metres. On land this high over the sea, a river does not widen towards it.
constexpr double flare_height = 10;
/// Metres of width gained in each metre. Under a cliff, the land would let it widen all at once.
constexpr double fastest_flare = 0.8;
/// In widths: how far a pinned width is felt.
constexpr double pin_reach = 8;

/// From W = 7.2 Q^0.5 and V = 0.51 Q^0.11.
double natural_speed(double width) { return 0.51 * power(width / 7.2, 0.22); }

std::size_t node_at(const Polyline& line, Vec2 point) {
    const Place place = line.nearest(point).place;
    return place.segment + (place.t > 0.5 ? 1 : 0);
}

/// Sets the flows that the plan gives each node: those of the nearest place on it, but never of one upstream of the
/// last.
void follow_plan(Course& course, const FlowPlan& plan) {
    const std::vector<Vec2>& path = plan.path.points();
    const std::vector<double>& planned = plan.path.along();
    Place last = plan.path.nearest(course.points.front()).place;
    for (std::size_t i = 0; i < course.size(); ++i) {
        const Vec2 point = course.points[i];
        // Where the line cuts off a loop of the plan, it falls behind, and so looks ever farther ahead.
        const double horizon = plan.path.along(last) + 3 * distance(point, plan.path.point(last));
        double least = std::numeric_limits<double>::infinity();
        Place best = last;
        for (std::size_t k = last.segment; k + 1 < path.size() && planned[k] <= horizon; ++k) {
            const double earliest = k == last.segment ? last.t : 0;
            const Place place{k, std::max(earliest, nearest_share(path[k], path[k + 1], point))};
            if (const Vec2 gap = plan.path.point(place) - point; dot(gap, gap) <= least) {
                least = dot(gap, gap);
                best = place;
            }
        }
        last = best;
        course.flows[i] = mix(plan.own[best.segment], plan.own[best.segment + 1], best.t);
        course.total_flows[i] = mix(plan.total[best.segment], plan.total[best.segment + 1], best.t);
    }
}

/// The widths before pins and broads.
std::vector<double> plain_widths(const Course& course, const Brief& brief, std::span<const double> progress) {
    const Sketch& sketch = brief.sketch;
    const std::size_t split = brief.split ? node_at(Polyline(course.points), brief.split->at) : course.size();
    std::vector<double> widths;
    widths.reserve(course.size());
    for (std::size_t i = 0; i < course.size(); ++i) {
        double width = sketch.width_from_flow && brief.flow ? width_for(course.total_flows[i])
                                                            : mix(sketch.width.source, sketch.width.mouth, progress[i]);
        // A stated width gives way below a tributary that dwarfs it, instead of throttling that river.
        const double needed = brief.flow ? width_for(course.total_flows[i]) : 0;
        width = mix(width, needed, smoothstep(2, 3, needed / std::max(width, brief.floor_width())));
        width *= i > split && brief.split ? std::sqrt(1 - brief.split->share) : 1;
        widths.push_back(std::max(brief.floor_width(), width));
    }
    const bool varies = std::ranges::adjacent_find(widths, std::not_equal_to{}) != widths.end();
    return brief.flow && varies ? smoothed(widths, course.along, scaled(widths, growth_length)) : widths;
}

/// A pin scales the width to its own. That fades over a few widths, or changes evenly to a pin that is near.
void honour_width_pins(Course& course, const Brief& brief) {
    std::map<double, std::pair<double, double>> pins; // By place: the factor, and how far it reaches.
    for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
        if (const auto width = brief.sketch.pins[pin].width) {
            const double own = course.widths[course.pins[pin]];
            pins[course.along[course.pins[pin]]] = {*width / own, pin_reach * std::max(*width, own)};
        }
    }
    for (std::size_t i = 0; i < course.size() && !pins.empty(); ++i) {
        const auto after = pins.lower_bound(course.along[i]);
        const auto before = after == pins.begin() ? pins.end() : std::prev(after);
        const auto faded = [&](auto pin) {
            return pin == pins.end() ? 1
                                     : mix(pin->second.first, 1,
                                           smoothstep(0, pin->second.second, std::abs(pin->first - course.along[i])));
        };
        const bool linked = before != pins.end() && after != pins.end() &&
                            after->first - before->first < before->second.second + after->second.second;
        const double factor = linked ? mix(before->second.first, after->second.first,
                                           smoothstep(before->first, after->first, course.along[i]))
                                     : faded(before) * faded(after);
        course.widths[i] = std::max(brief.floor_width(), course.widths[i] * factor);
    }
}

void widen_broad(Course& course, Run run, const Broad& broad, const Brief& brief) {
    const auto& along = course.along;
    for (std::size_t i = run.first; i <= run.last; ++i) {
        const double full = std::max(brief.floor_width(), broad.width.value_or(broad_widening * course.widths[i]));
        const double flare = std::min(2 * full, (along[run.last] - along[run.first]) / 2) + brief.cell;
        const double inside = std::min(along[i] - along[run.first], along[run.last] - along[i]) + brief.cell;
        course.widths[i] = mix(course.widths[i], full, smoothstep(0, flare, inside));
    }
}

/// Towards the sea, where the land is low.
void flare(Course& course, const Brief& brief) {
    const std::vector<double>& along = course.along;
    const double length = std::min(flare_length * course.flow_widths.back(), along.back());
    double gained = 0;
    for (std::size_t i = 0; i < course.size(); ++i) {
        const double seaward = std::max(0.0, 1 - (along.back() - along[i]) / length);
        const double over_sea =
            brief.land->ground().at_local(course.points[i]) - brief.land->settings.sea_level.value_or(0);
        const double low = smoothstep(flare_height, flare_height / 2, std::fmax(over_sea, 0));
        const double wanted = course.widths[i] * (brief.land->settings.mouth_flare - 1) * square(seaward) * low;
        gained = i > 0 ? std::min(wanted, gained + fastest_flare * (along[i] - along[i - 1])) : wanted;
        course.widths[i] += gained;
    }
}

/// Also the flow that a stated width implies.
void add_depths(Course& course, const Brief& brief, std::span<const double> progress) {
    const Sketch& sketch = brief.sketch;
    course.depths.resize(course.size());
    std::vector<double> implied(course.size());
    parallel_for(course.size(), [&](std::size_t i) {
        const double depth = sketch.depth ? mix(sketch.depth->source, sketch.depth->mouth, progress[i])
                                          : natural_depth(course.flow_widths[i]);
        course.depths[i] = depth;
        if (!sketch.width_from_flow && !sketch.discharge) {
            const double stated =
                std::max(brief.floor_width(), mix(sketch.width.source, sketch.width.mouth, progress[i]));
            implied[i] = natural_speed(stated) * wet_area(stated, sketch.depth ? depth : natural_depth(stated));
        }
    });
    for (std::size_t i = 0; i < course.size(); ++i) {
        // A river that is drawn narrowing loses no water; it speeds up.
        implied[i] = std::max(implied[i], implied[i > 0 ? i - 1 : 0]);
        course.flows[i] += implied[i];
    }
}

} // namespace

double natural_depth(double width) { return 1.5 * power(width / 18.8, 1 / 1.41); }

Course::Course(const Line& line, const Brief& brief, Sizes sizes)
    : points(points_of(line)), along(distances_along(points)), flows(line.size(), brief.sketch.discharge.value_or(0)),
      total_flows(flows) {
    const Sketch& sketch = brief.sketch;
    if (brief.flow) {
        follow_plan(*this, *brief.flow);
    }
    const bool tapers = !sketch.width_from_flow || !brief.flow || sketch.depth;
    const std::vector<double> progress = tapers ? progress_along(points) : std::vector<double>(size());
    widths = flow_widths = plain_widths(*this, brief, progress);
    if (sizes == Sizes::all) {
        add_depths(*this, brief, progress);
    }
    if (brief.flares) {
        flare(*this, brief);
    }
    if (sketch.pins.empty() && sketch.broads.empty()) {
        return;
    }
    const Polyline polyline(points);
    for (const Pin& pin : sketch.pins) {
        pins.push_back(node_at(polyline, pin.at));
    }
    honour_width_pins(*this, brief);
    for (const Broad& broad : sketch.broads) {
        const auto [first, last] = std::minmax({node_at(polyline, broad.from), node_at(polyline, broad.to)});
        if (first < last) {
            broads.push_back({first, last});
            widen_broad(*this, broads.back(), broad, brief);
        }
    }
}

bool Course::in_broad(std::size_t i) const {
    return std::ranges::any_of(broads, [i](Run run) { return i >= run.first && i <= run.last; });
}

Line resampled_by_width(const Line& line, const Brief& brief, double widths) {
    return resampled_by_width(line, Course(line, brief, Course::Sizes::widths).widths, brief, widths);
}

Line resampled_by_width(const Line& line, std::span<const double> at_nodes, const Brief& brief, double widths) {
    std::vector<double> spacing = scaled(at_nodes, widths);
    for (double& metres : spacing) {
        metres = std::max(metres, brief.cell);
    }
    return resampled(line, spacing);
}

} // namespace headwater
