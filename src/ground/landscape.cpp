#include "ground/landscape.hpp"

#include <cmath>
#include <utility>

#include "core/maths.hpp"
#include "ground/alluvium.hpp"
#include "ground/foundations.hpp"
#include "ground/landform.hpp"
#include "ground/refine.hpp"

namespace headwater {
namespace {

constexpr double finest_spacing = 8;
constexpr double most_nodes = 2048.0 * 2048;
constexpr double fewest_nodes = 48.0 * 48;

/// From coarse to fine. The coarse ones do not depend on the map's cells, so neither does the lie of the land.
std::vector<double> spacings_for(const Box& area, double cell_size) {
    const double square_metres = (area.high.x - area.low.x) * (area.high.y - area.low.y);
    std::vector<double> spacings{std::max(finest_spacing, std::sqrt(square_metres / most_nodes))};
    while (square_metres / square(spacings.back()) > 4 * fewest_nodes) {
        spacings.push_back(2 * spacings.back());
    }
    std::ranges::reverse(spacings);
    while (spacings.size() > 1 && spacings[spacings.size() - 2] <= cell_size) {
        spacings.pop_back();
    }
    return spacings;
}

/// Grows the main rivers, and finds the uplift that lifts the land between them to `relief`.
void grow_rivers(Erosion& erosion, ErosionStep& step, const Wear& wear, double relief) {
    constexpr int first_steps = 8;
    const int steps = first_steps + static_cast<int>(wear.age / 2);
    step.time = wear.age / steps;
    for (int count = 1; count <= steps; ++count) {
        erosion.advance(step);
        if (count >= first_steps && count % 2 == 0) {
            step.uplift = std::min(wear.most_uplift * relief,
                                   step.uplift * std::sqrt(relief / std::max(erosion.relief(), relief / 4)));
        }
    }
}

Heightmap eroded(const Foundations& foundations, const ReliefSettings& settings, const Context& context) {
    const std::vector<double> spacings = spacings_for(foundations.area(), settings.cell_size);
    const Wear wear = wear_of(settings.landform);
    ErosionStep step{
        .uplift = settings.relief / 6, .creep = wear.creep, .hillside = wear.hillside, .steepest = wear.steepest};
    Erosion erosion = foundations.lay(spacings.front(), nullptr);
    grow_rivers(erosion, step, wear, settings.relief);
    for (const double spacing : std::span(spacings).subspan(1)) {
        context.progress("Eroding the land", square(spacings.back() / spacing) / 4);
        // Finer land has higher crests, so each level is brought back to the relief that was asked for.
        const double factor =
            std::min(settings.relief / std::clamp(erosion.relief(), settings.relief / 1.5, 2 * settings.relief),
                     wear.most_uplift * settings.relief / step.uplift);
        Heightmap coarser = std::move(erosion).take();
        for (float& height : coarser.samples()) {
            height *= static_cast<float>(factor);
        }
        step.uplift *= factor;
        erosion = foundations.lay(spacing, &coarser);
        cut_gullies(erosion, step, context);
    }
    Heightmap ground = erosion.ground().copy();
    lay_alluvium(ground, erosion.streams(), wear.alluvium * std::min(step.uplift, settings.relief / 4));
    return ground;
}

template <typename Visit> void for_each_node(const Grid& grid, const Visit& visit) {
    for_each_row_of(grid, [&](int row) { for_each_sample(Window{0, row, grid.columns, 1}, visit); });
}

/// Steep ground is rough, and floors are smooth.
Heightmap roughness_of(const Heightmap& heights, double relief) {
    Heightmap roughness(heights.grid());
    for_each_node(heights.grid(), [&](int column, int row) {
        roughness(column, row) =
            static_cast<float>(0.02 * ruggedness_of(relief) + 0.9 * std::min(slope_at(heights, column, row), 1.0));
    });
    return roughness;
}

Heightmap level_plain(const Foundations& foundations) {
    Heightmap plain(foundations.grid(distance(foundations.area().low, foundations.area().high)));
    std::ranges::fill(plain.samples(), 0);
    return plain;
}

} // namespace

Landscape raise_landscape(const ReliefSettings& settings, std::uint64_t seed, std::span<const Sketch> sketches,
                          const Context& context) {
    const Foundations foundations(settings, seed, sketches);
    Heightmap heights = settings.relief > 0 ? eroded(foundations, settings, context) : level_plain(foundations);
    Heightmap roughness = roughness_of(heights, settings.relief);
    const Grid& grid = heights.grid();
    for_each_node(grid, [&](int column, int row) {
        heights(column, row) +=
            static_cast<float>(foundations.valleys().sills_at(grid.origin() + grid.local(column, row)));
    });
    return {std::move(heights), std::move(roughness)};
}

} // namespace headwater
