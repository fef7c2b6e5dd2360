#include "planet/surface/ball_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

namespace headwater {
namespace {

constexpr std::size_t balls_in_a_leaf = 8;

Vec3 lower_corner(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec3 upper_corner(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }

} // namespace

BallTree::BallTree(std::vector<Entry> entries)
    : entries_(std::move(entries)), bounds_(2 * std::bit_ceil(entries_.size() / balls_in_a_leaf + 1)) {
    std::vector<Branch> pending{{.end = entries_.size()}};
    while (!entries_.empty() && !pending.empty()) {
        const Branch branch = pending.back();
        pending.pop_back();
        const auto own = std::span(entries_).subspan(branch.first, branch.end - branch.first);
        Bounds box{own[0].ball.centre, own[0].ball.centre};
        for (const auto& [ball, name] : own) {
            const Vec3 corner{ball.radius, ball.radius, ball.radius};
            box = {lower_corner(box.low, ball.centre - corner), upper_corner(box.high, ball.centre + corner)};
        }
        bounds_[branch.node] = box;
        if (own.size() > balls_in_a_leaf) {
            const Vec3 size = box.high - box.low;
            const auto longest =
                std::ranges::max({&Vec3::x, &Vec3::y, &Vec3::z}, {}, [&](double Vec3::* axis) { return size.*axis; });
            std::ranges::nth_element(own, own.begin() + std::ssize(own) / 2, {},
                                     [longest](const Entry& entry) { return entry.ball.centre.*longest; });
            pending.insert(pending.end(), {branch.lower(), branch.upper()});
        }
    }
}

void BallTree::find(const Ball& ball, std::vector<ValleyArc>& found) const {
    found.clear();
    const auto reaches = [&](Branch branch) {
        const Bounds& box = bounds_[branch.node];
        return ball.meets({lower_corner(upper_corner(ball.centre, box.low), box.high)});
    };
    std::array<Branch, 32> pending;
    std::size_t waiting = 0;
    if (!entries_.empty()) {
        pending[waiting++] = {.end = entries_.size()};
    }
    while (waiting > 0) {
        const Branch branch = pending[--waiting];
        if (!reaches(branch)) {
            continue;
        }
        if (branch.end - branch.first > balls_in_a_leaf) {
            pending[waiting++] = branch.lower();
            pending[waiting++] = branch.upper();
            continue;
        }
        for (std::size_t i = branch.first; i < branch.end; ++i) {
            if (entries_[i].ball.meets(ball)) {
                found.push_back(entries_[i].name);
            }
        }
    }
    std::ranges::sort(found);
}

} // namespace headwater
