#include "ground/flow_tree.hpp"

#include <utility>

namespace headwater {

FlowTree gather_flow(std::vector<Node> receivers, std::vector<float> amounts) {
    constexpr std::uint8_t done = 255;
    FlowTree tree{.receivers = std::move(receivers), .gathered = std::move(amounts)};
    const auto count = static_cast<Node>(tree.receivers.size());
    std::vector<std::uint8_t> waiting(count);
    for (Node node = 0; node < count; ++node) {
        waiting[tree.receivers[node]] += tree.receivers[node] != node ? 1 : 0;
    }
    tree.downstream.reserve(count);
    for (Node start = 0; start < count; ++start) {
        for (Node node = start; waiting[node] == 0; node = tree.receivers[node]) {
            tree.downstream.push_back(node);
            waiting[node] = done;
            if (const Node next = tree.receivers[node]; next != node) {
                --waiting[next];
                tree.gathered[next] += tree.gathered[node];
            }
        }
    }
    return tree;
}

} // namespace headwater
