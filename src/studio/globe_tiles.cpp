#include "studio/globe_tiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "core/parallel.hpp"
#include "headwater/sparse_grid.hpp"
#include "planet/cube.hpp"
#include "planet/surface/surface.hpp"
#include "studio/sampling.hpp"

namespace headwater::studio {
namespace {

constexpr int tile_cells = 64;
constexpr int cells_a_quad = 2;
constexpr Window tile_samples{0, 0, tile_cells + 1, tile_cells + 1};
/// With a margin, so that slopes and shores at an edge are those of the next tile.
constexpr Window read_samples = tile_samples.grown(1);
/// A river is sent once its scale is this many samples, which is before the page shows it.
constexpr double least_river_scale = 6;
/// A river's line is cut into pieces of at most this many samples, each of which goes to one tile.
constexpr double longest_river_piece = 2.5;
/// No stretch of a channel is longer than this many times that of its valley.
constexpr double greatest_sinuosity = 4;

/// Whole numbers of cells give the same bits in every tile that has them.
Vec3 direction_in(TileAddress tile, double column, double row) {
    const auto along = [&](int square, double cell) {
        return std::ldexp(square + cell / tile_cells, 1 - tile.level) - 1;
    };
    return direction_of(FacePoint{tile.face, {along(tile.x, column), along(tile.y, row)}});
}

bool holds(TileAddress tile, Vec3 direction) {
    const auto [face, at] = face_point_of(direction);
    const auto square = [&](double along) {
        return std::clamp(static_cast<int>(std::ldexp(along + 1, tile.level - 1)), 0, (1 << tile.level) - 1);
    };
    return face == tile.face && square(at.x) == tile.x && square(at.y) == tile.y;
}

void append_floats(std::vector<float>& floats, Vec3 vector) {
    floats.insert(floats.end(),
                  {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)});
}

/// A planet at the samples of one tile.
class TileSamples {
  public:
    TileSamples(const Planet& planet, TileAddress tile) : radius_(planet.continents().settings.radius) {
        directions_.reserve(read_samples.size());
        for_each_sample(read_samples,
                        [&](int column, int row) { directions_.push_back(direction_in(tile, column, row)); });
        heights_.resize(directions_.size());
        planet.heights(directions_, heights_);
        levels_.resize(heights_.size());
        std::ranges::transform(heights_, levels_.begin(), [](float height) { return height < 0 ? 0 : no_data; });
    }

    /// Metres between samples.
    [[nodiscard]] double spacing() const {
        return radius_ * length(direction(tile_cells, tile_cells / 2) - direction(0, tile_cells / 2)) / tile_cells;
    }

    /// Adds the rivers that are wide enough to show, at the levels that `Planet::at` gives. That would draw the
    /// channel's bends anew for every sample.
    void add_rivers(const PlanetSurface& planet) {
        constexpr int block = 8;
        const double narrowest = spacing();
        SurfaceSampler sampler(planet);
        for_each_sample(
            {0, 0, read_samples.columns / block + 1, read_samples.rows / block + 1}, [&](int across, int down) {
                const Window part = Window{block * across - 1, block * down - 1, block, block}.clipped(read_samples);
                const Vec3 middle = direction(part.column + part.columns / 2, part.row + part.rows / 2);
                const auto channels = sampler.channels_in({middle * radius_, 1.5 * block * narrowest});
                for_each_sample(part, [&](int column, int row) {
                    const Vec3 up = direction(column, row);
                    for (const auto& channel : channels) {
                        const auto beside = locate(channel.arcs, up * radius_, up);
                        if (beside && beside->beyond() < 0 && beside->foot.width() > narrowest) {
                            const auto level = static_cast<float>(beside->half.level);
                            levels_[read_samples.slot(column, row)] = level > height(column, row) ? level : no_data;
                            break;
                        }
                    }
                });
            });
    }

    [[nodiscard]] Vec3 direction(int column, int row) const { return directions_[read_samples.slot(column, row)]; }
    [[nodiscard]] float height(int column, int row) const { return heights_[read_samples.slot(column, row)]; }

    /// On the water, where there is any. Metres from the planet's centre.
    [[nodiscard]] Vec3 surface(int column, int row) const {
        return direction(column, row) * (radius_ + std::fmax(height(column, row), level(column, row)));
    }

    /// The level vector that points uphill. It is the same however a face's grid is turned or skewed.
    [[nodiscard]] Vec3 slope(int column, int row) const {
        const Vec3 right = (direction(column + 1, row) - direction(column - 1, row)) * radius_;
        const Vec3 up = (direction(column, row + 1) - direction(column, row - 1)) * radius_;
        const Vec3 normal = cross(right, up);
        return (cross(up, normal) * (height(column + 1, row) - height(column - 1, row)) +
                cross(normal, right) * (height(column, row + 1) - height(column, row - 1))) *
               (1 / dot(normal, normal));
    }

    /// On dry land, minus its height over the water beside it, so that the page finds the shore between samples.
    [[nodiscard]] float depth(int column, int row) const {
        constexpr float least_bank = 0.05F;
        constexpr float inland = -100;
        if (!std::isnan(level(column, row))) {
            return level(column, row) - height(column, row);
        }
        float beside = no_data;
        for_each_sample(Window{column, row, 1, 1}.grown(1),
                        [&](int c, int r) { beside = std::fmax(beside, level(c, r)); });
        return std::isnan(beside) ? inland : -std::max(std::abs(height(column, row) - beside), least_bank);
    }

  private:
    [[nodiscard]] float level(int column, int row) const { return levels_[read_samples.slot(column, row)]; }

    double radius_;
    std::vector<Vec3> directions_;
    std::vector<float> heights_;
    std::vector<float> levels_; ///< NaN where it is dry.
};

} // namespace

/// The pieces of the rivers' lines that one tile holds.
class GlobeTiles::Lines {
  public:
    Lines(const GlobeTiles& tiles, TileAddress address, Vec3 centre, double spacing)
        : radius_(tiles.radius_), address_(address), centre_(centre), spacing_(spacing),
          around_{unit(centre) * radius_, 1.2 * tile_cells * spacing} {
        for (const Reach& reach : tiles.reaches_) {
            if (reach.scale < least_river_scale * spacing) {
                break;
            }
            if (around_.meets({reach.middle, reach.radius})) {
                add(tiles.planet_.surface().valleys[reach.river], reach);
            }
        }
    }

    [[nodiscard]] const std::vector<float>& floats() const { return floats_; }
    /// In or near the tile.
    [[nodiscard]] double widest() const { return widest_; }

  private:
    struct Point {
        double along = 0;
        Vec3 at;
        double level = 0;
    };

    /// Halves a reach until its pieces are short, and drops those that are far away.
    void add(const Valley& valley, const Reach& reach) {
        const Controls<Knot> controls = valley.controls(reach.arc);
        const Knot knot = controls.at(0.5);
        widest_ = std::max(widest_, knot.width);
        const bool bends_show = usual_bend * knot.gauge > 2 * longest_river_piece * spacing_;
        const PlanetChannel channel(valley);
        const auto point_at = [&](double along) -> Point {
            if (bends_show) {
                const ChannelPoint point = channel.at(along);
                return {along, unit(point.at) * radius_, point.level()};
            }
            const Knot on_line = valley.place_at(along).knot;
            return {along, unit(on_line.at) * radius_, on_line.level};
        };
        std::vector<std::array<Point, 2>> pieces{
            {point_at(controls.value(&Knot::along, 0)), point_at(controls.value(&Knot::along, 1))}};
        while (!pieces.empty()) {
            const auto [from, to] = pieces.back();
            pieces.pop_back();
            const double metres = (to.along - from.along) * knot.gauge;
            if (!around_.meets({from.at, greatest_sinuosity * metres})) {
                continue;
            }
            if (metres > longest_river_piece * spacing_) {
                const Point half = point_at((from.along + to.along) / 2);
                pieces.insert(pieces.end(), {{from, half}, {half, to}});
            } else if (holds(address_, unit(from.at + to.at))) {
                append_floats(floats_, unit(from.at) * (radius_ + from.level) - centre_);
                append_floats(floats_, unit(to.at) * (radius_ + to.level) - centre_);
                floats_.insert(floats_.end(), {static_cast<float>(knot.width), static_cast<float>(reach.scale)});
            }
        }
    }

    double radius_;
    TileAddress address_;
    Vec3 centre_;
    double spacing_;
    Ball around_;
    std::vector<float> floats_;
    double widest_ = 0;
};

GlobeTiles::GlobeTiles(Planet planet) : planet_(std::move(planet)), radius_(planet_.continents().settings.radius) {
    double discharge = 0;
    double square_metres = 0;
    for (const PlanetRiver& river : planet_.rivers()) {
        discharge += river.stations.back().discharge;
        square_metres += river.stations.back().catchment * 1e6;
    }
    const std::vector<Valley>& valleys = planet_.surface().valleys;
    for (std::uint32_t river = 0; river < valleys.size(); ++river) {
        for (std::uint32_t arc = 0; arc < valleys[river].arcs(); ++arc) {
            const Controls<Knot> controls = valleys[river].controls(arc);
            const Knot knot = controls.at(0.5);
            reaches_.push_back({river, arc, knot.at, Arc(controls).radius() + channel_reach(knot),
                                std::sqrt(knot.flow * square_metres / discharge)});
        }
    }
    std::ranges::stable_sort(reaches_, std::greater{}, &Reach::scale);
}

std::string GlobeTiles::quarters_of(TileAddress address) const {
    std::array<std::string, 4> quarters;
    parallel_for(quarters.size(), [&](std::size_t i) {
        quarters.at(i) = tile({address.face, address.level + 1, 2 * address.x + static_cast<int>(i % 2),
                               2 * address.y + static_cast<int>(i / 2)});
    });
    return quarters[0] + quarters[1] + quarters[2] + quarters[3];
}

std::string GlobeTiles::tile(TileAddress address) const {
    TileSamples samples(planet_, address);
    const Vec3 centre = samples.surface(tile_cells / 2, tile_cells / 2);
    const double spacing = samples.spacing();
    const Lines lines(*this, address, centre, spacing);
    if (lines.widest() > spacing / 2) {
        samples.add_rivers(planet_.surface());
    }
    std::vector<float> floats;
    for_each_sample({0, 0, tile_cells / cells_a_quad + 1, tile_cells / cells_a_quad + 1}, [&](int column, int row) {
        append_floats(floats, samples.surface(cells_a_quad * column, cells_a_quad * row) - centre);
    });
    for_each_sample(tile_samples, [&](int column, int row) {
        append_floats(floats, samples.slope(column, row));
        floats.push_back(samples.height(column, row));
    });
    for_each_sample(tile_samples, [&](int column, int row) { floats.push_back(samples.depth(column, row)); });
    const std::vector<float>& rivers = lines.floats();

    std::string bytes;
    append_bytes<double>(bytes, std::array{centre.x, centre.y, centre.z, spacing, static_cast<double>(rivers.size())});
    append_bytes<float>(bytes, floats);
    append_bytes<float>(bytes, rivers);
    return bytes;
}

} // namespace headwater::studio
