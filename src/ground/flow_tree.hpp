#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace headwater {

using Node = std::uint32_t;

/// Where each node of a grid or a sphere sends its water. An outlet is its own receiver, and there are no loops.
struct FlowTree {
    std::vector<Node> receivers;
    std::vector<Node> downstream; ///< All the nodes, each before its receiver.
    std::vector<float> gathered;  ///< The sum of `amounts` over all that drains through each node, itself included.
};

/// `amounts` is what each node adds, such as its area or its runoff.
[[nodiscard]] FlowTree gather_flow(std::vector<Node> receivers, std::vector<float> amounts);

} // namespace headwater
