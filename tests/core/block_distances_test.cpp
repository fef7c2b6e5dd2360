#include "core/block_distances.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numeric>

#include "core/random.hpp"

namespace headwater {
namespace {

TEST(BlockDistances, HaveTheBitsOfSingleQuestionsOnEveryInstructionSet) {
    River river;
    for (int i = 0; i < 12; ++i) {
        river.stations.push_back({.at = {1.7 * i, 6 + 5 * random_at(1, i, 0)}, .corridor = 4 + 2 * random_at(2, i, 0)});
    }
    const Centreline line(river, {});
    std::vector<std::size_t> segments(river.stations.size() - 1);
    std::iota(segments.begin(), segments.end(), 0);
    const Grid grid = Grid::plain(16, 16, 1.3);
    const BlockPoints points(grid, {3, 5, 8, 8});
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const BlockNearest nearest(line.line(), segments, points);
        const BlockOf<double> rooms = rooms_in(line, segments, points);
        for_each_sample(points.whole, [&](int column, int row) {
            const Polyline::Nearest single = line.line().nearest(grid.local(column, row));
            const Polyline::Nearest found = nearest[points.slot(column, row)];
            EXPECT_EQ(std::tuple(found.place.segment, found.place.t, found.distance),
                      std::tuple(single.place.segment, single.place.t, single.distance));
            EXPECT_EQ(rooms[points.slot(column, row)], line.room(grid.local(column, row), segments, 0));
        });
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace
} // namespace headwater
