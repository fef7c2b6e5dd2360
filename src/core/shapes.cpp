#include "core/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace headwater {
namespace {

/// The shares of the way from `a` to `b` between which it is in the box. The first is the greater if it never is.
std::pair<double, double> shares_within(Vec2 a, Vec2 b, const Box& box) {
    double enter = 0;
    double leave = 1;
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
        const double run = b.*axis - a.*axis;
        if (run != 0) {
            const double low = (box.low.*axis - a.*axis) / run;
            const double high = (box.high.*axis - a.*axis) / run;
            enter = std::max(enter, std::min(low, high));
            leave = std::min(leave, std::max(low, high));
        } else if (a.*axis < box.low.*axis || a.*axis > box.high.*axis) {
            return {1, 0};
        }
    }
    return {enter, leave};
}

} // namespace

std::vector<Window> runs_inside(const Ring& outline, std::span<const Ring> holes, const Grid& grid, Window window) {
    std::vector<std::pair<int, double>> crossings; // Of each row, by column.
    const auto row_after = [&](double row) {
        return static_cast<int>(std::clamp<double>(std::ceil(row), window.row, window.end_row()));
    };
    const auto walk = [&](const Ring& ring) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 a = grid.index(ring[i] - grid.origin());
            const Vec2 b = grid.index(ring[(i + 1) % ring.size()] - grid.origin());
            for (int row = row_after(std::min(a.y, b.y)); row < row_after(std::max(a.y, b.y)); ++row) {
                crossings.emplace_back(row, std::clamp<double>(mix(a.x, b.x, (row - a.y) / (b.y - a.y)), window.column,
                                                               window.end_column()));
            }
        }
    };
    walk(outline);
    std::ranges::for_each(holes, walk);
    std::ranges::sort(crossings);
    std::vector<Window> runs;
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
        const auto first = static_cast<int>(std::ceil(crossings[i].second));
        if (const auto end = static_cast<int>(std::ceil(crossings[i + 1].second)); end > first) {
            runs.push_back({first, crossings[i].first, end - first, 1});
        }
    }
    return runs;
}

Polyline closed_line(Ring ring, Vec2 origin) {
    ring.push_back(ring.front());
    return Polyline(shifted(std::move(ring), origin * -1));
}

Ring convex_hull(std::vector<Vec2> points) {
    std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
    Ring hull;
    for (int side = 0; side < 2; ++side) {
        const std::size_t first = hull.size();
        for (const Vec2 point : points) {
            while (hull.size() >= first + 2 && cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0) {
                hull.pop_back();
            }
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

std::vector<std::vector<Vec2>> parts_within(std::span<const Vec2> points, const Box& box) {
    std::vector<std::vector<Vec2>> parts;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const auto [enter, leave] = shares_within(points[i], points[i + 1], box);
        const Vec2 from = mix(points[i], points[i + 1], enter);
        const Vec2 to = leave < 1 ? mix(points[i], points[i + 1], leave) : points[i + 1];
        if (enter >= leave || from == to) {
            continue;
        }
        if (parts.empty() || parts.back().back() != from) {
            parts.push_back({from});
        }
        parts.back().push_back(to);
    }
    return parts;
}

std::vector<Vec2> part_between(const Polyline& line, double from, double to) {
    const Place first = line.place_at(from);
    const Place last = line.place_at(to);
    std::vector<Vec2> part{line.point(first)};
    for (std::size_t i = first.segment + 1; i <= last.segment; ++i) {
        part.push_back(line.points()[i]);
    }
    part.push_back(line.point(last));
    return part;
}

std::vector<Vec2> subdivided(std::span<const Vec2> points, double spacing) {
    std::vector<Vec2> all;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const int parts = static_cast<int>(std::ceil(distance(points[i], points[i + 1]) / spacing));
        for (int part = 0; part < parts; ++part) {
            all.push_back(mix(points[i], points[i + 1], static_cast<double>(part) / parts));
        }
    }
    all.push_back(points.back());
    return all;
}

std::vector<Vec2> shifted(std::vector<Vec2> points, Vec2 by) {
    for (Vec2& point : points) {
        point += by;
    }
    return points;
}

} // namespace headwater
