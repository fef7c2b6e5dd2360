#include <algorithm>
#include <cmath>

#include "carve/sections.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "verify/checks.hpp"
#include "verify/figures.hpp"

namespace headwater {
namespace {

RiverFigures measure_river(const Centreline& river, const World& world) {
    const auto& stations = river.river().stations;
    const auto& along = river.line().along();
    const double cell = world.ground.grid().cell();
    RiverFigures figures{.name = river.river().name,
                         .length = river.line().length(),
                         .fall = stations.front().surface - stations.back().surface,
                         .discharge = stations.back().discharge,
                         .stations = stations.size(),
                         .spline_points = river.river().spline.size(),
                         .spline_error = std::ranges::max(spline_errors(river.river()))};
    std::vector<double> widths;
    std::vector<double> freeboards;
    double on_ground = 0;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        const Station& station = stations[i];
        const double metres = (along[std::min(i + 1, along.size() - 1)] - along[i > 0 ? i - 1 : 0]) / 2;
        const Vec2 left = left_of(heading_at(river.line().points(), i));
        figures.length_by_kind.at(static_cast<std::size_t>(station.kind)) += metres;
        widths.push_back(station.width);

        const double bank = std::fmin(world.old_height(station.at + left * station.width),
                                      world.old_height(station.at - left * station.width));
        if (const double middle = world.old_height(station.at); !std::isnan(middle) && station.kind != Kind::lake) {
            figures.misfit += metres * (std::max(0.0, middle - station.surface) + std::fmax(0, station.surface - bank));
            on_ground += metres;
        }
        const Vec2 berm = left * (station.width / 2 + middle_of_berm(station, river.river().carve, cell));
        const double crest = std::fmin(world.ground.at(station.at + berm), world.ground.at(station.at - berm));
        if (station.kind <= Kind::rapids && !std::isnan(crest)) {
            freeboards.push_back(crest - station.surface);
        }
    }
    figures.misfit /= on_ground > 0 ? on_ground : 1;
    figures.median_width = median(widths);
    if (!freeboards.empty()) {
        figures.median_freeboard = median(freeboards);
    }
    return figures;
}

LakeFigures measure_lake(const Lake& lake, const World& world) {
    const Grid& grid = world.ground.grid();
    LakeFigures figures{.name = lake.name, .level = lake.level, .area = std::abs(signed_area(lake.outline))};
    for (const Ring& island : lake.islands) {
        figures.area -= std::abs(signed_area(island));
    }
    for_each_lake_sample(lake, grid, [&](int column, int row) {
        const double depth = std::max(0.0, lake.level - world.ground.at(column, row));
        figures.max_depth = std::max(figures.max_depth, depth);
        figures.volume += depth * grid.cell_x * grid.cell_y;
    });
    for (const River& river : world.solution.rivers) {
        if (river.mouth == Mouth{Mouth::Into::lake, lake.name}) {
            figures.inflow += river.stations.back().discharge;
        }
        if (river.name != lake.outlet) {
            continue;
        }
        const LakeShape shape(lake, {});
        const auto inside = runs_where(river.stations.size(), [&](std::size_t i) {
            return river.stations[i].kind == Kind::lake && shape.near(river.stations[i].at, bank_reach(grid.cell()));
        });
        if (!inside.empty()) {
            figures.inflow += inside.front().first > 0 ? river.stations[inside.front().first].discharge : 0;
            figures.outflow = river.stations[inside.back().last].discharge;
        }
    }
    return figures;
}

} // namespace

Figures measure_but_rivers(const World& world) {
    Figures figures{.network = measure_network(world.solution)};
    const std::vector<Lake>& lakes = world.solution.lakes;
    figures.lakes.resize(lakes.size());
    parallel_for(lakes.size(), [&](std::size_t i) { figures.lakes[i] = measure_lake(lakes[i], world); });
    const double area = world.ground.grid().cell_x * world.ground.grid().cell_y;
    for (const Window tile : world.before.tiles()) {
        const Window part = tile.clipped(world.ground.window());
        for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
            const std::span now = row_of(world.ground, part, row);
            const std::span old = row_of(world.before, part, row);
            for (std::size_t i = 0; i < old.size(); ++i) {
                const double change = static_cast<double>(now[i]) - old[i];
                figures.cut += change < 0 ? -change * area : 0;
                figures.fill += change > 0 ? change * area : 0;
                figures.footprint += std::isnan(change) ? 0 : area;
            }
        }
    }
    return figures;
}

std::vector<RiverFigures> measure_rivers(const World& world) {
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    std::vector<RiverFigures> figures(rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) { figures[i] = measure_river(rivers[i], world); });
    return figures;
}

Figures measure(const World& world) {
    Figures figures = measure_but_rivers(world);
    figures.rivers = measure_rivers(world);
    return figures;
}

} // namespace headwater
