#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/corridors.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "core/tiles.hpp"
#include "verify/checks.hpp"

namespace headwater {
namespace {

using Mask = SparseGrid<std::uint8_t>;

std::vector<Window> squares_of(const Grid& grid) {
    std::vector<Window> squares;
    for (int row = 0; row < grid.rows; row += fingerprint_size) {
        for (int column = 0; column < grid.columns; column += fingerprint_size) {
            squares.push_back(Window{column, row, fingerprint_size, fingerprint_size}.clipped(grid.whole()));
        }
    }
    return squares;
}

Fingerprint fingerprint_of(const Heightmap& ground, const Mask& corridors, Window square) {
    constexpr auto size = static_cast<std::size_t>(fingerprint_size);
    const std::vector<std::uint8_t> mask =
        corridors.touches(square) ? values_in(corridors, square) : std::vector<std::uint8_t>();
    Fingerprint print;
    std::array<double, size> sums{};
    std::array<double, size> moments{};
    std::array<float, size> line{};
    for (int row = 0; row < square.rows; ++row) {
        std::ranges::copy(ground.samples().subspan(ground.window().slot(square.column, square.row + row),
                                                   static_cast<std::size_t>(square.columns)),
                          line.begin());
        if (!mask.empty()) {
            std::ranges::transform(std::span(mask).subspan(square.slot(square.column, square.row + row),
                                                           static_cast<std::size_t>(square.columns)),
                                   line, line.begin(),
                                   [](std::uint8_t masked, float height) { return masked != 0 ? 0 : height; });
        }
        print.hash = XXH3_64bits_withSeed(line.data(), sizeof(line), print.hash);
        for (std::size_t i = 0; i < size; ++i) {
            const float height = std::isnan(line[i]) ? 0 : line[i];
            sums[i] += height;
            moments[i] += static_cast<double>(height) * row;
        }
    }
    for (std::size_t i = 0; i < size; ++i) {
        print.sum += sums[i];
        print.column_moment += sums[i] * static_cast<double>(i);
        print.row_moment += moments[i];
    }
    return print;
}

/// The centre of a change is exact where the change is all up or all down.
Fault changed_square(const Inspection& inspection, Window square, const Fingerprint& was, const Fingerprint& is) {
    const double change = is.sum - was.sum;
    const auto centre = [&](double moment, int count) {
        return change == 0 ? (count - 1) / 2.0 : std::clamp(moment / change, 0.0, count - 1.0);
    };
    const Vec2 at = inspection.grid->local(square.column + centre(is.column_moment - was.column_moment, square.columns),
                                           square.row + centre(is.row_moment - was.row_moment, square.rows));
    const double volume = change * inspection.grid->cell_x * inspection.grid->cell_y;
    return fault_at(at, inspection, std::abs(volume), "m³",
                    fmt::format("ground outside the corridors has changed, by {:+.4g} m³ in all", volume));
}

/// The greatest difference from the baked ground in one square, if the edited file's rounding cannot explain it.
std::optional<Fault> edited_square(const Inspection& inspection, Window square, const Heightmap& baked,
                                   const Mask& corridors) {
    constexpr double float_rounding = 1e-3;
    double worst = 0;
    std::size_t count = 0;
    Vec2 at;
    for_each_sample(square, [&](int column, int row) {
        // Most formats cannot hold NoData, so whatever stands in its place is no change.
        const float was = baked.at(column, row);
        const float is = inspection.ground->at(column, row);
        const double change = std::isnan(is) ? std::abs(was) + 1 : std::abs(is - was);
        if (change > inspection.slack + float_rounding && corridors.at(column, row) == 0) {
            ++count;
            at = change > worst ? inspection.grid->local(column, row) : at;
            worst = std::max(worst, change);
        }
    });
    if (count == 0) {
        return std::nullopt;
    }
    return fault_at(
        at, inspection, worst, "m",
        fmt::format("ground outside the corridors has changed, by up to {:.2f} m, at {} samples", worst, count));
}

/// The other checks pass over NoData, so a hole punched through a river must be found here.
std::optional<Fault> holed_square(const Inspection& inspection, Window square, const World& world,
                                  const Mask& corridors) {
    std::size_t count = 0;
    Vec2 sum;
    for_each_sample(corridors.touches(square) ? square : Window{}, [&](int column, int row) {
        if (std::isnan(inspection.ground->at(column, row)) &&
            !std::isnan(std::fmax(world.ground.at(column, row), world.before.at(column, row)))) {
            ++count;
            sum += inspection.grid->local(column, row);
        }
    });
    if (count == 0) {
        return std::nullopt;
    }
    const double area = static_cast<double>(count) * inspection.grid->cell_x * inspection.grid->cell_y;
    return fault_at(sum / static_cast<double>(count), inspection, area, "m²",
                    fmt::format("{:.0f} m² of ground have become NoData", area));
}

} // namespace

std::vector<Fingerprint> fingerprints_of(const Heightmap& ground, const Mask& changeable) {
    const std::vector<Window> squares = squares_of(ground.grid());
    std::vector<Fingerprint> prints(squares.size());
    parallel_for(squares.size(), [&](std::size_t i) { prints[i] = fingerprint_of(ground, changeable, squares[i]); });
    return prints;
}

std::vector<Fingerprint> fingerprints_of(const Heightmap& ground, const Solution& solution) {
    return fingerprints_of(ground, changeable_samples(solution, ground.grid()));
}

Mask changeable_samples(const Solution& solution, const Grid& grid) {
    Mask mask = corridor_mask(centrelines_of(solution), grid);
    for (const Grading& grading : solution.gradings) {
        for_each_sample_inside(grading.footprint, {}, grid, [&](int column, int row) { mask(column, row) = 1; });
    }
    return mask;
}

Check check_untouched(const Inspection& inspection, const World& world, const Mask& changeable,
                      const std::vector<Fingerprint>& uncarved) {
    Check check{"untouched",
                "Outside the design corridors and road works, every sample keeps its height to the bit. No sample "
                "anywhere becomes NoData.",
                world.ground.window().size()};
    const std::vector<Window> squares = squares_of(*inspection.grid);
    const std::vector<Fingerprint> prints = fingerprints_of(world.ground, changeable);
    std::vector<std::optional<Fault>> faults(squares.size());
    parallel_for(squares.size(), [&](std::size_t i) {
        if (auto hole = holed_square(inspection, squares[i], world, changeable)) {
            faults[i] = std::move(hole);
        } else if (prints[i].hash != uncarved.at(i).hash) {
            faults[i] = changed_square(inspection, squares[i], uncarved[i], prints[i]);
        } else if (inspection.ground != &world.ground) {
            faults[i] = edited_square(inspection, squares[i], world.ground, changeable);
        }
    });
    for (const auto& fault : faults) {
        if (fault) {
            check.faults.push_back(*fault);
        }
    }
    return check;
}

} // namespace headwater
