#include "ground/foundations.hpp"

#include <cmath>
#include <utility>

#include "core/random.hpp"
#include "ground/landform.hpp"
#include "ground/refine.hpp"

namespace headwater {
namespace {

/// Land is eroded this far past the map, so that its edge cuts through ordinary hills.
constexpr double eroded_margin = 300;
/// Land this near to a sketched floor stands above it, or a lower stream would leave the floor on a ledge.
constexpr double valley_side = 280;
constexpr double least_side_slope = 0.06;
/// The share of the relief by which the sea has risen into the valleys, which makes bays and headlands. On a low coast
/// it is less.
constexpr double drowning = 0.03;
/// The share of the relief that the open sea's depth nears.
constexpr double sea_depth = 0.25;

/// A small map shows part of a wider landscape, since squeezing the whole relief into it would make cliffs.
Box eroded_area(const ReliefSettings& settings) {
    const double least_width = has_coast(settings.landform) ? 0 : std::min(12 * settings.relief, 8000.0);
    const Vec2 extra{std::max(eroded_margin, (least_width - settings.size.x) / 2),
                     std::max(eroded_margin, (least_width - settings.size.y) / 2)};
    return {Vec2{} - extra, settings.size + extra};
}

Vec2 seeded_edge_point(const Box& area, std::uint64_t seed) {
    return area.clamp(mix(area.low, area.high, 0.5) + seeded_heading(seed) * (distance(area.low, area.high) / 2));
}

double valley_relief(const ReliefSettings& settings) { return wear_of(settings.landform).valleys * settings.relief; }

std::vector<ValleyCourse> courses_of(std::span<const Sketch> sketches, const ReliefSettings& settings,
                                     std::uint64_t seed) {
    const Box map{{0, 0}, settings.size};
    return plan_valleys(ending_at_the_coast(sketches, settings.landform, map, stir(seed, 1)),
                        {.map = map,
                         .seed = stir(seed, 2),
                         .relief = valley_relief(settings),
                         .to_edge = !has_coast(settings.landform)});
}

/// It narrows to nothing at a mouth, where the floor is low and may meet the sea.
Heightmap nearness_to(const std::vector<ValleyCourse>& courses, const Grid& grid) {
    constexpr double widest = 1500;
    constexpr std::size_t points_a_step = 4;
    Heightmap near(grid);
    std::ranges::fill(near.samples(), 0);
    for (const ValleyCourse& course : courses) {
        for (std::size_t i = 0; i < course.points.size(); i += points_a_step) {
            const ValleyPoint& point = course.points[i];
            const Vec2 centre = point.at - grid.origin();
            const double radius = std::min(widest, distance(point.at, course.points.back().at));
            if (point.level <= 0 || radius == 0) {
                continue;
            }
            for_each_sample(grid.samples_in(Box::around(centre, radius)), [&](int column, int row) {
                const double share = smoothstep(radius, radius / 5, distance(grid.local(column, row), centre));
                near(column, row) = std::max(near(column, row), static_cast<float>(share));
            });
        }
    }
    return near;
}

} // namespace

Foundations::Foundations(const ReliefSettings& settings, std::uint64_t seed, std::span<const Sketch> sketches)
    : settings_(settings), seed_(seed), area_(eroded_area(settings)), courses_(courses_of(sketches, settings, seed)),
      valleys_(courses_, stir(seed, 3), valley_relief(settings)),
      way_out_(courses_.empty() ? seeded_edge_point(area_, stir(seed, 4))
                                : area_.clamp(courses_.front().points.back().at)),
      sketched_(nearness_to(courses_, grid(128))) {}

Grid Foundations::grid(double spacing) const {
    const Vec2 low{std::floor(area_.low.x / spacing), std::floor(area_.low.y / spacing)};
    const Vec2 high{std::ceil(area_.high.x / spacing), std::ceil(area_.high.y / spacing)};
    return {.columns = static_cast<int>(high.x - low.x) + 1,
            .rows = static_cast<int>(high.y - low.y) + 1,
            .west = (low.x - 0.5) * spacing,
            .north = (high.y + 0.5) * spacing,
            .cell_x = spacing,
            .cell_y = spacing};
}

Erosion Foundations::lay(double spacing, const Heightmap* coarser) const {
    Heightmap ground(grid(spacing));
    Rock rock(ground.samples().size());
    const std::uint64_t seed = stir(seed_, std::llround(spacing * 1000));
    for_each_row_of(ground.grid(), [&](int row) { lay_row(row, coarser, seed, ground, rock); });
    return {std::move(ground), std::move(rock), seed};
}

void Foundations::lay_row(int row, const Heightmap* coarser, std::uint64_t seed, Heightmap& ground, Rock& rock) const {
    const Grid& nodes = ground.grid();
    const double spacing = nodes.cell();
    const FinerRow start = finer_row(nodes, row, coarser, seed);
    std::vector<float> sketched(start.points.size());
    const Grid& coarse = sketched_.grid();
    std::ranges::transform(start.points, sketched.begin(), [&](Vec2 at) {
        return static_cast<float>(sketched_.at_local(coarse.local_bounds().clamp(at - coarse.origin())));
    });
    const Tectonics land =
        tectonics_at(start.points, sketched, settings_.landform, {{0, 0}, settings_.size}, stir(seed_, 1));
    // An island's rivers would otherwise run straight to the nearest coast.
    const double first_knolls = has_coast(settings_.landform) ? 0.6 : 0.15;
    for (int column = 0; column < nodes.columns; ++column) {
        const Vec2 at = start.points[column];
        const double uplift = land.uplift[column];
        const double knoll = start.knolls[column];
        const double height =
            coarser != nullptr
                ? start.coarser[column] + 1.5 * spacing * knoll * std::min(1.0, uplift * settings_.relief / 150)
                : settings_.relief *
                      (0.1 * tilt_at(at) + 0.2 * uplift + first_knolls * std::min(1.0, 6 * uplift) * (1 + knoll));
        const Footing footing =
            footing_at(at, land.inland[column], uplift, spacing, !nodes.whole().grown(-1).contains(column, row));
        const std::size_t slot = nodes.whole().slot(column, row);
        ground(column, row) = static_cast<float>(footing.fixed ? footing.height : std::max(height, footing.height));
        rock.uplift[slot] = land.uplift[column];
        rock.lowest[slot] = static_cast<float>(footing.height);
        rock.fixed[slot] = footing.fixed ? 1 : 0;
    }
}

Foundations::Footing Foundations::footing_at(Vec2 point, double inland, double uplift, double spacing,
                                             bool on_edge) const {
    if (inland <= 0) {
        return {-settings_.relief * (std::min(drowning, 0.3 * uplift) + sea_depth * inland / (inland - 1)), true};
    }
    const auto floor = valleys_.floor_at(point);
    if (floor && floor->outside < 0.6 * spacing) {
        return {floor->height, true};
    }
    Footing footing;
    if (floor) {
        // The finer steps are free to cut into the rim that the coarser ones kept.
        const double side = std::min(valley_side, 6 * spacing);
        footing.height =
            floor->height + std::min(ruggedness_of(valley_relief(settings_)) * least_side_slope * floor->outside,
                                     least_side_slope * side + side - floor->outside);
    }
    if (on_edge) {
        // With sketches, the edge stands high, so that most of the land drains to them.
        const double share = (courses_.empty() ? 0 : 0.1) + 0.6 * tilt_at(point);
        return {std::max(footing.height, valley_relief(settings_) * share), true};
    }
    return footing;
}

double Foundations::tilt_at(Vec2 point) const {
    return has_coast(settings_.landform) ? 0 : 1.3 * distance(point, way_out_) / distance(area_.low, area_.high);
}

} // namespace headwater
