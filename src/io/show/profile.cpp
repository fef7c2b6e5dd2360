#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "io/show/markup.hpp"
#include "io/show/page.hpp"
#include "io/show/svg.hpp"

namespace headwater::show {
namespace {

template <typename Value> Series series_of(const River& river, const Value& value) {
    Series series(river.stations.size());
    std::ranges::transform(river.stations, series.begin(), value);
    return series;
}

Series less(Series values, const Series& datum) {
    std::ranges::transform(values, datum, values.begin(), std::minus{});
    return values;
}

std::vector<bool> where_kind(const River& river, std::size_t kind) {
    std::vector<bool> where;
    where.reserve(river.stations.size());
    for (const Station& station : river.stations) {
        where.push_back(station.kind == static_cast<Kind>(kind));
    }
    return where;
}

/// A chart from source to mouth, with each reach that is not open shaded by its kind.
Chart chart_along(const Centreline& line, double height, Axis y, const std::string& x_title = "") {
    Chart chart({page_width, height}, line.line().along(), x_title, std::move(y));
    for (std::size_t kind = 1; kind < kind_names.size(); ++kind) {
        chart.band(std::string("reach ").append(kind_names.at(kind)), where_kind(line.river(), kind));
    }
    return chart;
}

struct Levels {
    Series old_ground;
    Series surface;
    Series bed;
};

void draw_levels(Chart& chart, const Levels& levels) {
    chart.area("earth", levels.old_ground, chart.y().low);
    chart.area("water", levels.surface, levels.bed);
    chart.line("old", levels.old_ground);
    chart.line("bed", levels.bed);
    chart.line("surface", levels.surface);
}

std::string height_chart(const Study& study, const Levels& levels, std::span<const Listed> listed) {
    const Centreline& line = *study.line;
    Chart chart = chart_along(line, 300, axis_for("Height (m)", {levels.old_ground, levels.surface, levels.bed}));
    draw_levels(chart, levels);
    for (const Section& section : study.sections) {
        const double metres = line.line().along()[section.station];
        const Vec2 top = chart.place({metres, chart.y().high});
        chart.overlay(path("section", trace(std::array{top, chart.place({metres, chart.y().low})})));
        chart.overlay(label("middle letter", top + Vec2{0, 9}, section.letter));
    }
    for (const Listed& item : listed) {
        if (item.fault->river == line.river().name) {
            const double surface = line.station(line.line().place_at(item.fault->distance)).surface;
            chart.overlay(fault_marker(chart.place({item.fault->distance, surface}) - Vec2{0, 12}, item.number));
        }
    }
    return chart.markup();
}

/// With the river's fall taken out, pools and cuttings show even on a steep one.
std::string depth_chart(const Centreline& line, const Levels& levels) {
    const Levels relative{.old_ground = less(levels.old_ground, levels.surface),
                          .surface = Series(levels.surface.size()),
                          .bed = less(levels.bed, levels.surface)};
    Axis axis = axis_for("Height over the water (m)", {relative.old_ground, relative.surface, relative.bed});
    // A hill over a tunnel may run off the top.
    const double deepest = axis_for("", {relative.surface, relative.bed}).low;
    if (axis.high > -3 * deepest && deepest < 0) {
        axis.low = deepest;
        axis.high = -3 * deepest;
    }
    Chart chart = chart_along(line, 186, axis);
    draw_levels(chart, relative);
    return chart.markup();
}

std::string station_chart(const Centreline& line, const std::string& title, double Station::* member) {
    const Series values = series_of(line.river(), member);
    Chart chart = chart_along(line, 126, axis_for(title, {values, {0}}));
    chart.line("surface", values);
    return chart.markup();
}

/// Volumes for each metre of river, taken over a few cells so that the grid does not show.
Series per_metre(const Series& volumes, const Series& along, double cell) {
    const double reach = std::max(3 * cell, along.back() / 500);
    Series rates(volumes.size());
    std::size_t first = 0;
    std::size_t end = 0;
    double sum = 0;
    for (std::size_t i = 0; i < rates.size(); ++i) {
        for (; end < rates.size() && (end <= i + 1 || along[end] <= along[i] + reach); ++end) {
            sum += volumes[end];
        }
        for (; first + 1 < i && along[first] < along[i] - reach; ++first) {
            sum -= volumes[first];
        }
        const double from = (along[first] + along[std::max<std::size_t>(first, 1) - 1]) / 2;
        const double to = (along[end - 1] + along[std::min(end, rates.size() - 1)]) / 2;
        rates[i] = sum / (to - from);
    }
    return rates;
}

std::string earthworks_chart(const Study& study, double cell) {
    const Series& along = study.line->line().along();
    const Series zero(along.size());
    const Series cut = less(zero, per_metre(study.earthworks->cut, along, cell));
    const Series fill = per_metre(study.earthworks->fill, along, cell);
    Chart chart = chart_along(*study.line, 170, axis_for("Fill, and cut below zero (m³ for each metre)", {cut, fill}),
                              "Metres from the source");
    chart.area("cut", zero, cut);
    chart.area("fill", fill, zero);
    return chart.markup();
}

} // namespace

std::string profile_part(const World& world, const Study& study, std::span<const Listed> listed) {
    const Centreline& line = *study.line;
    const River& river = line.river();
    const auto bed = [&](const Station& station) {
        return station.kind == Kind::underground ? station.surface - station.depth : world.ground.at(station.at);
    };
    const Levels levels{.old_ground = series_of(river, [&](const Station& at) { return world.old_height(at.at); }),
                        .surface = series_of(river, &Station::surface),
                        .bed = series_of(river, bed)};
    std::string keys = key("old", "old ground") + key("surface", "water") + key("bed", "bed on the centre line");
    for (std::size_t kind = 1; kind < kind_names.size(); ++kind) {
        if (std::ranges::count(river.stations, static_cast<Kind>(kind), &Station::kind) > 0) {
            keys += key(std::string("reach ").append(kind_names.at(kind)), kind_names.at(kind));
        }
    }
    return figure(height_chart(study, levels, listed) + depth_chart(line, levels) +
                      station_chart(line, "Width (m)", &Station::width) +
                      station_chart(line, "Flow (m³/s)", &Station::discharge) +
                      station_chart(line, "Velocity (m/s)", &Station::velocity) +
                      earthworks_chart(study, world.ground.grid().cell()),
                  keys);
}

std::string thumbnail_profile(const Centreline& line) {
    constexpr Vec2 size{100, 20};
    constexpr int steps = 25;
    const double top = line.river().stations.front().surface;
    const double fall = std::max(top - line.river().stations.back().surface, 0.01);
    std::vector<Vec2> points;
    for (int step = 0; step <= steps; ++step) {
        const double surface = line.station(line.line().place_at(line.line().length() * step / steps)).surface;
        points.push_back({size.x * step / steps, mix(1, size.y - 1, (top - surface) / fall)});
    }
    return svg(size, "Long profile", path("surface", trace(points)));
}

} // namespace headwater::show
