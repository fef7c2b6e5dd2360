// Carves a brook into a valley in memory, and asks how deep it is. It needs only headwater::core.
#include <cmath>
#include <cstdio>

#include <headwater/carve.hpp>
#include <headwater/flood_query.hpp>
#include <headwater/solve.hpp>

int main() {
    const headwater::Grid grid = headwater::Grid::plain(129, 129, 1);
    headwater::Heightmap ground(grid, grid.whole());
    headwater::for_each_sample(grid.whole(), [&](int column, int row) {
        ground(column, row) = static_cast<float>(50 - 0.01 * column + 0.05 * std::abs(row - 64));
    });

    const std::vector<headwater::Sketch> sketches{{.name = "brook", .points = {{10, 64}, {128, 64}}}};
    headwater::Solution solution = headwater::solve(ground, sketches, {});
    headwater::SparseHeights changes = headwater::carve(ground, solution);
    headwater::exchange(ground, changes);

    const headwater::World world{std::move(ground), std::move(changes), std::move(solution)};
    const headwater::FloodQuery query(world, 2);
    const auto& stations = world.solution.rivers[0].stations;
    const headwater::Vec2 middle = stations[stations.size() / 2].at;
    std::printf("A rise of 2 m deepens the brook by %.1f m\n", query.at(middle, 2).depth - query.at(middle, 0).depth);
}
