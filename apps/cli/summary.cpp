#include "summary.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "console.hpp"
#include "headwater/identity.hpp"

namespace headwater::cli {
namespace {

constexpr std::size_t most_rows_shown = 10;
constexpr std::size_t most_faults_shown = 5;

using Row = std::vector<std::string>;

/// The first column is set to the left, and the others to the right.
void print_table(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        std::ranges::transform(row, widths, widths.begin(),
                               [](const std::string& cell, std::size_t width) { return std::max(cell.size(), width); });
    }
    for (const Row& row : rows) {
        std::string line = fmt::format("{:<{}}", row.front(), widths.front());
        for (std::size_t i = 1; i < row.size(); ++i) {
            line += fmt::format("  {:>{}}", row[i], widths[i]);
        }
        say(line);
    }
}

template <typename Item> std::vector<Item> largest(std::vector<Item> items, double Item::* size) {
    std::ranges::stable_sort(items, std::greater{}, size);
    items.resize(std::min(items.size(), most_rows_shown));
    return items;
}

std::string flow_text(double discharge) {
    return discharge < 100 ? fmt::format("{:.3g} m³/s", discharge) : fmt::format("{:.0f} m³/s", discharge);
}

void print_rivers(const std::vector<RiverFigures>& rivers) {
    const auto shown = largest(rivers, &RiverFigures::length);
    Row heading{"river", "length"};
    std::vector<std::size_t> kinds;
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
        if (std::ranges::any_of(shown, [kind](const auto& river) { return river.length_by_kind.at(kind) > 0; })) {
            kinds.push_back(kind);
            heading.emplace_back(kind_names.at(kind));
        }
    }
    heading.insert(heading.end(), {"drop", "median width", "flow"});

    std::vector<Row> rows{heading};
    for (const RiverFigures& river : shown) {
        Row& row = rows.emplace_back(Row{printable(river.name), fmt::format("{:.0f} m", river.length)});
        for (const std::size_t kind : kinds) {
            row.push_back(fmt::format("{:.0f} m", river.length_by_kind.at(kind)));
        }
        row.insert(row.end(), {fmt::format("{:.1f} m", river.fall), fmt::format("{:.1f} m", river.median_width),
                               flow_text(river.discharge)});
    }
    print_table(rows);
    if (rivers.size() > 1) {
        double metres = 0;
        for (const RiverFigures& river : rivers) {
            metres += river.length;
        }
        say(fmt::format("{} rivers, {:.1f} km in all{}", rivers.size(), metres / 1000,
                        shown.size() < rivers.size() ? "; the longest are above" : ""));
    }
}

void print_lakes(const Figures& figures) {
    const auto shown = largest(figures.lakes, &LakeFigures::area);
    std::vector<Row> rows{{"lake", "level", "area", "deepest", "inflow", "outflow"}};
    for (const LakeFigures& lake : shown) {
        rows.push_back({printable(lake.name), fmt::format("{:.1f} m", lake.level),
                        fmt::format("{:.3f} km²", lake.area / 1e6), fmt::format("{:.1f} m", lake.max_depth),
                        flow_text(lake.inflow), flow_text(lake.outflow)});
    }
    print_table(rows);
    if (figures.lakes.size() > 1) {
        say(fmt::format("{} lakes, {:.3f} km² in all{}", figures.lakes.size(), figures.lake_area() / 1e6,
                        shown.size() < figures.lakes.size() ? "; the largest are above" : ""));
    }
}

void print_water(const WaterFigures& water) {
    say(fmt::format("surface: vertices {}, triangles {}, chunks {}", water.surface_vertices, water.surface_triangles,
                    water.chunks));
    say(fmt::format("waterfalls {}, culverts {}, spray patches {}, spray vertices {}", water.waterfalls, water.culverts,
                    water.patches, water.spray_vertices));
}

void print_planet(const PlanetFigures& planet) {
    say(fmt::format("land {:.0f} km², heights from {:.0f} m to {:.0f} m", planet.land / 1e6, planet.lowest,
                    planet.highest));
    say(fmt::format("rivers {}, {:.0f} km in all, largest basin {:.0f} km²", planet.rivers, planet.river_length / 1000,
                    planet.largest_basin / 1e6));
}

void print_faults(const Check& check) {
    const auto shown = std::span(check.faults).first(std::min(check.faults.size(), most_faults_shown));
    for (const Fault& fault : shown) {
        warn(fmt::format("{}: {}", check.name, describe(fault)));
    }
    if (shown.size() < check.faults.size()) {
        warn(fmt::format("{}: and {} more", check.name, check.faults.size() - shown.size()));
    }
}

} // namespace

void print_flood_rises(const FloodRises& rises) {
    const auto point_text = [](Vec2 at) { return fmt::format("({:.1f}, {:.1f})", at.x, at.y); };
    if (!rises.banks.empty()) {
        std::vector<Row> rows{{"banks of", "first topped at a rise of", "at", "half topped at"}};
        for (const BankRise& bank : std::span(rises.banks).first(std::min(rises.banks.size(), most_rows_shown))) {
            rows.push_back({printable(bank.river), fmt::format("{:.2f} m", bank.lowest), point_text(bank.at),
                            fmt::format("{:.2f} m", bank.median)});
        }
        print_table(rows);
        if (rises.banks.size() > most_rows_shown) {
            say(fmt::format("{} rivers have banks; the lowest are above", rises.banks.size()));
        }
    }
    if (!rises.places.empty()) {
        std::vector<Row> rows{{"place", "wet at a rise of", "at"}};
        for (const PlaceRise& place : rises.places) {
            rows.push_back(
                {printable(place.name),
                 place.rise ? fmt::format("{:.2f} m", *place.rise) : fmt::format("over {} m", rises.greatest),
                 point_text(place.at)});
        }
        print_table(rows);
    }
}

void print_summary(const Report& report) {
    const Figures& figures = report.figures;
    if (!figures.rivers.empty()) {
        print_rivers(figures.rivers);
    }
    if (!figures.lakes.empty()) {
        print_lakes(figures);
    }
    if (figures.planet) {
        print_planet(*figures.planet);
    } else if (!report.checks.empty() || figures.footprint > 0) { // A job that only solves has carved nothing.
        say(fmt::format("cut {:.0f} m³, fill {:.0f} m³, footprint {:.0f} m²", figures.cut, figures.fill,
                        figures.footprint));
    }
    if (figures.water) {
        print_water(*figures.water);
    }
    if (figures.floods) {
        print_flood_rises(*figures.floods);
    }
    print_checks(report);
}

void print_checks(const Report& report) {
    if (report.world != 0) {
        say("world " + id_text(report.world));
    }
    for (const Check& check : report.checks) {
        say(check.faults.empty() ? "ok      " + check.name : fmt::format("FAILED  {}: {}", check.name, check.rule));
    }
    for (const Check& check : report.checks) {
        print_faults(check);
    }
}

void print_timings(std::span<const StageTime> times) {
    const auto print = [](const StageTime& time) {
        say(fmt::format("{:34} {:8.3f} {:10.3f}", time.stage, time.seconds, time.processor_seconds));
    };
    say(fmt::format("{:34} {:>8} {:>10}", "Stage", "Seconds", "Processor"));
    StageTime total{.stage = "Total"};
    for (const StageTime& time : times) {
        print(time);
        total.seconds += time.seconds;
        total.processor_seconds += time.processor_seconds;
    }
    print(total);
}

} // namespace headwater::cli
