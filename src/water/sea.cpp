#include "water/sea.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "core/tiles.hpp"

namespace headwater {
namespace {

/// Visits the parts of a run that have heights.
void visit_known(const Heightmap& ground, Window run, const std::function<void(Window)>& visit) {
    const std::span heights = row_of(ground, run, run.row);
    const auto missing = [](float height) { return std::isnan(height); };
    for (auto first = std::ranges::find_if_not(heights, missing); first != heights.end();) {
        const auto end = std::find_if(first, heights.end(), missing);
        visit({run.column + static_cast<int>(first - heights.begin()), run.row, static_cast<int>(end - first), 1});
        first = std::find_if_not(end, heights.end(), missing);
    }
}

} // namespace

void for_each_sea_run(const Heightmap& ground, double level, const std::function<void(Window)>& visit) {
    const Window map = ground.window();
    const auto is_land = [level](float height) { return height >= level; };
    struct Low {
        int first = 0;
        int end = 0;
        bool reached = false;
    };
    std::vector<std::vector<Low>> lows(static_cast<std::size_t>(map.rows)); // Of water and NoData, by row.
    parallel_for(lows.size(), [&](std::size_t i) {
        const std::span heights = row_of(ground, map, map.row + static_cast<int>(i));
        const auto column = [&](auto at) { return map.column + static_cast<int>(at - heights.begin()); };
        for (auto first = std::ranges::find_if_not(heights, is_land); first != heights.end();) {
            const auto end = std::find_if(first, heights.end(), is_land);
            lows[i].push_back({column(first), column(end)});
            first = std::find_if_not(end, heights.end(), is_land);
        }
    });
    std::vector<Window> pending{{map.column, map.row, map.columns, 1}, {map.column, map.end_row() - 1, map.columns, 1}};
    for (int row = map.row; row < map.end_row(); ++row) {
        pending.insert(pending.end(), {{map.column, row, 1, 1}, {map.end_column() - 1, row, 1, 1}});
    }
    while (!pending.empty()) {
        const Window reached = pending.back().clipped(map);
        pending.pop_back();
        if (reached.empty()) {
            continue;
        }
        std::vector<Low>& runs = lows[static_cast<std::size_t>(reached.row - map.row)];
        for (auto low = std::ranges::upper_bound(runs, reached.column, {}, &Low::end);
             low != runs.end() && low->first < reached.end_column(); ++low) {
            if (std::exchange(low->reached, true)) {
                continue;
            }
            const Window run{low->first, reached.row, low->end - low->first, 1};
            visit_known(ground, run, visit);
            pending.insert(pending.end(),
                           {{run.column, run.row - 1, run.columns, 1}, {run.column, run.row + 1, run.columns, 1}});
        }
    }
}

} // namespace headwater
