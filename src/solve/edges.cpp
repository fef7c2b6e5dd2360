#include "solve/edges.hpp"

#include <cmath>

#include "core/maths.hpp"

namespace headwater {
namespace {

/// The shares of the way from `a` to `b` between which it lies in a box.
Stretch shares_inside(Vec2 a, Vec2 b, const Box& box) {
    Stretch inside{0, 1};
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
        const double span = b.*axis - a.*axis;
        if (span != 0) {
            const double low = (box.low.*axis - a.*axis) / span;
            const double high = (box.high.*axis - a.*axis) / span;
            inside = {std::max(inside.from, std::min(low, high)), std::min(inside.to, std::max(low, high))};
        } else if (a.*axis < box.low.*axis || a.*axis > box.high.*axis) {
            return {1, 0};
        }
    }
    return inside;
}

/// The mean direction of the places on a circle that have no ground; zero if there is none.
Vec2 outward_from(Vec2 point, const Heightmap& ground, double radius) {
    constexpr int directions = 48;
    Vec2 sum;
    for (int i = 0; i < directions; ++i) {
        const double turns = (i + 0.5) / directions;
        const Vec2 direction{sine_of_turns(turns + 0.25), sine_of_turns(turns)};
        if (std::isnan(ground.at_local(point + direction * radius))) {
            sum += direction;
        }
    }
    return length(sum) < 0.5 ? Vec2{} : unit(sum);
}

std::optional<Exit> exit_along(Vec2 point, Vec2 outward, const Heightmap& ground, double within, double overrun) {
    const double step = ground.grid().cell() / 2;
    std::optional<Exit> exit;
    for (int i = 0; exit ? i * step <= distance(point, exit->beyond) : i * step <= within + step; ++i) {
        const Vec2 ahead = point + outward * (i * step);
        if (!std::isnan(ground.at_local(ahead))) {
            exit.reset();
        } else if (!exit) {
            exit = Exit{ahead, ahead + outward * overrun};
        }
    }
    return exit;
}

} // namespace

std::vector<Stretch> stretches_on_map(const Polyline& line, const Heightmap& ground) {
    const Box map = ground.grid().local_bounds();
    const double cell = ground.grid().cell();
    std::vector<Stretch> stretches;
    for (std::size_t i = 0; i + 1 < line.points().size(); ++i) {
        const Stretch inside = shares_inside(line.points()[i], line.points()[i + 1], map);
        const double metres = line.along({i, inside.to}) - line.along({i, inside.from});
        const int steps = metres > 0 ? static_cast<int>(std::ceil(metres / cell)) : -1;
        for (int step = 0; step <= steps; ++step) {
            const Place place{i, mix(inside.from, inside.to, static_cast<double>(step) / steps)};
            if (std::isnan(ground.at_local(map.clamp(line.point(place))))) {
                continue;
            }
            const double along = line.along(place);
            if (stretches.empty() || along - stretches.back().to > 1.01 * cell) {
                stretches.push_back({along, along});
            }
            stretches.back().to = along;
        }
    }
    std::erase_if(stretches, [](Stretch stretch) { return stretch.to == stretch.from; });
    return stretches;
}

std::optional<Exit> exit_from(Vec2 point, const Heightmap& ground, double within, double overrun) {
    // A wide look sees past a ragged edge, but on a small map it sees every edge at once.
    const Vec2 size = ground.grid().local_bounds().high;
    const double widest = std::min(within + overrun, std::min(size.x, size.y) / 2);
    for (int halvings = 0; std::ldexp(widest, -halvings) > ground.grid().cell(); ++halvings) {
        const Vec2 outward = outward_from(point, ground, std::ldexp(widest, -halvings));
        if (const auto exit = outward == Vec2{} ? std::nullopt : exit_along(point, outward, ground, within, overrun)) {
            return exit;
        }
    }
    return std::nullopt;
}

} // namespace headwater
