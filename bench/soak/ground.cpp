#include "ground.hpp"

#include <cmath>

#include "dice.hpp"

namespace headwater::soak {
namespace {

Grid random_grid(Dice& dice) {
    const auto side = [&](bool short_side) { return short_side ? dice.whole(16, 40) : dice.whole(80, 200); };
    const int shape = dice.whole(0, 19);
    const int columns = side(shape == 0 || shape == 1);
    const int rows = side(shape == 0 || shape == 2);
    const double cell_x = std::round(dice.spanning(0.5, 12) * 16) / 16;
    const double cell_y = dice.one_in(6) ? std::round(cell_x * dice.between(0.7, 1) * 16) / 16 : cell_x;
    Vec2 origin;
    if (dice.one_in(2)) {
        origin.x = dice.whole(-900'000, 900'000);
        origin.y = dice.whole(-9'000'000, 9'000'000);
    }
    return {columns, rows, origin.x - cell_x / 2, origin.y + (rows - 0.5) * cell_y, cell_x, cell_y, {}};
}

} // namespace

Heightmap random_ground(std::uint64_t seed) {
    Dice dice(stir(seed, 1));
    Heightmap ground(random_grid(dice));
    const Grid& grid = ground.grid();
    const double cell = grid.cell();
    const double base = dice.one_in(4) ? dice.between(-600, 0) : dice.between(0, 3000);
    const double size = cell * dice.between(20, 120);
    const double relief = dice.one_in(8) ? 0 : size * dice.spanning(0.002, 0.4);
    const double slope = dice.one_in(10) ? 0 : dice.spanning(0.0005, 0.4);
    const double turns = dice.between(0, 1);
    const Vec2 tilt = Vec2{sine_of_turns(turns), sine_of_turns(turns + 0.25)} * slope;
    const double grain = dice.one_in(6) ? cell * dice.spanning(0.01, 0.3) : 0;
    const double step = dice.one_in(6) ? dice.spanning(0.1, 3) : 0;
    const bool holed = dice.one_in(6);
    for_each_sample(grid.whole(), [&](int column, int row) {
        const Vec2 at = grid.local(column, row);
        double z = base + dot(tilt, at) + grain * random_at(seed, column, row);
        for (int octave = 0; octave < 5; ++octave) {
            z += std::ldexp(relief, -octave) * noise(stir(seed, octave), at, std::ldexp(size, -octave));
        }
        z = step > 0 ? std::round(z / step) * step : z;
        ground(column, row) = holed && noise(seed, at, 12 * cell) > 0.75 ? no_data : static_cast<float>(z);
    });
    return ground;
}

} // namespace headwater::soak
