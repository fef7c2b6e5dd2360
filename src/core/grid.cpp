#include "headwater/grid.hpp"

#include <algorithm>
#include <cmath>

namespace headwater {

Window Grid::samples_in(const Box& local) const {
    const Vec2 first = index({local.low.x, local.high.y});
    const Vec2 last = index({local.high.x, local.low.y});
    const auto within = [](double value, int count) { return static_cast<int>(std::clamp<double>(value, 0, count)); };
    const int column = within(std::ceil(first.x), columns);
    const int row = within(std::ceil(first.y), rows);
    return {column, row, std::max(0, within(std::floor(last.x) + 1, columns) - column),
            std::max(0, within(std::floor(last.y) + 1, rows) - row)};
}

} // namespace headwater
