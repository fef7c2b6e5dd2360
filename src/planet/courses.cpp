#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <ranges>
#include <set>
#include <unordered_map>

#include "core/random.hpp"
#include "ground/noise.hpp"
#include "planet/cube_drainage.hpp"
#include "planet/river_graph.hpp"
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
            continents.force_features(directions, heights);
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
    const double surface = 4 * std::numbers::pi * square(kilometres);
    // No river is under 8 m wide, so a small planet has fewer.
    const double usual = std::max(surface / 30'000, std::min(1.0, surface / 2000));
    return continents.settings.min_catchment.value_or(std::max(usual, 12 * cell));
}

class CourseTracer {
  public:
    explicit CourseTracer(const RiverGraph& graph)
        : graph_(&graph), tree_(gather_flow(graph.receivers, graph.areas)), wet_(graph.receivers.size()),
          main_branches_(graph.receivers.size(), CubeGrid::none) {
        for (const Node node : tree_.downstream) {
            const bool starts = graph.is_drawn(node) || tree_.gathered[node] >= graph.least_catchment;
            wet_[node] = !graph.sea[node] && (starts || main_branches_[node] != CubeGrid::none);
            const Node next = tree_.receivers[node];
            Node& main = main_branches_[next];
            if (wet_[node] && next != node && (main == CubeGrid::none || rank(node) > rank(main))) {
                main = node;
            }
        }
        for (const RiverGraph::DrawnPoint& point : graph.drawn) {
            taken_names_.insert(point.name);
        }
    }

    [[nodiscard]] TracedCourses trace() && {
        for (const Node last : last_nodes()) {
            std::vector<Node> nodes;
            for (Node node = last; node != CubeGrid::none; node = main_branches_[node]) {
                nodes.push_back(node);
            }
            std::ranges::reverse(nodes);
            // A stub with under twice the least catchment has no tributary that needs it.
            if (nodes.size() > 2 || tree_.gathered[last] >= 2 * graph_->least_catchment || feeds_drawn(nodes)) {
                add_course(std::move(nodes));
            }
        }
        return std::move(traced_);
    }

  private:
    [[nodiscard]] std::pair<bool, float> rank(Node node) const {
        return {graph_->is_drawn(node) && tree_.receivers[node] == node + 1, tree_.gathered[node]};
    }

    /// Whether a disk's river flows into one of these.
    [[nodiscard]] bool feeds_drawn(std::span<const Node> nodes) const {
        const auto outlets = std::span(tree_.receivers).subspan(graph_->grid.count());
        return std::ranges::find_first_of(outlets, nodes) != outlets.end();
    }

    /// The last node that each river has to itself: the largest first, and a trunk before an equal tributary.
    [[nodiscard]] std::vector<Node> last_nodes() const {
        std::vector<Node> lasts;
        for (const Node node : std::views::reverse(tree_.downstream)) {
            const Node next = tree_.receivers[node];
            const bool lone_floor = next == node && main_branches_[node] == CubeGrid::none;
            if (wet_[node] && !lone_floor && (graph_->sea[next] || main_branches_[next] != node)) {
                lasts.push_back(node);
            }
        }
        std::ranges::stable_sort(lasts, std::greater{}, [&](Node node) { return tree_.gathered[node]; });
        return lasts;
    }

    [[nodiscard]] std::string name_from(Node source) {
        if (graph_->is_drawn(source)) {
            return graph_->drawn[source - graph_->grid.count()].name;
        }
        std::string name;
        while (name.empty() || taken_names_.contains(name)) {
            name = fmt::format("river-{}", ++numbered_);
        }
        return name;
    }

    void add_course(std::vector<Node> nodes) {
        RiverCourse course{.name = name_from(nodes.front())};
        course.nodes.reserve(nodes.size() + 1);
        for (const Node node : nodes) {
            course.nodes.push_back(
                {graph_->direction(node), graph_->yield * tree_.gathered[node], tree_.gathered[node]});
            course.drawn += graph_->is_drawn(node) && node == nodes.front() + course.drawn ? 1 : 0;
            owners_[node] = traced_.courses.size();
        }
        if (const Node next = tree_.receivers[nodes.back()]; next != nodes.back()) {
            CourseNode mouth = course.nodes.back();
            const bool by_trunk =
                graph_->is_drawn(nodes.back()) && graph_->drawn[nodes.back() - graph_->grid.count()].by_trunk;
            mouth.at = by_trunk ? unit(mouth.at * 2 - graph_->direction(nodes.back() - 1)) : graph_->direction(next);
            course.nodes.push_back(mouth);
            nodes.push_back(next);
            course.mouth = graph_->sea[next] ? Mouth{Mouth::Into::sea}
                                             : Mouth{Mouth::Into::river, traced_.courses[owners_.at(next)].name};
        }
        traced_.courses.push_back(std::move(course));
        traced_.nodes.push_back(std::move(nodes));
    }

    const RiverGraph* graph_;
    FlowTree tree_;
    std::vector<bool> wet_;           ///< Whether each node is in a river.
    std::vector<Node> main_branches_; ///< The node upstream of each in its own river.
    std::set<std::string> taken_names_;
    int numbered_ = 0;
    std::unordered_map<Node, std::size_t> owners_;
    TracedCourses traced_;
};

} // namespace

RiverGraph drain_continents(const Continents& continents, const Context& context) {
    const PlanetSettings& settings = continents.settings;
    context.progress("Draining the planet", 0);
    const CubeGrid grid(continents.size);
    const std::vector<float> ground = drained_ground(continents, grid);
    const double basin_depth = settings.basin_depth.value_or(std::ranges::max(ground) / 20);
    context.progress("Draining the planet", 0.3);
    RiverGraph graph{.grid = grid,
                     .receivers = route_water(grid, ground, continents.seed, static_cast<float>(basin_depth)),
                     .areas = cell_areas(grid, settings.radius / 1000),
                     .sea = std::vector<bool>(ground.size()),
                     .least_catchment = starting_catchment(continents),
                     .yield = 1000 * settings.rainfall * settings.runoff / seconds_a_year};
    for (Node node = 0; node < grid.count(); ++node) {
        graph.sea[node] = ground[node] <= 0;
    }
    context.progress("Draining the planet", 0.9);
    return graph;
}

TracedCourses trace_courses(const RiverGraph& graph) { return CourseTracer(graph).trace(); }

std::vector<RiverCourse> find_courses(const Continents& continents, const Context& context) {
    return trace_courses(drain_continents(continents, context)).courses;
}

} // namespace headwater
