#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "ground/noise.hpp"
#include "planet/cube_drainage.hpp"
#include "planet/whole_planet.hpp"

// Lengths here are in radii, and heights have no unit until the end, when the highest is scaled to the mountains.
namespace headwater {
namespace {

std::vector<float> noise_at(const Fractal& fractal, std::span<const Vec3> points) {
    std::vector<float> values(points.size());
    sample_noise(fractal, points, values);
    return values;
}

/// Each point moves by up to about half of `reach`.
std::vector<Vec3> warped(std::span<const Vec3> points, Fractal fractal, double reach) {
    std::vector<Vec3> moved(points.begin(), points.end());
    for (const auto part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        fractal.seed = stir(fractal.seed, 0);
        const std::vector<float> shifts = noise_at(fractal, points);
        for (std::size_t i = 0; i < moved.size(); ++i) {
            moved[i].*part += reach * shifts[i];
        }
    }
    return moved;
}

/// 1 on the line where `noise` is 0, and falling away over `width` to each side.
double belt_of(double noise, double width) { return 1 / square(1 + square(noise / width)); }

/// The planet before water works on it.
struct Crust {
    std::vector<float> thickness; ///< Land is where this is greatest.
    std::vector<float> uplift;    ///< How fast the ground rises, from near 0 on plains to about 1 in ranges.

    Crust(const CubeGrid& grid, std::uint64_t seed) : thickness(grid.count()), uplift(grid.count()) {
        for_each_row(grid, [&](Node first, std::span<const Vec3> directions) { fill(first, directions, seed); });
    }

  private:
    void fill(Node first, std::span<const Vec3> directions, std::uint64_t seed) {
        const std::vector<Vec3> bent = warped(directions, {stir(seed, 10), 0.5, 3}, 0.22);
        const auto masses = noise_at({stir(seed, 11), 0.95, 9, 0.53F}, bent);
        const auto faults = noise_at({stir(seed, 12), 0.9, 3, 0.35F}, bent);
        const auto activity = noise_at({stir(seed, 13), 0.6, 2}, directions);
        const auto uplands = noise_at({stir(seed, 14), 0.3, 4}, bent);
        const auto ridges = noise_at({stir(seed, 15), 0.11, 4, 0.55F, true}, bent);
        const auto lumps = noise_at({stir(seed, 16), 0.05, 4, 0.6F}, directions);
        for (std::size_t i = 0; i < directions.size(); ++i) {
            // Along a fault, the land has a range and the sea a chain of islands.
            const double active = smoothstep(-0.22, 0.2, activity[i]);
            const double crest = std::max(0.0, 0.55 + 0.7 * ridges[i]);
            const double range = active * belt_of(faults[i], 0.1) * crest;
            const double chain = active * belt_of(faults[i], 0.04) * (0.55 + 1.6 * lumps[i]);
            const double hills = smoothstep(-0.08, 0.35, uplands[i]) * crest;
            thickness[first + i] = static_cast<float>(masses[i] + 0.26 * chain * smoothstep(0.15, -0.1, masses[i]));
            uplift[first + i] = static_cast<float>(0.035 + 0.25 * hills + range);
        }
    }
};

/// The thickness that has the ocean's share of the planet under it.
float shore_thickness(std::uint64_t seed, double ocean) {
    const CubeGrid grid(96);
    const Crust crust(grid, seed);
    const std::vector<float> areas = cell_areas(grid, 1);
    std::vector<std::pair<float, float>> cells(grid.count());
    std::ranges::transform(crust.thickness, areas, cells.begin(), [](float a, float b) { return std::pair(a, b); });
    std::ranges::sort(cells);
    double left = ocean * std::accumulate(areas.begin(), areas.end(), 0.0);
    for (const auto& [thickness, area] : cells) {
        left -= area;
        if (left <= 0) {
            return thickness;
        }
    }
    return cells.back().first;
}

/// Makes land of each small inland sea, in which large rivers would end.
void fill_small_seas(const CubeGrid& grid, std::span<float> inland) {
    const std::size_t smallest_sea = grid.count() / 600;
    std::vector<bool> seen(grid.count());
    for (Node start = 0; start < grid.count(); ++start) {
        if (inland[start] > 0 || seen[start]) {
            continue;
        }
        seen[start] = true;
        std::vector sea{start};
        for (std::size_t i = 0; i < sea.size(); ++i) {
            const auto round = grid.neighbours(sea[i]);
            for (const Node next : {round[0], round[2], round[4], round[6]}) {
                if (inland[next] <= 0 && !seen[next]) {
                    seen[next] = true;
                    sea.push_back(next);
                }
            }
        }
        if (sea.size() < smallest_sea) {
            std::ranges::for_each(sea, [&](Node node) { inland[node] = 1e-4F; });
        }
    }
}

/// A shelf, a slope and a deep floor, as a share of the greatest depth. `offshore` is the thickness that it lacks.
double sea_depth(double offshore) {
    return 0.0005 + 0.025 * std::min(offshore / 0.03, 1.0) + 0.42 * smoothstep(0.025, 0.1, offshore) +
           0.55 * offshore / std::sqrt(square(offshore) + square(0.35));
}

/// Stream power with hillslope diffusion, at one size of cell. The sea is at 0.
class ErodingLand {
  public:
    ErodingLand(int size, std::uint64_t seed, float shore, double hillslope)
        : grid_(size), seed_(seed), crust_(grid_, seed), areas_(cell_areas(grid_, 1)), heights_(grid_.count()),
          hillslope_area_(square(hillslope)) {
        std::ranges::for_each(crust_.thickness, [shore](float& thickness) { thickness -= shore; });
        fill_small_seas(grid_, crust_.thickness);
        for (Node node = 0; node < grid_.count(); ++node) {
            const float inland = crust_.thickness[node];
            crust_.uplift[node] *= static_cast<float>(0.3 + 0.7 * smoothstep(0, 0.1, inland));
            heights_[node] = std::max(0.0F, inland);
        }
    }

    /// Takes over a coarser level's valleys. They are bent and roughened, so that its grid does not show.
    void refine(const Continents& coarse) {
        const double cell = mean_cell(1, coarse.size);
        const std::uint64_t seed = stir(seed_, 100 + grid_.size());
        for_each_row(grid_, [&](Node first, std::span<const Vec3> directions) {
            const std::vector<Vec3> bent = warped(directions, {seed, 3 * cell, 2}, 1.6 * cell);
            const std::vector<float> bumps = noise_at({seed, 1.5 * cell, 2, 0.7F}, directions);
            for (Node i = 0; i < directions.size(); ++i) {
                if (float& height = heights_[first + i]; height > 0) {
                    const double bump = 0.5 * crust_.uplift[first + i] * (1 + bumps[i]);
                    height = static_cast<float>(coarse.elevation_at(unit(bent[i])) + bump);
                }
            }
        });
    }

    void erode(int step) {
        creep();
        const FlowTree tree = gather_flow(route_water(grid_, heights_, stir(seed_, step)), areas_);
        // The implicit form, from the sea upwards, is stable for a step of any length.
        for (const Node node : std::views::reverse(tree.downstream)) {
            const Node next = tree.receivers[node];
            if (next == node) {
                continue;
            }
            // A large river also wears its banks down, which widens its valley.
            const double area = tree.gathered[node] + bank_share * tree.gathered[next] + hillslope_area_;
            const double power = 1 / (1 / std::sqrt(area) + least_slope);
            const double cutting = time_step * power / length(grid_.direction(next) - grid_.direction(node));
            const double lifted = heights_[node] + time_step * crust_.uplift[node];
            heights_[node] = static_cast<float>((lifted + cutting * heights_[next]) / (1 + cutting));
        }
    }

    [[nodiscard]] Continents land() const { return {.size = grid_.size(), .elevations = heights_}; }

    [[nodiscard]] std::vector<float> in_metres(double mountains) const {
        const double scale = mountains / std::ranges::max(heights_);
        std::vector<float> metres(heights_.size());
        std::ranges::transform(heights_, crust_.thickness, metres.begin(), [&](float height, float inland) {
            return static_cast<float>(inland > 0 ? height * scale : -deepest_sea * mountains * sea_depth(-inland));
        });
        return metres;
    }

  private:
    static constexpr double time_step = 2;
    static constexpr double bank_share = 0.02;
    /// Per unit of uplift. It keeps the floors of a range's valleys high.
    static constexpr double least_slope = 14;
    static constexpr float diffusion = 0.1F;

    void creep() {
        const std::vector<float> before = heights_;
        const auto size = static_cast<Node>(grid_.size());
        parallel_for(grid_.count() / size, [&](std::size_t row) {
            for (Node node = static_cast<Node>(row) * size; node < (row + 1) * size; ++node) {
                if (before[node] > 0) {
                    const auto round = grid_.neighbours(node);
                    const float sides = before[round[0]] + before[round[2]] + before[round[4]] + before[round[6]];
                    heights_[node] += diffusion * (sides - 4 * before[node]);
                }
            }
        });
    }

    CubeGrid grid_;
    std::uint64_t seed_;
    Crust crust_; ///< Its thickness is counted from the shore's.
    std::vector<float> areas_;
    std::vector<float> heights_;
    double hillslope_area_; ///< Smaller catchments have no channel, so the ground is no steeper for them.
};

} // namespace

double mountains_of(const PlanetSettings& settings) {
    // A small planet has mountains that are large for its size, as games want them.
    const double usual =
        std::min(0.04 * settings.radius, 7000 * power(std::min(1.0, settings.radius / 6'371'000), 0.4));
    return settings.mountains.value_or(std::round(usual));
}

Continents seeded_continents(const PlanetSettings& settings, std::uint64_t seed, const Context& context) {
    constexpr int coarsest = 48;
    constexpr double hillslope_metres = 150;
    std::vector<int> sizes{drainage_size_of(settings)};
    while (sizes.back() / 2 >= coarsest) {
        sizes.push_back(sizes.back() / 2);
    }
    const int finest = sizes.front();
    const float shore = shore_thickness(seed, settings.ocean);
    Continents continents;
    for (const int size : std::views::reverse(sizes)) {
        ErodingLand land(size, seed, shore, hillslope_metres / settings.radius);
        if (continents.size > 0) {
            land.refine(continents);
        }
        const int steps = continents.size > 0 ? 4 : 12;
        for (int step = 0; step < steps; ++step) {
            context.progress("Eroding the continents", square(1.0 * size / finest) * (0.25 + 0.75 * step / steps));
            land.erode(step);
        }
        continents =
            size < finest ? land.land() : Continents{settings, seed, size, land.in_metres(mountains_of(settings))};
    }
    return continents;
}

} // namespace headwater
