#include "bake/gate/shapes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace headwater::gate {
namespace {

Box both(const Box& a, const Box& b) {
    return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
            {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}

std::vector<Ring> with_outline(std::vector<Ring> holes, const Ring& outline) {
    holes.push_back(outline);
    return holes;
}

} // namespace

Box box_round(std::span<const Vec2> points) {
    Box box;
    std::ranges::for_each(points, [&](Vec2 point) { box.include(point); });
    return box;
}

Region::Region(const Ring& outline, std::vector<Ring> holes) : Region(with_outline(std::move(holes), outline)) {}

Region::Region(std::span<const Ring> rings) {
    std::size_t sides = 0;
    for (const Ring& ring : rings) {
        bounds_ = both(bounds_, box_round(ring));
        sides += ring.size();
    }
    constexpr std::size_t most_bands = 4096;
    bands_.resize(std::min(1 + sides / 8, most_bands));
    for (const Ring& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Side side{ring[i], ring[(i + 1) % ring.size()]};
            const std::size_t last = band_of(std::max(side.from.y, side.to.y));
            for (std::size_t band = band_of(std::min(side.from.y, side.to.y)); band <= last; ++band) {
                bands_[band].push_back(side);
            }
        }
    }
}

std::size_t Region::band_of(double y) const {
    const double share = (y - bounds_.low.y) / (bounds_.high.y - bounds_.low.y + 1);
    return static_cast<std::size_t>(share * static_cast<double>(bands_.size() - 1));
}

bool Region::contains(Vec2 point) const {
    const auto passes_east = [point](const Side& side) {
        const auto [a, b] = side;
        return (a.y > point.y) != (b.y > point.y) && mix(a.x, b.x, (point.y - a.y) / (b.y - a.y)) > point.x;
    };
    return bounds_.contains(point) && std::ranges::count_if(bands_[band_of(point.y)], passes_east) % 2 == 1;
}

bool Region::reaches(Vec2 point, double slack) const {
    if (!bounds_.grown(slack).contains(point)) {
        return false;
    }
    const auto close = [&](const Side& side) {
        return distance(point, mix(side.from, side.to, nearest_share(side.from, side.to, point))) <= slack;
    };
    bool reached = contains(point);
    const std::size_t last = band_of(std::min(point.y + slack, bounds_.high.y));
    for (std::size_t band = band_of(std::max(point.y - slack, bounds_.low.y)); !reached && band <= last; ++band) {
        reached = std::ranges::any_of(bands_[band], close);
    }
    return reached;
}

BoxIndex::BoxIndex(const std::vector<Box>& boxes) : order_(boxes.size()), tree_(2 * std::bit_ceil(boxes.size())) {
    std::iota(order_.begin(), order_.end(), 0);
    const std::size_t leaves = tree_.size() / 2;
    const auto place = [&](std::size_t i) {
        return order_.begin() + static_cast<std::ptrdiff_t>(std::min(i, order_.size()));
    };
    // Each level halves its runs of boxes, by turns along x and y.
    for (std::size_t run = leaves; run > 1; run /= 2) {
        const auto axis = std::countr_zero(run) % 2 == 0 ? &Vec2::x : &Vec2::y;
        for (std::size_t first = 0; first < order_.size(); first += run) {
            std::nth_element(place(first), place(first + run / 2), place(first + run),
                             [&](std::size_t a, std::size_t b) { return boxes[a].low.*axis < boxes[b].low.*axis; });
        }
    }
    for (std::size_t i = 0; i < order_.size(); ++i) {
        tree_[leaves + i] = boxes[order_[i]];
    }
    for (std::size_t node = leaves - 1; node > 0; --node) {
        tree_[node] = both(tree_[2 * node], tree_[2 * node + 1]);
    }
}

std::vector<std::size_t> BoxIndex::overlapping(const Box& box) const {
    std::vector<std::size_t> found;
    const std::size_t leaves = tree_.size() / 2;
    for (std::vector<std::size_t> pending{1}; !pending.empty();) {
        const std::size_t node = pending.back();
        pending.pop_back();
        if (!tree_[node].overlaps(box)) {
            continue;
        }
        if (node >= leaves) {
            found.push_back(order_[node - leaves]);
        } else {
            pending.insert(pending.end(), {2 * node, 2 * node + 1});
        }
    }
    std::ranges::sort(found);
    return found;
}

} // namespace headwater::gate
