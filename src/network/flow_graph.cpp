#include "network/flow_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace headwater {

std::size_t FlowGraph::add_course(std::size_t points) {
    courses_.push_back({.gains = std::vector<double>(points)});
    return courses_.size() - 1;
}

void FlowGraph::join(std::size_t course, Link into) {
    if (!leads(into, {course, courses_[course].gains.size()})) {
        courses_[course].into = into;
    }
}

void FlowGraph::divert(Link at, double share, std::optional<Link> to) {
    if (to && leads(*to, at)) {
        return;
    }
    auto& diversions = courses_[at.course].diversions;
    diversions.insert(std::ranges::upper_bound(diversions, at.point, {}, &Diversion::point), {at.point, share, to});
}

bool FlowGraph::leads(Link from, Link to) const {
    for (std::vector pending{from}; !pending.empty();) {
        const Link link = pending.back();
        pending.pop_back();
        if (link.course == to.course && link.point <= to.point) {
            return true;
        }
        for (const Diversion& diversion : courses_[link.course].diversions) {
            if (diversion.to && diversion.point >= link.point) {
                pending.push_back(*diversion.to);
            }
        }
        if (const auto into = courses_[link.course].into) {
            pending.push_back(*into);
        }
    }
    return false;
}

void FlowGraph::pour(Link at, double amount) {
    std::vector<std::pair<Link, double>> pending{{at, amount}};
    while (!pending.empty()) {
        auto [link, left] = pending.back();
        pending.pop_back();
        Course& course = courses_[link.course];
        course.gains[link.point] += left;
        for (const Diversion& diversion : course.diversions) {
            if (diversion.point >= link.point) {
                const double taken = left * diversion.share;
                course.gains[diversion.point] -= taken;
                left -= taken;
                if (diversion.to) {
                    pending.emplace_back(*diversion.to, taken);
                }
            }
        }
        if (course.into) {
            pending.emplace_back(*course.into, left);
        }
    }
}

void FlowGraph::pour_along(std::size_t course, const std::vector<double>& flows) {
    double before = 0;
    for (std::size_t i = 0; i < flows.size(); before = flows[i++]) {
        if (flows[i] != before) {
            pour({course, i}, flows[i] - before);
        }
    }
}

std::vector<double> FlowGraph::flows(std::size_t course) const {
    std::vector<double> sums = courses_[course].gains;
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return sums;
}

} // namespace headwater
