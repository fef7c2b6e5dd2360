#include "places/kept_ground.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/centreline.hpp"
#include "core/extent.hpp"
#include "core/shapes.hpp"

namespace headwater {
namespace {

constexpr int bucket_cells = 32;

double gap_to(const KeptGround::Edge& edge, Vec2 point) {
    return distance(point, mix(edge.from, edge.to, nearest_share(edge.from, edge.to, point))) - edge.radius;
}

} // namespace

KeptGround::KeptGround(const Places& places, std::span<const RoadCrossing> crossings, const Grid& grid)
    : KeptGround(places, crossings, grid, grid.whole()) {}

KeptGround::KeptGround(const Places& places, std::span<const RoadCrossing> crossings, const Grid& grid, Window window)
    : grid_(grid), region_(local_box(grid, tiled_extent(grid, window))), bucket_size_(bucket_cells * grid.cell()),
      buckets_(buckets_of(region_), {}), enclosed_(tiled_extent(grid, window), 0) {
    for (const ProtectedArea& area : places.areas) {
        owners_.push_back(fmt::format("protected area '{}'", area.name));
        const auto add_ring = [&](const Ring& ring) { add_line(closed_line(ring, grid.origin()).points(), 0); };
        for (const Polygon& part : area.parts) {
            add_ring(part.outline);
            std::ranges::for_each(part.holes, add_ring);
            for_each_sample_inside(part.outline, part.holes, grid, enclosed_.extent(),
                                   [&](int column, int row) { enclosed_(column, row) = 1; });
        }
    }
    for (const Road& road : places.roads) {
        if (!road.planned) {
            add_road(road, crossings);
        }
    }
}

void KeptGround::add_road(const Road& road, std::span<const RoadCrossing> crossings) {
    owners_.push_back(fmt::format("road '{}'", road.name));
    const Polyline line(shifted(road.points, grid_.origin() * -1));
    const auto along = [&](Vec3 point) { return line.along(line.nearest(point.plan() - grid_.origin()).place); };
    std::vector<std::pair<double, double>> spans;
    for (const RoadCrossing& crossing : crossings) {
        if (crossing.kind == CrossingKind::bridge && crossing.road == road.name) {
            spans.emplace_back(along(crossing.abutments[0]), along(crossing.abutments[1]));
        }
    }
    std::ranges::sort(spans);
    spans.emplace_back(line.length(), line.length());
    double start = 0;
    for (const auto& [from, to] : spans) {
        // A bridge that runs off the map has no abutment there, so nothing of such a road counts past the edge.
        const Box counted =
            grid_.local_bounds().grown(road.crossing == CrossingKind::bridge ? -0.01 : road.width + 2 * grid_.cell());
        for (const auto& part : from > start + 0.01 ? parts_within(part_between(line, start, from), counted)
                                                    : std::vector<std::vector<Vec2>>()) {
            add_line(part, road.width / 2);
        }
        start = std::max(start, to);
    }
}

void KeptGround::add_line(std::span<const Vec2> points, double radius) {
    radius += interpolation_reach(grid_.cell());
    for (const Vec2 point : points) {
        bounds_.include(point + Vec2{radius, radius});
        bounds_.include(point - Vec2{radius, radius});
    }
    for (const auto& part : parts_within(points, grid_.local_bounds().grown(radius))) {
        const std::vector<Vec2> short_pieces = subdivided(part, bucket_size_);
        for (std::size_t i = 0; i + 1 < short_pieces.size(); ++i) {
            Box box{short_pieces[i], short_pieces[i]};
            box.include(short_pieces[i + 1]);
            for_each_sample(buckets_of(box.grown(radius)), [&](int column, int row) {
                buckets_(column, row).push_back(static_cast<std::uint32_t>(edges_.size()));
            });
            edges_.push_back({short_pieces[i], short_pieces[i + 1], radius, owners_.size() - 1});
        }
    }
}

Window KeptGround::buckets_of(const Box& box) const {
    const Vec2 low = region_.clamp(box.low) / bucket_size_;
    const Vec2 high = region_.clamp(box.high) / bucket_size_;
    const int column = static_cast<int>(low.x);
    const int row = static_cast<int>(low.y);
    return {column, row, static_cast<int>(high.x) - column + 1, static_cast<int>(high.y) - row + 1};
}

bool KeptGround::enclosed(Vec2 point) const {
    const Vec2 index = grid_.index(grid_.local_bounds().grown(grid_.cell()).clamp(point));
    return enclosed_.at(static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y))) != 0;
}

/// An edge may be visited more than once.
template <typename Visit> void KeptGround::for_each_edge_near(Vec2 point, double within, const Visit& visit) const {
    for_each_sample(buckets_of(Box::around(point, within)), [&](int column, int row) {
        for (const std::uint32_t edge : buckets_.at(column, row)) {
            visit(edges_[edge]);
        }
    });
}

double KeptGround::gap(Vec2 point, double within) const {
    if (!bounds_.grown(within).contains(point)) {
        return within;
    }
    if (enclosed(point)) {
        return 0;
    }
    double least = within;
    for_each_edge_near(point, within, [&](const Edge& edge) { least = std::min(least, gap_to(edge, point)); });
    return std::max(least, 0.0);
}

KeptGround::Nearby KeptGround::around(Vec2 centre, double radius, double within) const {
    Nearby nearby;
    if (!bounds_.grown(within + radius).contains(centre)) {
        return nearby;
    }
    nearby.kept_ = this;
    const double reach = std::min(gap(centre, within + radius) + 2 * radius + grid_.cell(), within + radius);
    for_each_edge_near(centre, reach, [&](const Edge& edge) {
        if (gap_to(edge, centre) <= reach) {
            nearby.edges_.push_back(&edge);
        }
    });
    std::ranges::sort(nearby.edges_);
    nearby.edges_.erase(std::ranges::unique(nearby.edges_).begin(), nearby.edges_.end());
    return nearby;
}

double KeptGround::Nearby::gap(Vec2 point) const {
    if (kept_ != nullptr && kept_->enclosed(point)) {
        return 0;
    }
    double least = std::numeric_limits<double>::infinity();
    for (const Edge* edge : edges_) {
        least = std::min(least, gap_to(*edge, point));
    }
    return std::max(least, 0.0);
}

const std::string& KeptGround::nearest_owner(Vec2 point) const {
    const auto nearest = std::ranges::min_element(edges_, {}, [&](const Edge& edge) { return gap_to(edge, point); });
    return owners_.at(nearest != edges_.end() ? nearest->owner : 0);
}

double KeptGround::intrusion(Vec2 point, double width) const {
    const double under = 0.6 * width + interpolation_reach(grid_.cell());
    const double clear = under + 0.6 * width + bank_reach(grid_.cell());
    return std::min(1.0, (clear - gap(point, clear)) / (clear - under));
}

} // namespace headwater
