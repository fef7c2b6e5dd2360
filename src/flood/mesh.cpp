#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/triangulation.hpp"
#include "flood/rising_water.hpp"
#include "flood/shorelines.hpp"
#include "water/channels.hpp"
#include "water/clearance.hpp"

namespace headwater {
namespace {

/// In cells. Open water has a point at least this often, so that chunks stay near their squares.
constexpr int open_water_spacing = 128;
// The depth at the vertices only shades the water, so it may be out by this many metres and this share.
constexpr double shading_tolerance = 0.5;
constexpr double shading_share = 0.5;
constexpr int most_refinements = 24;
/// In cells: less than half of the gap between any two shores.
constexpr double skirt_width = 0.01;
/// Metres under the ground, as for the bake's water.
constexpr double skirt_depth = 0.05;

/// The triangles between the shores, with as few points in the open water as keep it true.
class FloodSheet {
  public:
    FloodSheet(const Heightmap& ground, const FloodDepths& depths) : ground_(&ground), depths_(&depths) {
        // A power of two, so that floats hold the positions exactly and chunks weld.
        quantum_ = std::ldexp(1.0, std::ilogb(std::min(ground.grid().cell_x, ground.grid().cell_y)) - 9);
        for (const Shoreline& shore : shorelines_of(ground, depths)) {
            const auto first = static_cast<std::uint32_t>(next_.size());
            for (const Vec3 point : shore.points) {
                add(point, 0);
                next_.push_back(static_cast<std::uint32_t>(next_.size() + 1));
            }
            next_.back() = first;
        }
        for (const Window tile : depths.tiles()) {
            if (tile.column % open_water_spacing == 0 && tile.row % open_water_spacing == 0 &&
                depths.at(tile.column, tile.row) > 0) {
                add_sample({tile.column, tile.row});
            }
        }
    }

    /// Triangulates, and adds a point to each triangle that strays too far. False if none does.
    bool refine(bool may_add) {
        triangulate();
        constexpr std::size_t batch = 256;
        std::vector<std::optional<Sample>> worst(may_add ? mesh_.triangles.size() : 0);
        parallel_for((worst.size() + batch - 1) / batch, [&](std::size_t part) {
            for (std::size_t i = part * batch; i < std::min(worst.size(), (part + 1) * batch); ++i) {
                // A triangle of old points was there in the last round, and would have been split then.
                if (std::ranges::max(mesh_.triangles[i]) >= settled_) {
                    worst[i] = worst_sample(mesh_.triangles[i]);
                }
            }
        });
        settled_ = mesh_.vertices.size();
        for (const std::optional<Sample>& sample : worst) {
            if (sample && taken_.at((*sample)[0], (*sample)[1]) == 0) {
                add_sample(*sample);
            }
        }
        return mesh_.vertices.size() > settled_;
    }

    /// Hangs a narrow strip from each shore, down to where all of its lower edge is under the ground.
    void add_skirt() {
        const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
        std::vector<Vec2> outward(next_.size());
        for (std::uint32_t i = 0; i < next_.size(); ++i) {
            const Vec2 normal = left_of(unit(at(i).plan() - at(next_[i]).plan()));
            outward[i] += normal;
            outward[next_[i]] += normal;
        }
        const double width = skirt_width * std::min(ground_->grid().cell_x, ground_->grid().cell_y);
        for (std::uint32_t i = 0; i < next_.size(); ++i) {
            add(at(i) + lifted(unit(outward[i]) * width, 0), 0);
        }
        std::vector<double> drops(next_.size(), skirt_depth);
        for (std::uint32_t i = 0; i < next_.size(); ++i) {
            const double drop = height_over_ground(*ground_, at(first + i), at(first + next_[i])) + skirt_depth;
            drops[i] = std::max(drops[i], drop);
            drops[next_[i]] = std::max(drops[next_[i]], drop);
            mesh_.triangles.push_back({i, first + i, first + next_[i]});
            mesh_.triangles.push_back({i, first + next_[i], next_[i]});
        }
        for (std::uint32_t i = 0; i < next_.size(); ++i) {
            mesh_.vertices[first + i].at.z -= drops[i];
        }
    }

    [[nodiscard]] Mesh& mesh() { return mesh_; }

  private:
    using Sample = std::array<int, 2>;

    [[nodiscard]] Vec3 at(std::uint32_t vertex) const { return mesh_.vertices[vertex].at; }

    void add(Vec3 point, double depth) {
        const Vec2 plan = Vec2{std::round(point.x / quantum_), std::round(point.y / quantum_)} * quantum_;
        mesh_.vertices.push_back({.at = lifted(plan, point.z), .uv = {plan.x, -plan.y}, .depth = depth});
    }

    void add_sample(Sample sample) {
        const auto [column, row] = sample;
        const double depth = depths_->at(column, row);
        add(lifted(ground_->grid().local(column, row), ground_->at(column, row) + depth), depth);
        taken_(column, row) = 1;
    }

    [[nodiscard]] bool is_shore(std::uint32_t from, std::uint32_t to) const {
        return from < next_.size() && next_[from] == to;
    }

    void triangulate() {
        std::vector<LatticePoint> points(mesh_.vertices.size());
        std::ranges::transform(mesh_.vertices, points.begin(), [this](const Vertex& vertex) {
            return LatticePoint{std::llround(vertex.at.x / quantum_), std::llround(vertex.at.y / quantum_)};
        });
        Triangulation all(std::move(points));
        for (std::uint32_t i = 0; i < next_.size(); ++i) {
            all.fix(i, next_[i]);
        }
        // The water is what can be reached from the left of a shore without crossing one.
        std::vector<bool> wet(all.triangle_count());
        std::vector<std::uint32_t> pending;
        for (std::uint32_t i = 0; i < all.triangle_count(); ++i) {
            if (const auto [a, b, c] = all.corners(i); is_shore(a, b) || is_shore(b, c) || is_shore(c, a)) {
                wet[i] = true;
                pending.push_back(i);
            }
        }
        mesh_.triangles.clear();
        while (!pending.empty()) {
            const std::uint32_t triangle = pending.back();
            pending.pop_back();
            const Triangle corners = mesh_.triangles.emplace_back(all.corners(triangle));
            for (std::uint32_t k = 0; k < 3; ++k) {
                const std::uint32_t other = all.across(3 * triangle + k);
                if (!is_shore(corners.at(k), corners.at((k + 1) % 3)) && !wet.at(other)) {
                    wet[other] = true;
                    pending.push_back(other);
                }
            }
        }
    }

    /// The most that the water's level changes from a sample to a wet neighbour.
    [[nodiscard]] double step_at(int column, int row) const {
        const auto level = [this](int c, int r) { return ground_->at(c, r) + depths_->at(c, r); };
        float step = 0;
        for (const auto [east, south] : flood_steps) {
            if (depths_->at(column + east, row + south) > 0) {
                step = std::max(step, std::abs(level(column + east, row + south) - level(column, row)));
            }
        }
        return step;
    }

    /// The sample under a triangle whose level or depth it misses by most, if that is too much.
    [[nodiscard]] std::optional<Sample> worst_sample(Triangle triangle) const {
        const Grid& grid = ground_->grid();
        const std::array corners{&mesh_.vertices[triangle[0]], &mesh_.vertices[triangle[1]],
                                 &mesh_.vertices[triangle[2]]};
        const Vec2 start = corners[0]->at.plan();
        const Vec2 second = corners[1]->at.plan() - start;
        const Vec2 third = corners[2]->at.plan() - start;
        Box box{start, start};
        box.include(start + second);
        box.include(start + third);
        const double area = cross(second, third);
        std::optional<Sample> worst;
        double most = 1;
        for_each_sample(grid.samples_in(box), [&](int column, int row) {
            const Vec2 offset = grid.local(column, row) - start;
            const double b = cross(offset, third);
            const double c = cross(second, offset);
            if (b < 0 || c < 0 || b + c > area || taken_.at(column, row) != 0) {
                return;
            }
            const auto blend = [&](double first, double next, double last) {
                return first + (b * (next - first) + c * (last - first)) / area;
            };
            const double depth = depths_->at(column, row);
            const double level = blend(corners[0]->at.z, corners[1]->at.z, corners[2]->at.z);
            const double shading = blend(corners[0]->depth, corners[1]->depth, corners[2]->depth);
            const double error = std::abs(level - ground_->at(column, row) - depth);
            const double miss =
                std::max(error > flood_level_tolerance ? error / (flood_level_tolerance + step_at(column, row) / 2) : 0,
                         std::abs(shading - depth) / std::max(shading_tolerance, shading_share * depth));
            if (miss > most && depth > 0) {
                most = miss;
                worst = {column, row};
            }
        });
        return worst;
    }

    const Heightmap* ground_;
    const FloodDepths* depths_;
    double quantum_ = 0;
    Mesh mesh_;                       ///< The shores' points come first.
    std::vector<std::uint32_t> next_; ///< The point after each of those.
    std::size_t settled_ = 0;         ///< How many points the last triangulation had.
    SparseGrid<std::uint8_t> taken_{depths_->extent(), 0};
};

void set_flood_normals(Mesh& mesh) {
    std::vector<Vec3> sums(mesh.vertices.size());
    for (const Triangle corners : mesh.triangles) {
        const Vec3 first = mesh.vertices[corners[0]].at;
        const Vec3 area = cross(mesh.vertices[corners[1]].at - first, mesh.vertices[corners[2]].at - first);
        for (const std::uint32_t i : corners) {
            sums[i] = sums[i] + unit(area) * area.z;
        }
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
        mesh.vertices[i].normal = unit(sums[i]);
    }
}

} // namespace

Mesh flood_mesh(const World& world, const FloodDepths& depths, const Context& context) {
    if (depths.tiles().empty()) {
        return {};
    }
    FloodSheet sheet(world.ground, depths);
    for (int round = 0; sheet.refine(round < most_refinements); ++round) {
        context.progress("Meshing the flood", static_cast<double>(round) / most_refinements);
    }
    set_flood_normals(sheet.mesh());
    sheet.add_skirt();
    Mesh mesh = std::move(sheet.mesh());
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    const Channels channels(rivers, 0);
    parallel_for(mesh.vertices.size(),
                 [&](std::size_t i) { mesh.vertices[i].flow = channels.flow(mesh.vertices[i].at.plan()); });
    return mesh;
}

} // namespace headwater
