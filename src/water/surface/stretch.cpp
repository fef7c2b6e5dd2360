#include <algorithm>
#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "core/triangulation.hpp"
#include "water/surface/net.hpp"
#include "water/surface/plots.hpp"

// A square triangulates the pegs within a margin of it. The constrained Delaunay triangulation is unique, so a
// triangle that no peg beyond the margin could break is the one that the whole map would give, and squares agree.
// Posts stand on the land between the waters. Their triangles are land, and they keep any from reaching far across it.
namespace headwater {
namespace {

/// In cells.
constexpr double least_margin = 24;

/// The part of a net that a square works from.
struct Excerpt {
    Excerpt(const Net& net, const Box& box) : sure(box) {
        // A string that reaches into the box may be blocked by another anywhere along its length.
        Box wide = box;
        for (const std::uint32_t string : net.strings_in(box)) {
            wide.include(net.pegs[net.strings[string][0]].at.plan());
            wide.include(net.pegs[net.strings[string][1]].at.plan());
        }
        pegs = net.pegs_in(wide);
        const auto inside = std::ssize(pegs);
        for (const std::uint32_t string : net.strings_in(wide)) {
            std::ranges::copy_if(strings.emplace_back(net.strings[string]), std::back_inserter(pegs),
                                 [&](std::uint32_t end) { return !wide.contains(net.pegs[end].at.plan()); });
        }
        std::ranges::sort(pegs.begin() + inside, pegs.end());
        std::ranges::inplace_merge(pegs, pegs.begin() + inside);
        pegs.erase(std::ranges::unique(pegs).begin(), pegs.end());
    }

    [[nodiscard]] std::uint64_t hash(const Net& net, const Surroundings& surroundings) const {
        std::uint64_t sum = 0;
        Box bounds = sure;
        for (const std::uint32_t peg : pegs) {
            sum = folded(sum, net.hashes[peg]);
            bounds.include(net.pegs[peg].at.plan());
        }
        for (const auto [from, to] : strings) {
            sum = folded(folded(sum, net.hashes[from]), net.hashes[to]);
        }
        return folded(sum, surroundings.hash(bounds));
    }

    Box sure;                        ///< No peg or string in this box is missing.
    std::vector<std::uint32_t> pegs; ///< Their numbers in the net.
    std::vector<Pegs::String> strings;
};

/// Whether a short line passes over a lake, a broad or the sea.
bool crosses_still_water(const Scene& scene, Vec2 from, Vec2 to) {
    constexpr double thinnest = 0.02;
    constexpr int most_probes = 100;
    const double probes = std::ceil(4 * distance(from, to) / scene.cell);
    if (probes > most_probes || !scene.still.may_be_near(mix(from, to, 0.5), distance(from, to) / 2)) {
        return false;
    }
    for (int i = 0; i < probes; ++i) {
        const Vec2 point = mix(from, to, (i + 0.5) / probes);
        const StillWater::Body body = scene.still.over(point);
        if (body != StillWater::dry && scene.still.level(body, point) - scene.ground->at_local(point) > thinnest) {
            return true;
        }
    }
    return false;
}

bool still_water_within(const Scene& scene, Vec2 point, double metres) {
    bool found = false;
    for_each_sample(scene.ground->grid().samples_in(Box::around(point, metres)),
                    [&](int column, int row) { found = found || scene.still.at(column, row) != StillWater::dry; });
    return found;
}

/// One at the corner of each plot in a box, where that is clear of all water and its rim.
std::vector<Peg> posts_in(const Net& net, const Scene& scene, const Box& box) {
    const Grid& grid = scene.ground->grid();
    const double clear = 2 * bank_reach(scene.cell);
    // On the inside of a bend, a wide river's rim cuts the corner.
    const auto too_near = [&](const InChannel& in) { return in.beyond <= clear + in.station.width / 10; };
    const auto [west, north] = plot_of(grid.index({box.low.x, box.high.y}));
    const auto [east, south] = plot_of(grid.index({box.high.x, box.low.y}));
    const Window plots{static_cast<int>(west), static_cast<int>(north), static_cast<int>(east - west) + 1,
                       static_cast<int>(south - north) + 1};
    std::vector<Peg> posts;
    for_each_sample(plots, [&](int column, int row) {
        const Vec2 at = net.off_lattice(net.on_lattice(grid.local(column * plot_side, row * plot_side)));
        if (box.contains(at) && !still_water_within(scene, at, clear) &&
            std::ranges::none_of(scene.channels.near(at, clear + scene.widest / 10), too_near)) {
            posts.push_back({.at = lifted(at, 0), .rim = true});
        }
    });
    return posts;
}

/// A triangle of rim pegs is land, unless it closes a small bay. Any other is water, unless it reaches through a gap
/// in the rim and far across the land.
bool is_water(const Scene& scene, std::span<const Peg> pegs, Triangle corners) {
    const auto any_side = [&](const auto& holds) {
        return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](std::size_t k) {
            return holds(pegs[corners.at(k)].at.plan(), pegs[corners.at((k + 1) % 3)].at.plan());
        });
    };
    if (std::ranges::all_of(corners, [&](auto i) { return pegs[i].rim; }) &&
        !any_side([&](Vec2 from, Vec2 to) { return crosses_still_water(scene, from, to); })) {
        return false;
    }
    // Between two of a river's own rows there is no gap.
    const auto in_rows = [&](std::uint32_t i) {
        const Peg& first = pegs[corners[0]];
        return pegs[i].owner == first.owner && first.owner != Peg::still &&
               distance(pegs[i].course, first.course) <= 8 * scene.cell;
    };
    if (std::ranges::all_of(corners, in_rows)) {
        return true;
    }
    const double bank = bank_reach(scene.cell);
    const auto near_water = [&](Vec2 point) {
        return scene.still.beside(point) != StillWater::dry || !scene.channels.near(point, 1.5 * bank).empty() ||
               still_water_within(scene, point, 1.5 * bank);
    };
    return !any_side(
        [&](Vec2 from, Vec2 to) { return distance(from, to) > 2 * bank && !near_water(mix(from, to, 0.5)); });
}

bool circle_leaves(const Box& box, Vec2 a, Vec2 b, Vec2 c) {
    b -= a;
    c -= a;
    const Vec2 centre = left_of(b * dot(c, c) - c * dot(b, b)) / (2 * cross(b, c));
    return !box.grown(-1.001 * length(centre)).contains(a + centre);
}

/// The triangles that a peg outside the box might break. All those that a new peg breaks have it in their circle,
/// and adjoin one another by sides that are no strings.
std::vector<bool> in_doubt(const Triangulation& mesh, std::span<const Peg> pegs, const Box& box) {
    const auto at = [&](std::uint32_t peg) { return pegs[peg].at.plan(); };
    std::vector<bool> doubtful(mesh.triangle_count());
    std::vector<std::uint32_t> pending;
    for (std::uint32_t i = 0; i < doubtful.size(); ++i) {
        if (std::ranges::any_of(mesh.corners(i),
                                [&](auto peg) { return peg >= pegs.size() || !box.contains(at(peg)); })) {
            doubtful[i] = true;
            pending.push_back(i);
        }
    }
    while (!pending.empty()) {
        const std::uint32_t triangle = pending.back();
        pending.pop_back();
        for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            const std::uint32_t next = mesh.across(side);
            if (next == Triangulation::none || doubtful[next] || mesh.is_fixed(side)) {
                continue;
            }
            if (const auto [a, b, c] = mesh.corners(next); circle_leaves(box, at(a), at(b), at(c))) {
                doubtful[next] = true;
                pending.push_back(next);
            }
        }
    }
    return doubtful;
}

/// Finds the water's triangles in one square: those whose first wet corner lies in it, or else their first corner.
class Stretcher {
  public:
    Stretcher(const Net& net, const Scene& scene, const Surroundings& surroundings, WaterMemory& memory)
        : net_(&net), scene_(&scene), surroundings_(&surroundings), memory_(&memory) {}

    /// The margin grows until no doubt is left.
    [[nodiscard]] std::vector<Triangle> triangles_in(const Net::Square& square) const {
        for (double margin = std::max(least_margin * scene_->cell, 1.2 * square.longest_string);; margin *= 3) {
            const Excerpt excerpt(*net_, net_->bounds(square).grown(margin));
            const Box& box = excerpt.sure;
            const std::uint64_t hash =
                folded(excerpt.hash(*net_, *surroundings_), {box.low.x, box.low.y, margin, net_->unit});
            auto found = *memory_->triangles.recall(hash, [&] { return triangulated(excerpt, square); });
            if (found) {
                for (Triangle& corners : *found) {
                    corners = {excerpt.pegs[corners[0]], excerpt.pegs[corners[1]], excerpt.pegs[corners[2]]};
                }
                return std::move(*found);
            }
        }
    }

  private:
    /// The excerpt's pegs, and then the posts.
    [[nodiscard]] std::vector<Peg> pegs_of(const Excerpt& excerpt) const {
        std::vector<Peg> pegs = net_->copies_of(excerpt.pegs);
        std::vector<Peg> posts = posts_in(*net_, *scene_, excerpt.sure);
        std::erase_if(posts, [&](const Peg& post) { return net_->has_peg_at(post.at.plan()); });
        pegs.insert(pegs.end(), posts.begin(), posts.end());
        return pegs;
    }

    [[nodiscard]] Triangulation triangulation_of(const Excerpt& excerpt, std::span<const Peg> pegs) const {
        std::vector<LatticePoint> points(pegs.size());
        std::ranges::transform(pegs, points.begin(), [&](const Peg& peg) { return net_->on_lattice(peg.at.plan()); });
        Triangulation mesh(std::move(points));
        for (const auto [from, to] : excerpt.strings) {
            mesh.fix(place_in(excerpt.pegs, from), place_in(excerpt.pegs, to));
        }
        return mesh;
    }

    [[nodiscard]] std::optional<std::vector<Triangle>> triangulated(const Excerpt& excerpt,
                                                                    const Net::Square& square) const {
        const std::vector<Peg> pegs = pegs_of(excerpt);
        const Triangulation mesh = triangulation_of(excerpt, pegs);
        const std::vector<bool> doubtful = in_doubt(mesh, pegs, excerpt.sure);
        const auto wet = [&](std::uint32_t peg) { return peg < pegs.size() && !pegs[peg].rim; };
        const auto own = [&](std::uint32_t peg) {
            return excerpt.pegs[peg] >= square.pegs.first && excerpt.pegs[peg] <= square.pegs.last;
        };
        std::vector<Triangle> triangles;
        for (std::uint32_t i = 0; i < mesh.triangle_count(); ++i) {
            Triangle corners = mesh.corners(i);
            if (doubtful[i] && std::ranges::any_of(corners, [&](auto peg) { return wet(peg) && own(peg); })) {
                return std::nullopt;
            }
            const auto dry_last = [&](std::uint32_t peg) { return std::pair(!wet(peg), peg); };
            std::ranges::rotate(corners, std::ranges::min_element(corners));
            if (std::ranges::max(corners) < excerpt.pegs.size() && own(std::ranges::min(corners, {}, dry_last)) &&
                is_water(*scene_, pegs, corners)) {
                if (doubtful[i]) {
                    return std::nullopt;
                }
                triangles.push_back(corners);
            }
        }
        std::ranges::sort(triangles);
        return triangles;
    }

    const Net* net_;
    const Scene* scene_;
    const Surroundings* surroundings_;
    WaterMemory* memory_;
};

} // namespace

void stretch(Net& net, const Scene& scene, const Surroundings& surroundings, WaterMemory& memory,
             const Context& context) {
    const Stretcher stretcher(net, scene, surroundings, memory);
    parallel_for(net.squares.size(), [&](std::size_t i) {
        context.check_cancel();
        net.squares[i].triangles = stretcher.triangles_in(net.squares[i]);
    });
}

} // namespace headwater
