#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "headwater/show.hpp"
#include "io/flood/page.hpp"
#include "io/show/disk_places.hpp"
#include "io/show/markup.hpp"
#include "io/show/page.hpp"
#include "io/show/style.hpp"

namespace headwater {
namespace show {
namespace {

constexpr std::size_t most_studies = 8;
constexpr std::size_t most_notices = 200;

std::string earthworks_tiles(const Figures& figures) {
    return tile(volume_text(figures.cut), "cut") + tile(volume_text(figures.fill), "fill") +
           tile(area_text(figures.footprint), "ground changed");
}

std::string water_tiles(const WaterFigures& water) {
    const auto count = [](std::size_t value, std::string_view label) {
        return tile(number(static_cast<double>(value)), label);
    };
    return tiles(count(water.surface_vertices, "surface vertices") + count(water.surface_triangles, "triangles") +
                 count(water.chunks, "chunks") + count(water.waterfalls, "waterfalls") +
                 count(water.patches, "patches of spray") + count(water.spray_vertices, "spray vertices") +
                 count(water.culverts, "culverts"));
}

std::string header(const World& world, const Report& report, std::span<const Centreline> rivers) {
    std::string failed;
    for (std::size_t i = 0; i < report.checks.size(); ++i) {
        if (const Check& check = report.checks[i]; !check.faults.empty()) {
            failed += fmt::format(R"(<li><a href="#check-{}">{}</a>: {}</li>)", i + 1, escaped(check.name),
                                  counted(check.faults.size(), "fault"));
        }
    }
    double metres = 0;
    for (const Centreline& river : rivers) {
        metres += river.line().length();
    }
    const Grid& grid = world.ground.grid();
    return fmt::format(
        R"(<header><p>Headwater bake · {} × {} samples of {:.3g} × {:.3g} m · seed {} · world {}</p>)"
        R"(<h1 class="{}">{}</h1>{}{})"
        R"(<nav><a href="#map">Map</a> <a href="#network">Network</a> <a href="#rivers">Rivers</a> )"
        R"({}{}{}<a href="#earthworks">Cut and fill</a> <a href="#checks">Checks</a></nav></header>)",
        grid.columns, grid.rows, grid.cell_x, grid.cell_y, world.solution.seed, id_text(report.world),
        report.passed() ? "passed" : "failed", verdict_of(report),
        failed.empty() ? "" : fmt::format("<ul>{}</ul>", failed),
        tiles(tile(length_text(metres), "in " + counted(rivers.size(), "river")) + earthworks_tiles(report.figures)),
        world.solution.crossings.empty() ? "" : R"(<a href="#crossings">Crossings</a> )",
        floods_section(report.figures).empty() ? "" : R"(<a href="#floods">Floods</a> )",
        report.figures.water ? R"(<a href="#water">Water</a> )" : "");
}

std::vector<Study> choose_studies(const PageSources& sources, const Report& report) {
    std::vector<Study> studies;
    for (const std::size_t i : studied_rivers(report, sources.rivers)) {
        studies.push_back({&sources.rivers[i], &sources.earthworks[i],
                           choose_sections(*sources.world, sources.rivers[i], sources.earthworks[i])});
    }
    return studies;
}

std::string river_tiles(const Figures& figures, const std::string& name) {
    const auto river = std::ranges::find(figures.rivers, name, &RiverFigures::name);
    if (river == figures.rivers.end()) {
        return "";
    }
    std::string content;
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
        if (river->length_by_kind.at(kind) > 0) {
            content += tile(length_text(river->length_by_kind.at(kind)), kind_names.at(kind));
        }
    }
    content += tile(metres_text(river->median_width, 1), "median width");
    if (const auto freeboard = river->median_freeboard) {
        content += tile(metres_text(*freeboard, 2), "median freeboard");
    }
    content += tile(metres_text(river->misfit, 2), "misfit to the old ground");
    return tiles(content + tile(number(static_cast<double>(river->spline_points)), "spline points"));
}

} // namespace

std::vector<std::size_t> studied_rivers(const Report& report, std::span<const Centreline> rivers) {
    std::set<std::string_view> faulty;
    for (const Check& check : report.checks) {
        for (const Fault& fault : check.faults) {
            faulty.insert(fault.river);
        }
    }
    std::vector<std::size_t> numbers(rivers.size());
    std::iota(numbers.begin(), numbers.end(), std::size_t{0});
    std::ranges::stable_sort(numbers, std::greater{}, [&](std::size_t i) {
        return std::pair(faulty.contains(rivers[i].river().name), rivers[i].line().length());
    });
    numbers.resize(std::min(numbers.size(), most_studies));
    return numbers;
}

std::string page_body(const PageSources& sources, const Report& report, const Context& context) {
    const World& world = *sources.world;
    const World& mapped = *sources.mapped;
    const std::vector<Study> studies = choose_studies(sources, report);
    const std::vector<Listed> listed = listed_faults(report);
    const SparseHeights& levels = *sources.levels;
    std::string map;
    std::string earthworks_map;
    side_by_side({[&] { map = map_part(mapped, levels, studies, report, listed, sources.places, context); },
                  [&] { earthworks_map = earthworks_map_part(mapped, {.cancel = context.cancel}); }});

    std::string body = header(world, report, sources.rivers) + notices_section(report.notices);
    body += section("map", "Map", map);
    body += section("network", "Network", network_part(world.solution, report.figures));
    body += section("rivers", "Rivers", rivers_part(sources.rivers, sources.earthworks, studies));
    std::size_t place = 0;
    for (const Study& study : studies) {
        const std::string& name = study.line->river().name;
        body +=
            section(fmt::format("river-{}", ++place), escaped(name),
                    fmt::format("{}<h3>Long profile</h3>{}<h3>Cross-sections</h3>{}", river_tiles(report.figures, name),
                                profile_part(world, study, listed), sections_part(sources, levels, study)));
    }
    if (!world.solution.crossings.empty()) {
        body += section("crossings", "Crossings", crossings_part(world.solution));
    }
    body += disk_places_section(sources.places) + floods_section(report.figures);
    if (const auto& water = report.figures.water) {
        body += section("water", "Water", water_tiles(*water));
    }
    body += section("earthworks", "Cut and fill", tiles(earthworks_tiles(report.figures)) + earthworks_map);
    return body + section("checks", "Checks", checks_part(report, listed));
}

std::string verdict_of(const Report& report) {
    std::size_t faults = 0;
    for (const Check& check : report.checks) {
        faults += check.faults.size();
    }
    return faults == 0 ? "Every check passed" : "Failed, with " + counted(faults, "fault");
}

std::string notices_section(const std::vector<std::string>& notices) {
    constexpr std::size_t unfolded = 8;
    if (notices.empty()) {
        return "";
    }
    std::string first;
    std::string rest;
    for (std::size_t i = 0; i < std::min(notices.size(), most_notices); ++i) {
        (i < unfolded ? first : rest) += fmt::format("<li>{}</li>\n", escaped(notices[i]));
    }
    if (notices.size() > most_notices) {
        rest += fmt::format("<li>report.json has all {}.</li>", counted(notices.size(), "notice"));
    }
    if (!rest.empty()) {
        rest = fmt::format("<details><summary>{} more</summary><ul>{}</ul></details>", notices.size() - unfolded, rest);
    }
    return section("notices", "Notices", fmt::format("<ul>{}</ul>{}", first, rest));
}

std::string whole_page(const Report& report, std::string_view body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Headwater: {}</title>
<style>{}</style>
</head>
<body><main>
{}</main></body>
</html>
)",
                       verdict_of(report), page_style, body);
}

std::string report_with_places(const World& world, const SparseHeights& levels, const Report& report,
                               std::span<const FoundPlace> places, const Context& context) {
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    const std::vector<Earthworks> earthworks = earthworks_of(world, rivers);
    const PageSources sources{.world = &world,
                              .rivers = rivers,
                              .earthworks = earthworks,
                              .mapped = &world,
                              .levels = &levels,
                              .places = places};
    return whole_page(report, page_body(sources, report, context));
}

} // namespace show

std::string report_html(const World& world, const Report& report, const Context& context) {
    return show::report_with_places(world, water_levels(world.ground, world.solution), report, {}, context);
}

} // namespace headwater
