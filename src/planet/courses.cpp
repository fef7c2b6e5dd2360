#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <unordered_map>

#include "core/random.hpp"
#include "ground/noise.hpp"
#include "planet/cube_drainage.hpp"
#include "planet/whole_planet.hpp"

namespace headwater {
namespace {

constexpr double seconds_a_year = 365.25 * 86'400;

/// The ground at each cell's centre, as far as the cells can tell it.
std::vector<float> drained_ground(const Continents& continents, const CubeGrid& grid) {
    constexpr float tie_break = 0.1F; // Metres. It gives a flat its own low ground.
    const PlanetSettings& settings = continents.settings;
    const bool sees_relief = mean_cell(settings.radius, grid.size()) < relief_size(settings) / 2;
    const Fractal swell{stir(continents.seed, 2), 24 * mean_cell(1, grid.size()), 5, 0.6F};
    std::vector<float> ground(grid.count());
    for_each_row(grid, [&](Node first, std::span<const Vec3> directions) {
        const auto heights = std::span(ground).subspan(first, directions.size());
        if (sees_relief) {
            continents.ground_at(directions, heights);
        } else {
            std::ranges::transform(directions, heights.begin(),
                                   [&](Vec3 at) { return static_cast<float>(continents.elevation_at(at)); });
        }
        std::vector<float> noise(directions.size());
        sample_noise(swell, directions, noise);
        std::ranges::transform(heights, noise, heights.begin(), [](float height, float value) {
            return height > 0 ? height + tie_break * (1 + value) : height;
        });
    });
    return ground;
}

/// Square kilometres.
double starting_catchment(const Continents& continents) {
    const double kilometres = continents.settings.radius / 1000;
    const double cell = square(mean_cell(kilometres, continents.size));
    const double usual = 4 * std::numbers::pi * square(kilometres) / 30'000;
    return continents.settings.min_catchment.value_or(std::max(usual, 12 * cell));
}

/// Cuts the tree of cells into rivers. At each junction, the larger branch keeps the river's name.
class CourseTracer {
  public:
    CourseTracer(const Continents& continents, std::span<const float> ground, const FlowTree& tree)
        : grid_(continents.size), ground_(ground), tree_(&tree), least_(starting_catchment(continents)),
          yield_(1000 * continents.settings.rainfall * continents.settings.runoff / seconds_a_year) {}

    [[nodiscard]] std::vector<RiverCourse> courses() {
        std::vector<RiverCourse> found;
        for (const Node last : last_cells()) {
            const std::vector<Node> cells = cells_up_from(last);
            // A stub with under twice the least catchment has no tributary that needs it.
            if (cells.size() > 2 || tree_->gathered[last] >= 2 * least_) {
                found.push_back(course_through(cells, found));
            }
        }
        return found;
    }

  private:
    [[nodiscard]] bool is_river(Node node) const { return ground_[node] > 0 && tree_->gathered[node] >= least_; }

    [[nodiscard]] Node main_branch(Node node) const {
        Node largest = CubeGrid::none;
        for (const Node next : grid_.neighbours(node)) {
            if (next != CubeGrid::none && tree_->receivers[next] == node && is_river(next) &&
                (largest == CubeGrid::none || tree_->gathered[next] > tree_->gathered[largest])) {
                largest = next;
            }
        }
        return largest;
    }

    /// The last cell that each river has to itself, the largest first.
    [[nodiscard]] std::vector<Node> last_cells() const {
        std::vector<Node> lasts;
        for (Node node = 0; node < grid_.count(); ++node) {
            const Node next = tree_->receivers[node];
            const bool lone_floor = next == node && is_river(node) && main_branch(node) == CubeGrid::none;
            if (is_river(node) && !lone_floor && (ground_[next] <= 0 || main_branch(next) != node)) {
                lasts.push_back(node);
            }
        }
        std::ranges::stable_sort(lasts, std::greater{}, [&](Node node) { return tree_->gathered[node]; });
        return lasts;
    }

    /// From the source down.
    [[nodiscard]] std::vector<Node> cells_up_from(Node last) const {
        std::vector<Node> cells;
        for (Node node = last; node != CubeGrid::none; node = main_branch(node)) {
            cells.push_back(node);
        }
        std::ranges::reverse(cells);
        return cells;
    }

    [[nodiscard]] RiverCourse course_through(const std::vector<Node>& cells, const std::vector<RiverCourse>& earlier) {
        RiverCourse course{.name = fmt::format("river-{}", earlier.size() + 1)};
        course.nodes.reserve(cells.size() + 1);
        for (const Node node : cells) {
            course.nodes.push_back({grid_.direction(node), yield_ * tree_->gathered[node], tree_->gathered[node]});
            owners_[node] = earlier.size();
        }
        if (const Node next = tree_->receivers[cells.back()]; next != cells.back()) {
            course.nodes.push_back({grid_.direction(next), course.nodes.back().discharge, course.nodes.back().catchment});
            course.mouth = ground_[next] <= 0 ? Mouth{Mouth::Into::sea}
                                              : Mouth{Mouth::Into::river, earlier[owners_.at(next)].name};
        }
        return course;
    }

    CubeGrid grid_;
    std::span<const float> ground_;
    const FlowTree* tree_;
    double least_; ///< Square kilometres.
    double yield_; ///< Cubic metres a second from each.
    std::unordered_map<Node, std::size_t> owners_;
};

} // namespace

std::vector<RiverCourse> find_courses(const Continents& continents, const Context& context) {
    if (continents.settings.rainfall * continents.settings.runoff == 0) {
        return {};
    }
    context.progress("Draining the planet", 0);
    const CubeGrid grid(continents.size);
    const std::vector<float> ground = drained_ground(continents, grid);
    const double basin_depth = continents.settings.basin_depth.value_or(std::ranges::max(ground) / 20);
    context.progress("Draining the planet", 0.3);
    const FlowTree tree = gather_flow(route_water(grid, ground, continents.seed, static_cast<float>(basin_depth)),
                                      cell_areas(grid, continents.settings.radius / 1000));
    context.progress("Draining the planet", 0.9);
    return CourseTracer(continents, ground, tree).courses();
}

} // namespace headwater
