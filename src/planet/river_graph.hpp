#pragma once

#include <string>
#include <vector>

#include "planet/continents.hpp"
#include "planet/cube.hpp"

namespace headwater {

/// Where a planet's water goes. Its nodes are the cells, and after them the points of the disks' rivers.
struct RiverGraph {
    struct DrawnPoint {
        Vec3 at;
        std::string name;      ///< Of its river, if it is the source.
        bool by_trunk = false; ///< It is the last, and lies beside the river that it joins.
    };

    CubeGrid grid;
    std::vector<Node> receivers;
    std::vector<float> areas; ///< Square kilometres that each node adds.
    std::vector<bool> sea;
    std::vector<DrawnPoint> drawn;
    double least_catchment = 0; ///< Square kilometres that start a river.
    double yield = 0;           ///< Cubic metres a second from each.

    [[nodiscard]] bool is_drawn(Node node) const { return node >= grid.count(); }
    [[nodiscard]] Vec3 direction(Node node) const {
        return is_drawn(node) ? drawn[node - grid.count()].at : grid.direction(node);
    }
};

[[nodiscard]] RiverGraph drain_continents(const Continents& continents, const Context& context);

struct TracedCourses {
    std::vector<RiverCourse> courses;
    std::vector<std::vector<Node>> nodes; ///< Of each course.
};

/// Cuts the graph into rivers. At a junction a disk's river keeps its name, or else the larger one does.
[[nodiscard]] TracedCourses trace_courses(const RiverGraph& graph);

} // namespace headwater
