// A planet's map, and its report.html.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/angles.hpp"
#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "io/planet/files.hpp"
#include "io/show/image.hpp"
#include "io/show/markup.hpp"
#include "io/show/page.hpp"
#include "io/show/stroke.hpp"

namespace headwater {
namespace show {
namespace {

constexpr std::array<Colour, 7> planet_land{{{98, 142, 92},
                                             {124, 158, 100},
                                             {163, 177, 116},
                                             {196, 184, 134},
                                             {172, 142, 110},
                                             {176, 164, 154},
                                             {250, 250, 250}}};
constexpr std::array<Colour, 5> planet_sea{
    {{142, 194, 216}, {84, 146, 190}, {46, 98, 156}, {30, 68, 124}, {18, 42, 88}}};
constexpr Colour planet_river{32, 84, 178};

/// The frame's local points are pixels.
Heightmap map_heights(const Planet& planet, int pixels, const Context& context) {
    Heightmap map(Grid::plain(pixels, pixels / 2, 1));
    const int rows = map.grid().rows;
    parallel_for(static_cast<std::size_t>(rows), context, "Drawing the map", [&](std::size_t line) {
        const auto row = static_cast<int>(line);
        std::vector<Vec3> directions(static_cast<std::size_t>(pixels));
        for (int column = 0; column < pixels; ++column) {
            directions[column] =
                direction_of(LatLon{90 - 180 * (row + 0.5) / rows, 360 * (column + 0.5) / pixels - 180});
        }
        planet.heights(directions, {&map(0, row), directions.size()});
    });
    return map;
}

void shade_planet(Image& image, const Heightmap& map) {
    const Grid& frame = map.grid();
    const auto [lowest, highest] = std::ranges::minmax(map.samples());
    // Slopes are exaggerated alike on any planet and at any size of picture.
    const double gain = frame.columns / 400.0 / std::max(1.0F, highest);
    parallel_for(static_cast<std::size_t>(frame.rows), [&](std::size_t line) {
        const auto row = static_cast<int>(line);
        const double narrowing = std::max(0.2, sine_of_turns((row + 0.5) / frame.rows / 2));
        for (int column = 0; column < frame.columns; ++column) {
            const auto near = [&](int east, int south) -> double {
                return std::max(0.0F, map.at((column + east + frame.columns) % frame.columns,
                                             std::clamp(row + south, 0, frame.rows - 1)));
            };
            const Vec2 slope = Vec2{(near(1, 0) - near(-1, 0)) / narrowing, near(0, 1) - near(0, -1)} * gain;
            const double light = 1 + 0.55 * (slope.x + slope.y) / std::sqrt(1 + 2 * dot(slope, slope));
            const double height = map.at(column, row);
            image.set(column, row,
                      height > 0 ? ramp(planet_land, std::sqrt(height / highest)) * light
                                 : ramp(planet_sea, std::sqrt(height / std::min(-1.0F, lowest))));
        }
    });
}

void draw_planet_rivers(Image& image, const Planet& planet) {
    const Grid& frame = image.frame();
    const double surface = 4 * std::numbers::pi * square(planet.continents().settings.radius / 1000);
    const auto pixel_of = [&](Vec3 direction) {
        const LatLon point = lat_lon_of(direction);
        return Vec2{(point.longitude / 360 + 0.5) * frame.columns - 0.5,
                    (point.latitude / 180 + 0.5) * frame.rows - 0.5};
    };
    std::vector<float> covers(frame.whole().size());
    for (const PlanetRiver& river : planet.rivers()) {
        for (std::size_t i = 1; i < river.stations.size(); ++i) {
            const Vec2 from = pixel_of(river.stations[i - 1].at);
            const Vec2 to = pixel_of(river.stations[i].at);
            const double width = frame.columns / 330.0 * std::sqrt(std::sqrt(river.stations[i].catchment / surface));
            const auto cover = [&](int column, int row, double share, double /*along*/) {
                float& held = covers[frame.whole().slot(column, row)];
                held = std::max(held, static_cast<float>(share * std::clamp(width, 0.4, 1.0)));
            };
            // A stretch over the antimeridian is drawn at both sides of the map.
            const Vec2 lap{std::round((to.x - from.x) / frame.columns) * frame.columns, 0};
            for_each_pixel(frame, {from, to - lap, std::max(0.6, width)}, cover);
            for_each_pixel(frame, {from + lap, to, std::max(0.6, width)}, cover);
        }
    }
    for_each_sample(frame.whole(), [&](int column, int row) {
        image.paint(column, row, planet_river, covers[frame.whole().slot(column, row)]);
    });
}

Image planet_map(const Planet& planet, int pixels, const Context& context) {
    const Heightmap map = map_heights(planet, pixels, context);
    Image image(map.grid());
    shade_planet(image, map);
    draw_planet_rivers(image, planet);
    return image;
}

std::string degrees_text(Vec3 direction) {
    const LatLon point = lat_lon_of(direction);
    return fmt::format("{:.5f},{:.5f}", point.latitude, point.longitude);
}

std::string largest_rivers_part(const Planet& planet) {
    constexpr std::size_t most_rows = 25;
    std::vector<const PlanetRiver*> rivers;
    for (const PlanetRiver& river : planet.rivers()) {
        if (river.mouth.into != Mouth::Into::river) {
            rivers.push_back(&river);
        }
    }
    std::ranges::stable_sort(rivers, std::greater{},
                             [](const auto* river) { return river->stations.back().catchment; });
    rivers.resize(std::min(rivers.size(), most_rows));
    std::string rows = row_of({"River", "Ends in", "Basin", "Length", "Flow", "Width", "Mouth", "Halfway"}, "th");
    for (const PlanetRiver* river : rivers) {
        const PlanetStation& last = river->stations.back();
        rows += row_of({escaped(river->name), river->mouth.into == Mouth::Into::sea ? "the sea" : "a closed basin",
                        number(last.catchment, last.catchment < 1000 ? 1 : 0) + "&nbsp;km²",
                        length_text(distances_along(*river, planet.continents().settings.radius).back()),
                        flow_text(last.discharge), metres_text(last.width, 1), degrees_text(last.at),
                        degrees_text(river->stations[river->stations.size() / 2].at)});
    }
    return fmt::format("<p>Points are latitude and longitude, as <code>bake --patch</code> takes them.</p>"
                       R"(<div class="scroll"><table>{}</table></div>)",
                       rows);
}

std::string planet_places_section(std::span<const PlanetPlace> places) {
    std::string rows = row_of({"Place", "Disk", "Latitude and longitude"}, "th");
    for (const PlanetPlace& place : places) {
        rows += row_of({escaped(place.name), escaped(place.disk), degrees_text(place.at)});
    }
    return places.empty() ? "" : section("places", "Places", fmt::format("<table>{}</table>", rows));
}

std::string planet_header(const Continents& continents, const Report& report) {
    const PlanetSettings& settings = continents.settings;
    const PlanetFigures figures = report.figures.planet.value_or(PlanetFigures());
    const double land = 100 * figures.land / (4 * std::numbers::pi * square(settings.radius));
    return fmt::format(
        R"(<header><p>Headwater planet · radius {} · six faces of {} × {} samples · seed {} · world {}</p>)"
        R"(<h1 class="{}">{}</h1>{}</header>)",
        length_text(settings.radius), settings.face_size, settings.face_size, continents.seed, id_text(report.world),
        report.passed() ? "passed" : "failed", verdict_of(report),
        tiles(tile(number(land, 1) + " %", "land") + tile(metres_text(figures.highest, 0), "highest") +
              tile(metres_text(figures.lowest, 0), "lowest") +
              tile(number(figures.river_length / 1000) + " km", "in " + counted(figures.rivers, "river")) +
              tile(number(figures.largest_basin / 1e6) + " km²", "largest basin")));
}

} // namespace
} // namespace show

std::string planet_preview_png(const Planet& planet, int pixels, const Context& context) {
    return show::planet_map(planet, pixels, context).png();
}

PlanetPages planet_pages(const Planet& planet, const Report& report, const Context& context) {
    using namespace show;
    const Image map = planet_map(planet, std::clamp(4 * planet.continents().settings.face_size, 512, 2048), context);
    const std::string picture =
        fmt::format(R"(<img class="map" width="100%" alt="The planet" src="{}">)", map.data_uri());
    const std::string body = planet_header(planet.continents(), report) + notices_section(report.notices) +
                             section("map", "Map", figure(picture, "From 180° W to 180° E, and from pole to pole")) +
                             section("rivers", "Largest rivers", largest_rivers_part(planet)) +
                             planet_places_section(planet.continents().places) +
                             section("checks", "Checks", checks_part(report, listed_faults(report)));
    return {map.png(), whole_page(report, body)};
}

} // namespace headwater
