#include <algorithm>
#include <cstddef>
#include <tuple>

#include "verify/water/welded.hpp"

// The points are indexed, and each triangle finds its own. An index of the triangles' boxes would be slow on the long,
// thin ones that span lakes.
namespace headwater::water_checks {
namespace {

/// Whether a point is left of the line from `a` to `b`. Swapping those always gives the other answer, even on the line.
bool is_left(Vec2 a, Vec2 b, Vec2 point) {
    return std::tie(a.x, a.y) < std::tie(b.x, b.y) ? cross(b - a, point - a) >= 0 : cross(a - b, point - b) < 0;
}

/// An anticlockwise triangle in plan.
struct Outline {
    Vec2 a;
    Vec2 b;
    Vec2 c;
    Box bounds;

    [[nodiscard]] bool holds(Vec2 p) const {
        return bounds.contains(p) && is_left(a, b, p) && is_left(b, c, p) && is_left(c, a, p);
    }
    /// Whether no side has all of a box to its right.
    [[nodiscard]] bool may_touch(const Box& box) const {
        const auto reaches = [&](Vec2 from, Vec2 to) {
            return is_left(from, to, {to.y > from.y ? box.low.x : box.high.x, to.x < from.x ? box.low.y : box.high.y});
        };
        return reaches(a, b) && reaches(b, c) && reaches(c, a);
    }
};

/// A k-d tree. Node n has the children 2n and 2n + 1, which each hold half of its points.
class PointTree {
  public:
    struct Entry {
        Vec2 at;
        std::uint32_t index = 0;
    };

    explicit PointTree(std::span<const Vec2> points) : boxes_(4 * (points.size() / leaf_size + 1)) {
        entries_.reserve(points.size());
        for (const Vec2 point : points) {
            entries_.push_back({point, static_cast<std::uint32_t>(entries_.size())});
        }
        build(1, entries_);
    }

    template <typename Visit> void within(const Outline& outline, const Visit& visit) const {
        search(1, entries_, outline, visit);
    }

  private:
    static constexpr std::size_t leaf_size = 24;
    static constexpr std::size_t least_for_a_thread = 20'000;

    void build(std::size_t node, std::span<Entry> entries) {
        Box box;
        for (const Entry& entry : entries) {
            box.include(entry.at);
        }
        boxes_[node] = box;
        if (entries.size() <= leaf_size) {
            return;
        }
        const auto axis = box.high.x - box.low.x > box.high.y - box.low.y ? &Vec2::x : &Vec2::y;
        const std::size_t half = entries.size() / 2;
        std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [axis](const Entry& entry) { return entry.at.*axis; });
        const auto build_child = [&](std::size_t i) {
            build(2 * node + i, i == 0 ? entries.first(half) : entries.subspan(half));
        };
        if (entries.size() >= least_for_a_thread) {
            parallel_for(2, build_child);
        } else {
            build_child(0);
            build_child(1);
        }
    }

    template <typename Visit>
    void search(std::size_t node, std::span<const Entry> entries, const Outline& outline, const Visit& visit) const {
        while (entries.size() > leaf_size) {
            const std::size_t half = entries.size() / 2;
            const bool first = outline.bounds.overlaps(boxes_[2 * node]);
            const bool second = outline.bounds.overlaps(boxes_[2 * node + 1]);
            if (first == second) {
                if (!first || !outline.may_touch(boxes_[node])) {
                    return;
                }
                search(2 * node, entries.first(half), outline, visit);
            }
            node = 2 * node + (second ? 1 : 0);
            entries = second ? entries.subspan(half) : entries.first(half);
        }
        for (const Entry& entry : entries) {
            if (outline.holds(entry.at)) {
                visit(entry);
            }
        }
    }

    std::vector<Entry> entries_;
    std::vector<Box> boxes_;
};

} // namespace

std::vector<Hit> probe(const Welded& surface, std::span<const Vec2> points) {
    if (surface.tangled || points.empty()) {
        return {};
    }
    const PointTree tree(points);
    return gather<Hit>(surface.triangles.size(), [&](std::size_t i, std::vector<Hit>& hits) {
        const std::array<Vec3, 3> corners = surface.corners(i);
        const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (normal.z <= 0) {
            return;
        }
        Outline outline{corners[0].plan(), corners[1].plan(), corners[2].plan()};
        for (const Vec3 corner : corners) {
            outline.bounds.include(corner.plan());
        }
        tree.within(outline, [&](const PointTree::Entry& entry) {
            const double height = corners[0].z - dot(entry.at - outline.a, normal.plan()) / normal.z;
            hits.push_back({entry.index, static_cast<std::uint32_t>(i), height});
        });
    });
}

} // namespace headwater::water_checks
