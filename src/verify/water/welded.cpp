#include "verify/water/welded.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/random.hpp"
#include "verify/sites.hpp"

namespace headwater::water_checks {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// Numbers distinct positions, and groups those within `weld_distance`, by hashing the small square that each is in.
class Welder {
  public:
    Welder(Welded& surface, std::size_t most) : surface_(&surface), last_(std::bit_ceil(2 * most + 1), none) {
        surface.points.reserve(most);
        previous_.reserve(most);
    }

    std::uint32_t number(Vec3 at) {
        std::vector<Vec3>& points = surface_->points;
        std::uint32_t& last = last_in(square(at.x), square(at.y));
        for (std::uint32_t i = last; i != none; i = previous_[i]) {
            if (points[i] == at) {
                return i;
            }
        }
        const std::uint32_t added = groups_.add();
        for (auto x = square(at.x - weld_distance); x <= square(at.x + weld_distance); ++x) {
            for (auto y = square(at.y - weld_distance); y <= square(at.y + weld_distance); ++y) {
                for (std::uint32_t i = last_in(x, y); i != none; i = previous_[i]) {
                    if (length(points[i] - at) <= weld_distance && groups_.of(i) != groups_.of(added)) {
                        groups_.join(i, added);
                        pairs_.push_back({i, added});
                    }
                }
            }
        }
        points.push_back(at);
        previous_.push_back(last);
        last = added;
        return added;
    }

    /// Call it once all triangles are in.
    void finish() {
        const std::vector<Vec3>& points = surface_->points;
        surface_->one.resize(points.size());
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            surface_->one[i] = groups_.of(i);
        }
        // The ends of a very short edge leave no gap.
        Groups joined(points.size());
        for (const auto [a, b, c] : surface_->triangles) {
            for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
                if (surface_->one[from] == surface_->one[to]) {
                    joined.join(from, to);
                }
            }
        }
        for (const auto [a, b] : pairs_) {
            if (joined.of(a) != joined.of(b)) {
                surface_->near_misses.push_back({points[b].plan(), length(points[b] - points[a])});
            }
        }
    }

  private:
    /// Round coordinates fall in the middle of a square, where no neighbour need be searched.
    static std::int64_t square(double metres) { return static_cast<std::int64_t>(std::floor(metres * 16 + 0.5)); }
    std::uint32_t& last_in(std::int64_t x, std::int64_t y) { return last_[stir(stir(0, x), y) & (last_.size() - 1)]; }

    Welded* surface_;
    std::vector<std::uint32_t> last_;
    std::vector<std::uint32_t> previous_;
    Groups groups_;
    std::vector<std::array<std::uint32_t, 2>> pairs_; ///< Of points that were welded.
};

void add_chunk(Welded& surface, Welder& welder, const Mesh& chunk) {
    std::vector<std::uint32_t> numbers(chunk.vertices.size());
    std::ranges::transform(chunk.vertices, numbers.begin(),
                           [&](const Vertex& vertex) { return is_sane(vertex.at) ? welder.number(vertex.at) : none; });
    std::uint32_t last_sound = none;
    for (Triangle triangle : chunk.triangles) {
        for (std::uint32_t& corner : triangle) {
            corner = corner < numbers.size() ? numbers[corner] : none;
            last_sound = corner != none ? corner : last_sound;
        }
        if (std::ranges::max(triangle) != none) {
            surface.triangles.push_back(triangle);
        } else {
            surface.broken.push_back({last_sound != none ? surface.points[last_sound].plan() : Vec2{}, 1});
        }
    }
}

void weld(Welded& surface, std::span<const Mesh> chunks) {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const Mesh& chunk : chunks) {
        vertices += chunk.vertices.size();
        triangles += chunk.triangles.size();
    }
    surface.triangles.reserve(triangles);
    Welder welder(surface, vertices);
    for (const Mesh& chunk : chunks) {
        add_chunk(surface, welder, chunk);
    }
    welder.finish();
}

/// A triangle's side, listed under its lower-numbered end.
struct Side {
    std::uint32_t other_end = 0;
    std::uint32_t triangle : 31 = 0;
    std::uint32_t forward : 1 = 0;
};

template <typename Visit> void for_each_side(const Welded& surface, const Visit& visit) {
    for (std::uint32_t i = 0; i < surface.triangles.size(); ++i) {
        const std::uint32_t a = surface.one[surface.triangles[i][0]];
        const std::uint32_t b = surface.one[surface.triangles[i][1]];
        const std::uint32_t c = surface.one[surface.triangles[i][2]];
        if (a != b && b != c && c != a) {
            for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
                visit(std::min(from, to), Side{std::max(from, to), i, from < to ? 1U : 0U});
            }
        }
    }
}

void note_edge(Welded& surface, std::uint32_t end, std::span<const Side> sides) {
    ++surface.edges;
    if (sides.size() == 1) {
        const std::uint32_t other = sides[0].other_end;
        surface.rim.push_back(sides[0].forward != 0 ? std::array{end, other} : std::array{other, end});
    } else if (sides.size() > 2 || sides[0].forward == sides[1].forward) {
        const Vec3 a = surface.points[end];
        const Vec3 b = surface.points[sides[0].other_end];
        (sides.size() > 2 ? surface.crowded : surface.creased).push_back({mix(a.plan(), b.plan(), 0.5), length(b - a)});
    }
}

void pair_sides(Welded& surface) {
    std::vector<std::size_t> start(surface.points.size() + 1);
    for_each_side(surface, [&](std::uint32_t end, Side /*side*/) { ++start[end]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    std::vector<Side> sides(start.back());
    for_each_side(surface, [&](std::uint32_t end, Side side) { sides[--start[end]] = side; });

    Groups sheets(surface.triangles.size());
    for (std::uint32_t end = 0; end < surface.points.size(); ++end) {
        auto rest = std::span(sides).subspan(start[end], start[end + 1] - start[end]);
        std::ranges::sort(rest, {}, &Side::other_end);
        while (!rest.empty()) {
            std::size_t count = 1;
            for (; count < rest.size() && rest[count].other_end == rest[0].other_end; ++count) {
                sheets.join(rest[0].triangle, rest[count].triangle);
            }
            note_edge(surface, end, rest.first(count));
            rest = rest.subspan(count);
        }
    }
    surface.sheet.resize(surface.triangles.size());
    for (std::uint32_t i = 0; i < surface.sheet.size(); ++i) {
        surface.sheet[i] = sheets.of(i);
    }
}

bool is_tangled(const Welded& surface) {
    constexpr double most_layers = 8;
    Box bounds;
    double area = 0;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        const auto [a, b, c] = surface.corners(i);
        area += std::abs(cross(b - a, c - a).z) / 2;
        for (const Vec3 corner : {a, b, c}) {
            bounds.include(corner.plan());
        }
    }
    return area > most_layers * (bounds.high.x - bounds.low.x) * (bounds.high.y - bounds.low.y);
}

} // namespace

bool is_sane(Vec3 local) {
    constexpr double farthest = 1e9;
    return dot(local, local) < farthest * farthest;
}

Welded::Welded(std::span<const Mesh> chunks) {
    weld(*this, chunks);
    pair_sides(*this);
    tangled = is_tangled(*this);
}

} // namespace headwater::water_checks
