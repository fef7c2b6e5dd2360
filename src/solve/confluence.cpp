#include "solve/confluence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "solve/bends.hpp"
#include "solve/channel.hpp"

namespace headwater {
namespace {

/// How near to another sketch a mouth is drawn when it is meant to join it.
double meant_to_join(const Sketch& sketch, double trunk_width) { return 20 + 2 * sketch.width.mouth + trunk_width; }

bool ends_on(const Sketch& sketch, const Polyline& other, double other_width) {
    return other.bounds().grown(meant_to_join(sketch, other_width)).contains(sketch.points.back()) &&
           other.nearest(sketch.points.back()).distance < meant_to_join(sketch, other_width);
}

/// The solved river that leaves no room for a bank between it and a channel here.
const Centreline* crowding(Vec2 point, double width, std::span<const Centreline> solved, double cell) {
    for (const Centreline& other : solved) {
        if (other.line().bounds().grown(clearance_between(width, other.widest(), cell)).contains(point)) {
            const auto nearest = other.line().nearest(point);
            const Station station = other.station(nearest.place);
            if (station.kind != Kind::overrun && nearest.distance < clearance_between(width, station.width, cell)) {
                return &other;
            }
        }
    }
    return nullptr;
}

/// The point of a river that a line from `point` should meet, a little downstream (1) or upstream (-1) of it.
Node meeting_point(const Centreline& other, Vec2 point, double direction, double cell) {
    const auto nearest = other.line().nearest(point);
    Place place = nearest.place;
    for (int step = 1; step * cell < 0.8 * nearest.distance; ++step) {
        const Place next = other.line().place_at(other.line().along(nearest.place) + direction * step * cell);
        if (other.station(next).kind == Kind::overrun) {
            break;
        }
        place = next;
    }
    return {other.line().point(place), Node::Hold::pinned};
}

} // namespace

std::vector<std::size_t> trunks_first(std::span<const Sketch> sketches) {
    std::vector<std::vector<std::size_t>> trunks(sketches.size());
    for (std::size_t trunk = 0; trunk < sketches.size(); ++trunk) {
        const Polyline line(sketches[trunk].points);
        for (std::size_t i = 0; i < sketches.size(); ++i) {
            if (i != trunk && ends_on(sketches[i], line, sketches[trunk].width.mouth)) {
                trunks[i].push_back(trunk);
            }
        }
    }
    std::vector<std::size_t> order;
    std::vector<bool> placed(sketches.size());
    while (order.size() < sketches.size()) {
        // Of two that end on each other, the wider is the trunk.
        const auto rank = [&](std::size_t i) {
            const bool waits = std::ranges::any_of(trunks[i], [&](std::size_t trunk) { return !placed[trunk]; });
            return std::tuple(static_cast<bool>(placed[i]), waits, -sketches[i].width.mouth);
        };
        std::size_t next = 0;
        for (std::size_t i = 1; i < sketches.size(); ++i) {
            next = rank(i) < rank(next) ? i : next;
        }
        placed[next] = true;
        order.push_back(next);
    }
    return order;
}

void lead_to_trunk(Sketch& sketch, std::span<const Centreline> solved, Vec2 origin) {
    for (const Centreline& trunk : solved) {
        std::vector<Vec2> drawn = trunk.river().sketch;
        for (Vec2& point : drawn) {
            point -= origin;
        }
        if (ends_on(sketch, Polyline(drawn), trunk.widest()) || ends_on(sketch, trunk.line(), trunk.widest())) {
            const Station nearest = trunk.station(trunk.line().nearest(sketch.points.back()).place);
            if (nearest.kind != Kind::overrun && distance(nearest.at, sketch.points.back()) > 1) {
                sketch.points.push_back(nearest.at);
                return;
            }
        }
    }
}

Junctions join_others(Line& line, Brief& brief, std::span<const Centreline> solved) {
    const Course course(line, brief);
    const auto crowded = [&](std::size_t i) {
        return crowding(course.points[i], course.widths[i], solved, brief.cell);
    };
    auto clear = runs_where(line.size(), [&](std::size_t i) { return crowded(i) == nullptr; });
    std::erase_if(clear,
                  [&](Run run) { return course.along[run.last] - course.along[run.first] < course.widths[run.first]; });
    if (clear.empty()) {
        throw InputError(brief.about("all of it lies in or against another river. Move it, or remove it"));
    }
    const Run kept = clear.front();
    if (kept.first == 0 && kept.last + 1 == line.size()) {
        return {};
    }
    std::vector<Pin> pins;
    for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
        if (course.pins[pin] >= kept.first && course.pins[pin] <= kept.last) {
            pins.push_back(brief.sketch.pins[pin]);
        }
    }
    brief.sketch.pins = pins;

    Junctions junctions;
    if (kept.last + 1 < line.size()) {
        junctions.trunk = crowded(kept.last + 1);
        line.resize(kept.last + 1);
        line.push_back(meeting_point(*junctions.trunk, line.back().at, 1, brief.cell));
    }
    line.erase(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(kept.first));
    // A source that is merely beside another river has been moved clear of it.
    if (const Centreline* parent = kept.first > 0 ? crowded(kept.first - 1) : nullptr;
        parent != nullptr && parent->beyond_edge(parent->line().nearest(course.points.front())) < 0) {
        junctions.parent = parent;
        line.insert(line.begin(), meeting_point(*parent, line.front().at, -1, brief.cell));
    }
    line = eased(line, brief);
    return junctions;
}

void pin_to_others(const Line& line, Brief& brief, Junctions junctions) {
    constexpr double least_step = 0.002;
    const Course course(line, brief);
    // Walks in from one end for as long as the two channels have no bank between them.
    const auto pin_end = [&](const Centreline& other, bool mouth) {
        const double upward = mouth ? 1 : -1;
        (mouth ? brief.widest_ends.mouth : brief.widest_ends.source) =
            other.station(other.line().nearest((mouth ? line.back() : line.front()).at).place).width;
        double last = -std::numeric_limits<double>::infinity();
        for (std::size_t count = 0; count < line.size() / 2; ++count) {
            const std::size_t i = mouth ? line.size() - 1 - count : count;
            const auto nearest = other.line().nearest(line[i].at);
            last = std::max(last + least_step, upward * other.station(nearest.place).surface);
            brief.sketch.pins.push_back({.at = line[i].at, .position = false, .level = upward * last});
            if (other.beyond_edge(nearest) > widest_variation(brief) * course.widths[i] / 2 + 1.5 * brief.cell) {
                break;
            }
        }
    };
    if (junctions.trunk != nullptr) {
        pin_end(*junctions.trunk, true);
    }
    if (junctions.parent != nullptr) {
        pin_end(*junctions.parent, false);
    }
}

} // namespace headwater
