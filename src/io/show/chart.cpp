#include "io/show/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/centreline.hpp"
#include "io/show/frame.hpp"
#include "io/show/markup.hpp"
#include "io/show/svg.hpp"

namespace headwater::show {
namespace {

struct Tick {
    double value = 0;
    std::string text;
};

/// At round values, cutting the axis into `fewest` parts or more.
std::vector<Tick> ticks_of(const Axis& axis, double fewest) {
    const double step = round_step((axis.high - axis.low) / fewest);
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 0.01)));
    const double first = std::ceil(axis.low / step);
    std::vector<Tick> ticks;
    for (int i = 0; i <= 3 * fewest && (first + i) * step <= axis.high; ++i) {
        ticks.push_back({(first + i) * step, number((first + i) * step, decimals)});
    }
    return ticks;
}

} // namespace

Axis axis_for(std::string title, std::initializer_list<Series> all) {
    Box range;
    for (const Series& series : all) {
        for (const double value : series) {
            if (std::isfinite(value)) {
                range.include({0, value});
            }
        }
    }
    if (range.low.y > range.high.y) {
        return {.title = std::move(title)};
    }
    const double room = std::max(0.08 * (range.high.y - range.low.y), 0.05);
    return {.title = std::move(title), .low = range.low.y == 0 ? 0 : range.low.y - room, .high = range.high.y + room};
}

Chart::Chart(Vec2 size, Series positions, std::string x_title, Axis y)
    : size_(size), plot_{{54, 24}, size - Vec2{22, 36}}, positions_(std::move(positions)),
      x_{std::move(x_title), positions_.front(), std::max(positions_.back(), positions_.front() + 0.01)},
      y_(std::move(y)) {}

Vec2 Chart::place(Vec2 value) const {
    return {mix(plot_.low.x, plot_.high.x, (value.x - x_.low) / (x_.high - x_.low)),
            mix(plot_.high.y, plot_.low.y, (value.y - y_.low) / (y_.high - y_.low))};
}

/// Of the values that share a column of the chart, only the lowest and the highest can be seen.
std::vector<Vec2> Chart::points(const Series& values, std::size_t first, std::size_t last) const {
    constexpr double column = 2;
    const auto point = [&](std::size_t i) { return place({positions_[i], values[i]}); };
    std::vector<Vec2> kept{point(first)};
    for (std::size_t i = first + 1; i < last;) {
        std::size_t lowest = i;
        std::size_t highest = i;
        for (const double end = point(i++).x + column; i < last && point(i).x < end; ++i) {
            lowest = values[i] < values[lowest] ? i : lowest;
            highest = values[i] > values[highest] ? i : highest;
        }
        kept.push_back(point(std::min(lowest, highest)));
        if (lowest != highest) {
            kept.push_back(point(std::max(lowest, highest)));
        }
    }
    kept.push_back(point(last));
    return kept;
}

void Chart::line(std::string_view style, const Series& values) {
    std::string data;
    for (const Run run : runs_where(values.size(), [&](std::size_t i) { return !std::isnan(values[i]); })) {
        data += trace(points(values, run.first, run.last));
    }
    content_ += path(style, data);
}

void Chart::area(std::string_view style, const Series& top, const Series& bottom) {
    Series upper(top.size());
    std::ranges::transform(top, bottom, upper.begin(), [](double a, double b) { return std::max(a, b); });
    std::string data;
    for (const Run run : runs_where(top.size(), [&](std::size_t i) { return !std::isnan(top[i] - bottom[i]); })) {
        std::vector<Vec2> outline = points(upper, run.first, run.last);
        const std::vector<Vec2> back = points(bottom, run.first, run.last);
        outline.insert(outline.end(), back.rbegin(), back.rend());
        data += trace(outline);
    }
    content_ += path(style, data);
}

void Chart::area(std::string_view style, const Series& top, double bottom) {
    area(style, top, Series(top.size(), bottom));
}

void Chart::band(std::string_view style, const std::vector<bool>& where) {
    std::vector<bool> columns(static_cast<std::size_t>(size_.x));
    for (const Run run : runs_where(where.size(), [&](std::size_t i) { return where[i]; })) {
        const auto half_way = [&](std::size_t a, std::size_t b) {
            return static_cast<std::ptrdiff_t>(place({(positions_[a] + positions_[b]) / 2, 0}).x);
        };
        std::fill(columns.begin() + half_way(run.first, std::max<std::size_t>(run.first, 1) - 1),
                  columns.begin() + half_way(run.last, std::min(run.last + 1, where.size() - 1)) + 1, true);
    }
    std::string data;
    for (const Run run : runs_where(columns.size(), [&](std::size_t i) { return columns[i]; })) {
        data += fmt::format("M{} 0V{}H{}V0", run.first, size_.y, run.last + 1);
    }
    content_ += path(style, data);
}

std::string Chart::axes() const {
    const Vec2 span = plot_.high - plot_.low;
    std::string rules;
    std::string labels = label("title", {0, 12}, y_.title);
    for (const Tick& tick : ticks_of(y_, std::max(2.0, span.y / 60))) {
        const double y = place({0, tick.value}).y;
        rules += trace(std::array{Vec2{plot_.low.x - 3, y}, Vec2{plot_.high.x, y}});
        labels += label("end", {plot_.low.x - 6, y + 4}, tick.text);
    }
    for (const Tick& tick : ticks_of(x_, std::max(3.0, span.x / 140))) {
        const double x = place({tick.value, 0}).x;
        rules += trace(std::array{Vec2{x, plot_.low.y}, Vec2{x, plot_.high.y + 3}});
        labels += label("middle", {x, plot_.high.y + 12}, tick.text);
    }
    return path("rule", rules) + labels + label("middle", {plot_.low.x + span.x / 2, size_.y - 7}, x_.title);
}

std::string Chart::markup() const {
    const Vec2 span = plot_.high - plot_.low;
    // An inner picture clips what it holds.
    const std::string plot =
        fmt::format(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">{4}</svg>)", plot_.low.x,
                    plot_.low.y, span.x, span.y, content_);
    return svg(size_, y_.title, plot + axes() + overlay_);
}

} // namespace headwater::show
