#include <fmt/core.h>

#include "verify/diff/parts.hpp"

namespace headwater {
namespace {

std::string text_of(const Grid& grid) {
    return fmt::format("{} x {} samples, {} x {} m apart, from ({:.2f}, {:.2f})", grid.columns, grid.rows, grid.cell_x,
                       grid.cell_y, grid.origin().x, grid.origin().y);
}

void require_one_grid(const Grid& a, const Grid& b) {
    const double slip = a.cell() / 100;
    if (a.whole() != b.whole() || distance(a.origin(), b.origin()) > slip ||
        distance(a.local_bounds().high, b.local_bounds().high) > slip) {
        throw InputError(fmt::format("their grids differ. The first has {}, and the second {}. Compare bakes of one "
                                     "terrain at one cell size",
                                     text_of(a), text_of(b)));
    }
    if (a.crs != b.crs) {
        throw InputError("their coordinate systems differ. Compare bakes of one terrain");
    }
}

using Names = std::map<std::string, std::string>;

template <typename Water> Names renamed(const std::vector<Water>& diffs) {
    Names names;
    for (const Water& water : diffs) {
        if (water.before && water.after && water.before->name != water.after->name) {
            names.emplace(water.before->name, water.after->name);
        }
    }
    return names;
}

/// The same solution, with its mouths, branches and outlets referring to the new names.
Solution referring_to(Solution solution, const Names& rivers, const Names& lakes) {
    const auto update = [](std::string& name, const Names& names) {
        if (const auto found = names.find(name); found != names.end()) {
            name = found->second;
        }
    };
    for (River& river : solution.rivers) {
        update(river.mouth.name, river.mouth.into == Mouth::Into::lake ? lakes : rivers);
        update(river.parent, rivers);
    }
    for (Lake& lake : solution.lakes) {
        update(lake.outlet, rivers);
    }
    return solution;
}

std::vector<FigureDiff> figures_of(const World& before, const Figures& a, const World& after, const Figures& b) {
    const auto count = [](std::size_t number) { return static_cast<double>(number); };
    std::vector<FigureDiff> figures{{"rivers", "", count(a.rivers.size()), count(b.rivers.size())},
                                    {"length", "m", a.network.length, b.network.length},
                                    {"lakes", "", count(a.lakes.size()), count(b.lakes.size())},
                                    {"lake_area", "m²", a.lake_area(), b.lake_area()},
                                    {"sea_level", "m", before.solution.sea_level, after.solution.sea_level},
                                    {"cut", "m³", a.cut, b.cut},
                                    {"fill", "m³", a.fill, b.fill},
                                    {"footprint", "m²", a.footprint, b.footprint}};
    const auto add = [&](const char* name, std::size_t WaterFigures::* figure) {
        const auto of = [&](const Figures& all) {
            return all.water ? std::optional(count(*all.water.*figure)) : std::nullopt;
        };
        figures.push_back({name, "", of(a), of(b)});
    };
    add("chunks", &WaterFigures::chunks);
    add("surface_vertices", &WaterFigures::surface_vertices);
    add("surface_triangles", &WaterFigures::surface_triangles);
    add("waterfalls", &WaterFigures::waterfalls);
    add("patches", &WaterFigures::patches);
    add("spray_vertices", &WaterFigures::spray_vertices);
    add("culverts", &WaterFigures::culverts);
    return figures;
}

} // namespace

bool Diff::worse() const {
    return std::ranges::any_of(checks, [](const CheckDiff& check) { return !check.added.empty(); });
}

bool Diff::same() const {
    return !worse() && std::ranges::all_of(checks, [](const CheckDiff& check) { return check.gone.empty(); }) &&
           rivers.empty() && lakes.empty() && areas.empty() && !sea_changed && water_files.empty();
}

Diff compare(const World& before, const Report& report_before, const World& after, const Report& report_after,
             const DiffOptions& options, const Context& context) {
    constexpr double least_reach = 20;
    // Reading between stations rounds, even where nothing changed.
    constexpr double rounding = 1e-6;
    constexpr double greatest_tolerance = DiffOptions::greatest_tolerance;
    if (std::isnan(options.tolerance) || options.tolerance < 0 || options.tolerance > greatest_tolerance) {
        throw InputError(
            fmt::format("the tolerance is {}. Give 0 to {} metres", options.tolerance, greatest_tolerance));
    }
    require_one_grid(before.ground.grid(), after.ground.grid());
    const Solution& b = after.solution;
    const double cell = after.ground.grid().cell();
    const double tolerance = std::max(options.tolerance, rounding);
    // A river has not changed just because the water that it joins has a new name.
    const Solution a = referring_to(before.solution, renamed(diff::compare_rivers(before.solution, b, tolerance)),
                                    renamed(diff::compare_lakes(before.solution, b, tolerance, cell)));
    return {.checks = diff::compare_checks(report_before.checks, report_after.checks, std::max(least_reach, 4 * cell)),
            .rivers = diff::compare_rivers(a, b, tolerance),
            .lakes = diff::compare_lakes(a, b, tolerance, cell),
            .areas = diff::compare_ground(before.ground, after.ground, options.tolerance, context),
            .figures = figures_of(before, report_before.figures, after, report_after.figures),
            .sea_changed = a.sea_level && b.sea_level ? std::abs(*b.sea_level - *a.sea_level) > tolerance
                                                      : a.sea_level != b.sea_level,
            .terrain_changed = a.ground_hash != b.ground_hash};
}

} // namespace headwater
