#include "water/sea.hpp"

#include <array>
#include <cmath>
#include <vector>

namespace headwater {

void for_each_sea_sample(const Heightmap& ground, double level, const std::function<void(int, int)>& visit) {
    const Window map = ground.window();
    std::vector<bool> seen(map.size());
    const auto open = [&](int column, int row) {
        return map.contains(column, row) && !seen[map.slot(column, row)] && !(ground.at(column, row) >= level);
    };
    std::vector<std::array<int, 2>> pending;
    for (int column = map.column; column < map.end_column(); ++column) {
        pending.insert(pending.end(), {{column, map.row}, {column, map.end_row() - 1}});
    }
    for (int row = map.row; row < map.end_row(); ++row) {
        pending.insert(pending.end(), {{map.column, row}, {map.end_column() - 1, row}});
    }
    // It fills a whole run of a row at a time, which keeps the list short.
    while (!pending.empty()) {
        auto [column, row] = pending.back();
        pending.pop_back();
        while (open(column, row) && open(column - 1, row)) {
            --column;
        }
        for (const int first = column; open(column, row); ++column) {
            seen[map.slot(column, row)] = true;
            if (!std::isnan(ground.at(column, row))) {
                visit(column, row);
            }
            for (const int next : {row - 1, row + 1}) {
                if (open(column, next) && (column == first || !open(column - 1, next))) {
                    pending.push_back({column, next});
                }
            }
        }
    }
}

} // namespace headwater
