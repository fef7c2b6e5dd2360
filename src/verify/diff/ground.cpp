#include <functional>

#include "core/centreline.hpp"
#include "core/parallel.hpp"
#include "verify/diff/parts.hpp"
#include "verify/sites.hpp"

namespace headwater::diff {
namespace {

/// The runs of changed samples in each row.
using Rows = std::vector<std::vector<Run>>;

/// Joins the runs that touch. They are numbered row by row.
Groups connect(const Rows& rows) {
    Groups groups;
    std::span<const Run> above;
    std::uint32_t first_above = 0;
    for (const std::vector<Run>& row : rows) {
        std::size_t start = 0;
        for (const Run run : row) {
            const std::uint32_t number = groups.add();
            while (start < above.size() && above[start].last + 1 < run.first) {
                ++start;
            }
            for (std::size_t i = start; i < above.size() && above[i].first <= run.last + 1; ++i) {
                groups.join(number, first_above + static_cast<std::uint32_t>(i));
            }
        }
        first_above += static_cast<std::uint32_t>(above.size());
        above = row;
    }
    return groups;
}

void add_run(AreaDiff& area, const Heightmap& before, const Heightmap& after, int row, Run run) {
    const Grid& grid = after.grid();
    const auto point = [&](double column, double down) { return grid.local(column, row + down) + grid.origin(); };
    const double cell_area = grid.cell_x * grid.cell_y;
    const auto first = static_cast<int>(run.first);
    const auto last = static_cast<int>(run.last);
    area.bounds.include(point(first - 0.5, 0.5));
    area.bounds.include(point(last + 0.5, -0.5));
    area.at = area.area > 0 ? area.at : point(first, 0);
    area.area += (last - first + 1) * cell_area;
    for (int column = first; column <= last; ++column) {
        const double change = static_cast<double>(after.at(column, row)) - before.at(column, row);
        if (std::isnan(change)) {
            area.no_data += cell_area;
            continue;
        }
        (change < 0 ? area.lowered : area.raised) += std::abs(change) * cell_area;
        if (std::abs(change) > std::abs(area.greatest)) {
            area.greatest = change;
            area.at = point(column, 0);
        }
    }
}

} // namespace

std::vector<AreaDiff> compare_ground(const Heightmap& before, const Heightmap& after, double tolerance,
                                     const Context& context) {
    const Grid& grid = after.grid();
    Rows rows(static_cast<std::size_t>(grid.rows));
    parallel_for(rows.size(), context, "Comparing", [&](std::size_t row) {
        rows[row] = runs_where(static_cast<std::size_t>(grid.columns), [&](std::size_t column) {
            const double a = before.at(static_cast<int>(column), static_cast<int>(row));
            const double b = after.at(static_cast<int>(column), static_cast<int>(row));
            return std::abs(b - a) > tolerance || std::isnan(a) != std::isnan(b);
        });
    });

    Groups groups = connect(rows);
    std::vector<AreaDiff> areas;
    std::vector<std::size_t> area_of_run;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (const Run run : rows[row]) {
            const std::uint32_t leader = groups.of(static_cast<std::uint32_t>(area_of_run.size()));
            area_of_run.push_back(leader < area_of_run.size() ? area_of_run[leader] : areas.size());
            areas.resize(std::max(areas.size(), area_of_run.back() + 1));
            add_run(areas[area_of_run.back()], before, after, static_cast<int>(row), run);
        }
    }
    std::ranges::stable_sort(areas, std::greater{}, [](const AreaDiff& area) { return area.lowered + area.raised; });
    return areas;
}

} // namespace headwater::diff
