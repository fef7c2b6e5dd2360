#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/maths.hpp"
#include "io/show/frame.hpp"
#include "io/show/markup.hpp"
#include "io/show/page.hpp"
#include "io/show/picture.hpp"

namespace headwater::show {
namespace {

constexpr std::size_t most_sections = 6;

/// A reason to draw a section, and how strongly it holds at a station; zero or NaN where it does not.
struct Interest {
    const char* reason;
    std::function<double(std::size_t)> score;
};

/// Metres to each side that show the banks and all the change beside them.
double half_span(const World& world, const Station& station, Vec2 left) {
    const double cell = world.ground.grid().cell();
    double span = station.width + 2 * cell;
    for (int step = 0; step * cell <= std::min(station.corridor, span + 3 * cell); ++step) {
        for (const double side : {-1.0, 1.0}) {
            const Vec2 point = station.at + left * (side * step * cell);
            if (std::abs(world.ground.at(point) - world.old_height(point)) > 0.02) {
                span = std::max(span, step * cell);
            }
        }
    }
    return 1.15 * span;
}

std::string section_figure(const World& world, const SparseHeights& levels, const Centreline& line,
                           const Section& section) {
    constexpr int steps = 80;
    constexpr Vec2 size{324, 210};
    const Station& station = line.river().stations[section.station];
    const Vec2 left = left_of(heading_at(line.line().points(), section.station));
    const double span = half_span(world, station, left);
    const bool underground = station.kind == Kind::underground;

    Series offsets;
    Series old_ground;
    Series ground;
    Series surface;
    Series bed;
    for (int step = -steps; step <= steps; ++step) {
        const double offset = offsets.emplace_back(span * step / steps);
        const Vec2 point = station.at - left * offset;
        old_ground.push_back(world.old_height(point));
        ground.push_back(world.ground.at(point));
        if (underground) {
            surface.push_back(station.surface);
            bed.push_back(station.surface - station.depth * (1 - square(2 * offset / station.width)));
        } else {
            surface.push_back(level_at(levels, index_of(world.ground.grid(), point)));
            bed.push_back(ground.back());
        }
    }
    Series waterline = surface;
    for (std::size_t i = 0; i < waterline.size(); ++i) {
        waterline[i] = surface[i] > bed[i] ? surface[i] : no_data;
    }

    Chart chart(size, offsets, "Metres right of the line",
                axis_for("Height (m)", {old_ground, ground, {station.surface, station.surface - station.depth}}));
    chart.area("earth", ground, chart.y().low);
    chart.area("cut", old_ground, ground);
    chart.area("fill", ground, old_ground);
    chart.area("water", surface, bed);
    chart.line("surface", waterline);
    chart.line("old", old_ground);
    chart.line("bed", ground);
    return fmt::format("<div><p><b>{} · {}</b><br>At {}: {} m wide, {} m deep, {} m/s</p>{}</div>", section.letter,
                       section.reason, length_text(line.line().along()[section.station]), number(station.width, 1),
                       number(station.depth, 1), number(station.velocity, 1), chart.markup());
}

} // namespace

std::vector<Section> choose_sections(const World& world, const Centreline& line, const Earthworks& earthworks) {
    const std::vector<Station>& stations = line.river().stations;
    const Series& along = line.line().along();
    const auto of_kind = [&](std::size_t i, Kind kind, double score) { return stations[i].kind == kind ? score : 0; };
    const auto bend = [&](std::size_t i) {
        const auto point = [&](double widths) {
            return line.line().point(line.line().place_at(along[i] + widths * stations[i].width));
        };
        return std::abs(curvature(point(-1), point(0), point(1))) * stations[i].width;
    };
    const auto ordinary = [&](std::size_t i) {
        return of_kind(i, Kind::open, 1) + 1 / (1 + 3 * bend(i) + std::abs(along[i] / along.back() - 0.5));
    };
    const auto cover = [&](std::size_t i) { return world.old_height(stations[i].at) - stations[i].surface; };
    const std::vector<Interest> interests{
        {"Largest cut", [&](std::size_t i) { return earthworks.cut[i]; }},
        {"Largest fill", [&](std::size_t i) { return earthworks.fill[i]; }},
        {"Tightest open bend", [&](std::size_t i) { return of_kind(i, Kind::open, bend(i) - 0.05); }},
        {"Plain reach", [&](std::size_t i) { return stations[i].kind < Kind::lake ? ordinary(i) : 0; }},
        {"Deepest tunnel", [&](std::size_t i) { return of_kind(i, Kind::underground, cover(i)); }},
        {"Widest broad", [&](std::size_t i) { return of_kind(i, Kind::broad, stations[i].width); }},
        {"Fastest rapids", [&](std::size_t i) { return of_kind(i, Kind::rapids, stations[i].velocity); }},
        {"Deepest pool", [&](std::size_t i) { return of_kind(i, Kind::open, stations[i].depth); }},
        {"Narrowest", [&](std::size_t i) { return of_kind(i, Kind::open, 1 / stations[i].width); }},
    };

    std::vector<Section> sections;
    for (const Interest& interest : interests) {
        Section best{.reason = interest.reason};
        double highest = 0;
        // An end station gathers the earthworks all round the river's tip, which no section shows.
        for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
            if (const double score = interest.score(i);
                score > highest && !std::isnan(world.ground.at(stations[i].at))) {
                highest = score;
                best.station = i;
            }
        }
        const auto beside = [&](const Section& other) {
            return std::abs(along[other.station] - along[best.station]) < stations[best.station].width;
        };
        if (highest > 0 && sections.size() < most_sections && std::ranges::none_of(sections, beside)) {
            sections.push_back(best);
        }
    }
    std::ranges::sort(sections, {}, &Section::station);
    char letter = 'A';
    for (Section& section : sections) {
        section.letter.push_back(letter++);
    }
    return sections;
}

std::string sections_part(const PageSources& sources, const SparseHeights& mapped_levels, const Study& study) {
    std::string figures;
    for (const Section& section : study.sections) {
        const auto draw = [&](const SparseHeights& levels) {
            return section_figure(*sources.world, levels, *study.line, section);
        };
        const Station& station = study.line->river().stations[section.station];
        figures += sources.levels_across ? draw(sources.levels_across(station)) : draw(mapped_levels);
    }
    return figure(fmt::format(R"(<div class="sections">{}</div>)", figures),
                  key("old", "old ground") + key("bed", "new ground") + key("water", "water") + key("cut", "cut") +
                      key("fill", "fill") + "<span>Looking downstream. Height and width are not to one scale.</span>");
}

} // namespace headwater::show
