#include "planet/continents.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "ground/noise.hpp"
#include "planet/cube.hpp"

namespace headwater {
namespace {

std::array<double, 4> spline_weights(double t) {
    const double u = 1 - t;
    return {u * u * u / 6, (4 - 3 * t * t * (1 + u)) / 6, (4 - 3 * u * u * (1 + t)) / 6, t * t * t / 6};
}

/// Each face has a B-spline, which runs on past its edges. It never overshoots, so no sea opens in a low valley.
/// Within a cell of an edge, the faces' splines are blended.
class ElevationSpline {
  public:
    explicit ElevationSpline(const Continents& continents)
        : grid_(continents.size), elevations_(continents.elevations), blend_(2.0 / continents.size) {}

    [[nodiscard]] double at(Vec3 direction) {
        const FacePoint point = face_point_of(direction);
        if (std::max(std::abs(point.at.x), std::abs(point.at.y)) < 1 - 2 * blend_) {
            return on_face(point);
        }
        double sum = 0;
        double weights = 0;
        const std::array parts{direction.x, direction.y, direction.z};
        for (int axis = 0; axis < 3; ++axis) {
            const double part = parts[static_cast<std::size_t>(axis)];
            // Far from a face, its mapping folds back.
            if (std::abs(part) < 0.35) {
                continue;
            }
            const int face = 2 * axis + (part < 0 ? 1 : 0);
            const Vec2 there = point_on_face(direction, face);
            if (const double weight = weight_at(there.x) * weight_at(there.y); weight > 0) {
                sum += weight * on_face({face, there});
                weights += weight;
            }
        }
        return sum / weights;
    }

  private:
    /// The 4 x 4 values that the last point of a face used. The next point mostly uses the same.
    struct Stencil {
        int column = -100;
        int row = 0;
        std::array<float, 16> values{};
    };

    [[nodiscard]] double weight_at(double coordinate) const {
        return smoothstep(1 + blend_, 1 - blend_, std::abs(coordinate));
    }

    [[nodiscard]] double on_face(FacePoint point) {
        const Vec2 position = grid_.position_of(point.at);
        const auto column = static_cast<int>(std::floor(position.x));
        const auto row = static_cast<int>(std::floor(position.y));
        Stencil& stencil = stencils_[static_cast<std::size_t>(point.face)];
        if (stencil.column != column || stencil.row != row) {
            stencil.column = column;
            stencil.row = row;
            for (int i = 0; i < 16; ++i) {
                stencil.values[static_cast<std::size_t>(i)] =
                    value_of({point.face, column - 1 + i % 4, row - 1 + i / 4});
            }
        }
        const auto across = spline_weights(position.x - column);
        const auto down = spline_weights(position.y - row);
        double sum = 0;
        for (std::size_t j = 0; j < 4; ++j) {
            const auto line = std::span(stencil.values).subspan(4 * j, 4);
            sum += down[j] * (across[0] * line[0] + across[1] * line[1] + across[2] * line[2] + across[3] * line[3]);
        }
        return sum;
    }

    [[nodiscard]] float value_of(CubeGrid::Cell cell) const {
        if (std::min(cell.column, cell.row) >= 0 && std::max(cell.column, cell.row) < grid_.size()) {
            return elevations_[grid_.node_of(cell)];
        }
        // Grid lines bend at an edge, so a centre past it falls between those of the next face.
        const FacePoint point = face_point_of(direction_of(grid_.centre_of(cell)));
        const Vec2 position = Box{{0, 0}, Vec2{1, 1} * (grid_.size() - 1)}.clamp(grid_.position_of(point.at));
        const int column = std::min(static_cast<int>(position.x), grid_.size() - 2);
        const int row = std::min(static_cast<int>(position.y), grid_.size() - 2);
        const auto along = [&](int line) {
            const Node left = grid_.node_of({point.face, column, line});
            return mix(elevations_[left], elevations_[left + 1], position.x - column);
        };
        return static_cast<float>(mix(along(row), along(row + 1), position.y - row));
    }

    CubeGrid grid_;
    std::span<const float> elevations_;
    double blend_;
    std::array<Stencil, cube_faces> stencils_{};
};

/// `noise` is from -1 to 1. The relief fades towards the shore, so that it never changes the elevation's sign.
double with_relief(double elevation, double noise, double relief) {
    const double stretched = 2.5 * noise;
    const double share = stretched / std::sqrt(1 + square(stretched));
    return elevation * (1 + share * relief / std::sqrt(square(elevation) + square(relief)));
}

} // namespace

double relief_size(const PlanetSettings& settings) { return std::max(100.0, 60 * settings.relief); }

double mean_cell(double radius, int size) { return radius * std::sqrt(4 * std::numbers::pi / cube_faces) / size; }

double Continents::elevation_at(Vec3 direction) const { return ElevationSpline(*this).at(direction); }

void Continents::ground_at(std::span<const Vec3> directions, std::span<float> heights) const {
    const bool has_relief = settings.relief > 0;
    if (has_relief) {
        sample_noise(
            {.seed = stir(seed, 1), .size = relief_size(settings) / settings.radius, .octaves = 6, .gain = 0.47F},
            directions, heights);
    }
    ElevationSpline spline(*this);
    for (std::size_t i = 0; i < directions.size(); ++i) {
        const double elevation = spline.at(directions[i]);
        heights[i] = static_cast<float>(has_relief ? with_relief(elevation, heights[i], settings.relief) : elevation);
    }
    force_features(directions, heights);
}

void Continents::force_features(std::span<const Vec3> directions, std::span<float> heights) const {
    constexpr std::size_t batch = 64;
    std::array<Vec2, batch> offsets;
    for (std::size_t first = 0; first < directions.size() && !features.empty(); first += batch) {
        const auto part = directions.subspan(first, std::min(batch, directions.size() - first));
        const auto from_first = [&](Vec3 at) { return length(at - part.front()); };
        const double spread = from_first(std::ranges::max(part, {}, from_first));
        for (const PlanetFeature& laid : features) {
            if (from_first(laid.up) > laid.reach + spread) {
                continue;
            }
            const Vec3 north = cross(laid.up, laid.east);
            std::ranges::transform(part, offsets.begin(), [&](Vec3 at) {
                const double rise = dot(at, laid.up);
                const Vec2 level = rise > 0 ? Vec2{dot(at, laid.east), dot(at, north)} / (1 + rise) : Vec2{1, 0};
                return level * (2 * settings.radius);
            });
            force(laid.feature, laid.anchor_ground, std::span(offsets).first(part.size()),
                  heights.subspan(first, part.size()));
        }
    }
}

} // namespace headwater
