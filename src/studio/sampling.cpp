#include "studio/sampling.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "headwater/drainage.hpp"
#include "studio/refusal.hpp"

namespace headwater::studio {
namespace {

static_assert(std::endian::native == std::endian::little, "rasters are sent as they lie in memory");

constexpr int coarse_cells_a_side = 1024;
constexpr int most_steps_a_bank = 400;

float old_sample(const World& world, int column, int row) {
    const float old = world.before.at(column, row);
    return std::isnan(old) ? world.ground.at(column, row) : old;
}

/// The lowest of `height` on a cross through a sample, or NoData if that sample is.
template <typename Height> float lowest_on_cross(const Height& height, Window map, int column, int row, int reach) {
    float lowest = height(column, row);
    const Window cross = Window{column, row, 1, 1}.grown(reach).clipped(map);
    // std::min keeps its first argument if either is NaN.
    for (int c = cross.column; c < cross.end_column(); ++c) {
        lowest = std::min(lowest, height(c, row));
    }
    for (int r = cross.row; r < cross.end_row(); ++r) {
        lowest = std::min(lowest, height(column, r));
    }
    return lowest;
}

float sample_of(const World& world, Plane plane, int column, int row, int stride) {
    const auto carved = [&world](int c, int r) { return world.ground.at(c, r); };
    if (plane == Plane::lowest) {
        return lowest_on_cross(carved, world.ground.window(), column, row, stride / 2);
    }
    return plane == Plane::carved ? carved(column, row) : old_sample(world, column, row);
}

const River& river_named(const World& world, const std::string& name) {
    const auto river = std::ranges::find(world.solution.rivers, name, &River::name);
    if (river == world.solution.rivers.end()) {
        throw Refusal(Refusal::Status::missing, fmt::format("There is no river '{}'.", name));
    }
    return *river;
}

/// Beyond the map, it takes the nearest sample.
template <typename Value>
void append_tile(std::vector<float>& values, Window map, Window tile, int stride, const Value& value) {
    values.reserve(values.size() + tile.size());
    for_each_sample({0, 0, tile.columns, tile.rows}, [&](int i, int j) {
        values.push_back(value(std::clamp(tile.column + i * stride, 0, map.columns - 1),
                               std::clamp(tile.row + j * stride, 0, map.rows - 1)));
    });
}

} // namespace

std::string height_tile(const World& world, Window tile, int stride, std::span<const Plane> planes) {
    std::vector<float> values;
    for (const Plane plane : planes) {
        append_tile(values, world.ground.window(), tile, stride,
                    [&](int column, int row) { return sample_of(world, plane, column, row, stride); });
    }
    std::string bytes;
    append_bytes<float>(bytes, values);
    return bytes;
}

std::string flood_tile(const FirstFlood& first, Window tile, int stride) {
    std::vector<float> values;
    for (const SparseHeights* plane : {&first.rise, &first.reference, &first.share}) {
        append_tile(values, plane->extent(), tile, stride, [&](int column, int row) { return plane->at(column, row); });
        if (std::ranges::all_of(values, [](float value) { return std::isnan(value); })) {
            return {};
        }
    }
    std::string bytes;
    append_bytes<float>(bytes, values);
    return bytes;
}

CoarseGround coarse_ground(const World& world) {
    const Grid& fine = world.ground.grid();
    const int stride = std::max(1, (std::max(fine.columns, fine.rows) - 2) / coarse_cells_a_side + 1);
    const Grid grid{.columns = (fine.columns - 1) / stride + 1,
                    .rows = (fine.rows - 1) / stride + 1,
                    .cell_x = fine.cell_x * stride,
                    .cell_y = fine.cell_y * stride};
    CoarseGround coarse{Heightmap(grid), stride};
    const auto old = [&world](int c, int r) { return old_sample(world, c, r); };
    parallel_for(static_cast<std::size_t>(grid.rows), [&](std::size_t row) {
        for_each_sample({0, static_cast<int>(row), grid.columns, 1}, [&](int c, int r) {
            // The lowest, so that a narrow valley stays open.
            coarse.heights(c, r) = lowest_on_cross(old, fine.whole(), c * stride, r * stride, stride / 2);
        });
    });
    return coarse;
}

std::string catchment_raster(const CoarseGround& ground) {
    const Heightmap areas = catchment(drain(ground.heights));
    std::string bytes;
    append_bytes<std::int32_t>(bytes, std::array{areas.grid().columns, areas.grid().rows, ground.stride});
    append_bytes(bytes, areas.samples());
    return bytes;
}

JsonValue long_profile(const World& world, const std::string& name) {
    const River& river = river_named(world, name);
    JsonValue profile{{"distance", distances_along(river)}};
    for (const Station& station : river.stations) {
        profile["x"].push_back(station.at.x);
        profile["y"].push_back(station.at.y);
        profile["surface"].push_back(station.surface);
        profile["bed"].push_back(station.surface - station.depth);
        profile["kind"].push_back(name_of(station.kind));
        profile["before"].push_back(world.old_height(station.at));
        profile["after"].push_back(world.ground.at(station.at));
    }
    return profile;
}

JsonValue cross_section(const World& world, const std::string& name, double distance) {
    const River& river = river_named(world, name);
    const std::vector<double> distances = distances_along(river);
    const auto nearest =
        std::ranges::min_element(distances, {}, [&](double along) { return std::abs(along - distance); });
    const auto index = static_cast<std::size_t>(nearest - distances.begin());
    const Station& station = river.stations[index];
    const Vec2 left = left_of(unit(river.stations[std::min(index + 1, distances.size() - 1)].at -
                                   river.stations[std::max<std::size_t>(index, 1) - 1].at));
    const double reach = std::max(station.corridor, station.width);
    const int steps =
        static_cast<int>(std::clamp(std::ceil(2 * reach / world.ground.grid().cell()), 1.0, double{most_steps_a_bank}));
    const auto point = [](Vec2 at) { return JsonValue{at.x, at.y}; };
    JsonValue section{{"distance", *nearest},
                      {"at", point(station.at)},
                      {"surface", station.surface},
                      {"width", station.width},
                      {"depth", station.depth},
                      {"velocity", station.velocity},
                      {"discharge", station.discharge},
                      {"kind", name_of(station.kind)},
                      {"left", point(station.at + left * reach)},
                      {"right", point(station.at - left * reach)}};
    for (int step = -steps; step <= steps; ++step) {
        const double offset = reach * step / steps;
        section["offset"].push_back(offset);
        section["before"].push_back(world.old_height(station.at - left * offset));
        section["after"].push_back(world.ground.at(station.at - left * offset));
    }
    return section;
}

} // namespace headwater::studio
