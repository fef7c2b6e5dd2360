#include "solve/confluence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "solve/bends.hpp"
#include "solve/course.hpp"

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

const Centreline* join_trunk(Line& line, Brief& brief, std::span<const Centreline> solved) {
    const Course course(line, brief);
    const auto crowded = [&](std::size_t i) {
        return crowding(course.points[i], course.widths[i], solved, brief.cell);
    };
    const auto clear = runs_where(line.size(), [&](std::size_t i) { return crowded(i) == nullptr; });
    if (clear.empty()) {
        throw InputError(brief.about(
            fmt::format("all of it lies in or against river '{}'. Move it, or remove it", crowded(0)->river().name)));
    }
    const std::size_t last = clear.front().last;
    if (last + 1 == line.size()) {
        return nullptr;
    }
    const Centreline* trunk = crowded(last + 1);
    const auto nearest = trunk->line().nearest(course.points[last]);
    double along = trunk->line().along(nearest.place);
    for (const double end = along + nearest.distance; along < end; along += brief.cell) {
        if (trunk->station(trunk->line().place_at(along + brief.cell)).kind == Kind::overrun) {
            break;
        }
    }
    line.resize(last + 1);
    line.push_back({trunk->line().point(trunk->line().place_at(along)), Node::Hold::pinned});

    std::vector<Pin> pins;
    for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
        if (course.pins[pin] <= last) {
            pins.push_back(brief.sketch.pins[pin]);
        }
    }
    brief.sketch.pins = pins;
    brief.leaves = false;
    line = eased(line, brief);
    return trunk;
}

void pin_to_trunks(const Line& line, Brief& brief, std::span<const Centreline> solved, const Centreline* trunk) {
    constexpr double least_step = 0.002;
    double below = -std::numeric_limits<double>::infinity();
    for (auto node = line.rbegin(); trunk != nullptr && node != line.rend(); ++node) {
        const auto nearest = trunk->line().nearest(node->at);
        below = std::max(below + least_step, trunk->station(nearest.place).surface);
        brief.sketch.pins.push_back({.at = node->at, .position = false, .level = below});
        if (trunk->beyond_edge(nearest) > 0) {
            break;
        }
    }
    for (const Centreline& other : solved) {
        const auto nearest = other.line().nearest(line.front().at);
        if (other.beyond_edge(nearest) < bank_reach(brief.cell) && other.station(nearest.place).kind != Kind::overrun) {
            brief.sketch.pins.push_back(
                {.at = line.front().at, .position = false, .level = other.station(nearest.place).surface});
        }
    }
}

} // namespace headwater
