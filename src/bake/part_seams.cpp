#include "bake/part_seams.hpp"

#include <limits>
#include <map>
#include <set>
#include <tuple>

namespace headwater {
namespace {

/// The finest spacing of positions at which a float holds their offsets from the corner of any chunk that has them.
double finest_float_step(double chunk_size, double cell) {
    constexpr double cells_of_overhang = 256;
    int exponent = 0;
    std::frexp(chunk_size + cells_of_overhang * cell, &exponent);
    return std::ldexp(1.0, exponent - std::numeric_limits<float>::digits);
}

class SurfaceDivider {
  public:
    SurfaceDivider(Mesh surface, const PartShape& shape, double chunk_size)
        : mesh_(std::move(surface)), shape_(&shape), step_(finest_float_step(chunk_size, shape.map().cell())) {}

    [[nodiscard]] Mesh divided() && {
        const double longest = 2 * shape_->map().cell();
        halve_while([&](const Triangle& triangle, const Edge& edge) {
            return std::get<0>(edge) > longest && shape_->side_crosses(bounds_of(triangle));
        });
        // The triangles beside those must have the new corners too.
        if (!halved_.empty()) {
            halve_while([&](const Triangle& /*triangle*/, const Edge& edge) {
                return std::get<0>(edge) > longest && halved_.contains(edge);
            });
        }
        return std::move(mesh_);
    }

  private:
    /// Its length in plan, and its two ends in order. Vertices that differ only in their UVs give the same one.
    using Edge = std::tuple<double, std::array<double, 3>, std::array<double, 3>>;

    [[nodiscard]] Edge edge_after(const Triangle& triangle, std::size_t corner) const {
        const Vec3 a = mesh_.vertices[triangle.at(corner)].at;
        const Vec3 b = mesh_.vertices[triangle.at((corner + 1) % 3)].at;
        const std::array from{a.x, a.y, a.z};
        const std::array to{b.x, b.y, b.z};
        return {distance(a.plan(), b.plan()), std::min(from, to), std::max(from, to)};
    }

    [[nodiscard]] Box bounds_of(const Triangle& triangle) const {
        Box box;
        for (const std::uint32_t corner : triangle) {
            box.include(mesh_.vertices[corner].at.plan());
        }
        return box;
    }

    std::uint32_t middle_of(std::uint32_t from, std::uint32_t to) {
        const auto [found, is_new] =
            middles_.try_emplace(std::minmax(from, to), static_cast<std::uint32_t>(mesh_.vertices.size()));
        if (is_new) {
            const Vertex a = mesh_.vertices[from];
            const Vertex b = mesh_.vertices[to];
            const Vec3 at = (a.at + b.at) * 0.5;
            mesh_.vertices.push_back(
                {.at = {std::round(at.x / step_) * step_, std::round(at.y / step_) * step_, static_cast<float>(at.z)},
                 .normal = (a.normal + b.normal) * 0.5,
                 .uv = (a.uv + b.uv) / 2,
                 .flow = (a.flow + b.flow) / 2,
                 .depth = (a.depth + b.depth) / 2,
                 .foam = (a.foam + b.foam) / 2,
                 .opacity = (a.opacity + b.opacity) / 2});
        }
        return found->second;
    }

    /// Halves each triangle across the longest of its edges that `is_due`, and then its halves likewise.
    template <typename IsDue> void halve_while(const IsDue& is_due) {
        std::vector<Triangle> pending(mesh_.triangles.rbegin(), mesh_.triangles.rend());
        mesh_.triangles.clear();
        while (!pending.empty()) {
            Triangle triangle = pending.back();
            pending.pop_back();
            std::optional<std::pair<Edge, std::size_t>> due;
            for (std::size_t corner = 0; corner < 3; ++corner) {
                if (const Edge edge = edge_after(triangle, corner);
                    (!due || edge > due->first) && is_due(triangle, edge)) {
                    due = {edge, corner};
                }
            }
            if (!due) {
                mesh_.triangles.push_back(triangle);
                continue;
            }
            halved_.insert(due->first);
            std::ranges::rotate(triangle, std::next(triangle.begin(), static_cast<std::ptrdiff_t>(due->second)));
            const std::uint32_t middle = middle_of(triangle[0], triangle[1]);
            pending.push_back({middle, triangle[1], triangle[2]});
            pending.push_back({triangle[0], middle, triangle[2]});
        }
    }

    Mesh mesh_;
    const PartShape* shape_;
    double step_;
    std::set<Edge> halved_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles_;
};

} // namespace

Mesh divided_at_sides(Mesh surface, const PartShape& shape, double chunk_size) {
    return SurfaceDivider(std::move(surface), shape, chunk_size).divided();
}

} // namespace headwater
