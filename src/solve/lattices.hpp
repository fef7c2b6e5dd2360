#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "solve/site.hpp"

// The inner steps of the two searches that move a line, on the widest vectors that the processor has. Every width gives
// the same bits.
namespace headwater {

/// One node of `fit_line_and_level`, whose states are an offset and a water level.
struct LatticeStage {
    static constexpr std::size_t levels = 32;
    /// The most offsets that the line may cross between two nodes.
    static constexpr int widest_swerve = 3;
    using Costs = std::array<float, levels>;
    /// What one step between two nodes costs: `fixed`, plus `metres` times its site's price.
    struct Step {
        float fixed = 0;
        float metres = 0;
    };
    /// To one site, from each offset in reach, the rightmost first.
    using Steps = std::array<Step, 2 * widest_swerve + 1>;

    std::span<const Costs> before; ///< At the sites of the node before.
    std::span<const Site> sites;
    int shift = 0; ///< The site of the node before that has the offset of `sites[0]`.
    std::span<const Steps> steps;
    std::array<std::size_t, levels> not_lower{}; ///< For each level, the first before it that water may come from.
    std::array<float, levels + 1> bottoms{};     ///< Of each level, and then the top of the last.
};

/// Sets the least cost of each level at each site.
void advance_lattice(const LatticeStage& stage, std::span<LatticeStage::Costs> costs);

/// One node of `fit_bends`, whose states are the choices at two successive nodes.
struct BendStage {
    static constexpr std::size_t choices = 7;
    /// A value for each choice, and a spare that fills the vector.
    using Row = std::array<double, choices + 1>;
    using Table = std::array<Row, choices>;
    using Points = std::array<Vec2, choices>;
    /// The ways from each choice at one node to each at the next.
    struct Ways {
        Table metres;
        Table east; ///< Of the heading.
        Table north;
    };

    double weight = 0; ///< Of a bend's price.
    double width = 0;
    double least_radius = 0;
    Row prices{}; ///< Of the choices at the next node.
};

void find_ways(const BendStage::Points& from, const BendStage::Points& to, BendStage::Ways& ways);

/// Moves `costs` on by a node. `earlier` gets the best choice at the node before, for each new state.
void advance_bends(const BendStage& stage, const BendStage::Ways& arriving, const BendStage::Ways& onward,
                   BendStage::Table& costs, BendStage::Table& earlier);

} // namespace headwater
