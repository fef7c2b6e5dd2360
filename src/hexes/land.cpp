#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "ground/noise.hpp"
#include "ground/spline_grid.hpp"
#include "hexes/floors.hpp"
#include "hexes/gullies.hpp"

// The land is made on nodes that are each twice as fine as the last, and then splined to the samples. All of them lie
// on the map's own lattice, not a hex's, so no step knows where a rim is.
namespace headwater {
namespace {

constexpr int halved(int index) { return index >> 1; }

/// The nodes of the next coarser level that shape these.
Window coarser_nodes(Window nodes) {
    const int column = halved(nodes.column);
    const int row = halved(nodes.row);
    return Window{column, row, halved(nodes.end_column()) - column + 1, halved(nodes.end_row()) - row + 1}.grown(2);
}

std::vector<Vec2> points_of_nodes(Window nodes, double spacing) {
    std::vector<Vec2> points;
    points.reserve(nodes.size());
    for_each_sample(nodes, [&](int column, int row) { points.push_back({column * spacing, -row * spacing}); });
    return points;
}

/// Fills a window of `finer` from the B-spline through `nodes`. Its sample (column, row) lies at
/// (column, row) + `first`, over `factor`.
void spline_into(Heightmap& finer, Window window, std::array<int, 2> first, const Heightmap& nodes, int factor) {
    const auto taps_of = [factor](int index) {
        const int part = (index % factor + factor) % factor;
        return std::pair((index - part) / factor - 1, SplineTaps(1.0 * part / factor, 1).weights);
    };
    std::vector<std::pair<int, std::array<float, 4>>> columns(static_cast<std::size_t>(window.columns));
    for (int i = 0; i < window.columns; ++i) {
        columns[i] = taps_of(window.column + i + first[0]);
    }
    for (int row = window.row; row < window.end_row(); ++row) {
        const auto [north, down] = taps_of(row + first[1]);
        for (int i = 0; i < window.columns; ++i) {
            const auto& [west, across] = columns[i];
            float sum = 0;
            for (int j = 0; j < 4; ++j) {
                const std::span line = nodes.samples().subspan(nodes.window().slot(west, north + j), 4);
                sum +=
                    down[j] * (across[0] * line[0] + across[1] * line[1] + across[2] * line[2] + across[3] * line[3]);
            }
            finer(window.column + i, row) = sum;
        }
    }
}

class HexGround final : public Ground {
  public:
    explicit HexGround(const HexMap& map)
        : lattice_(map), grid_(grid_of(map)),
          stride_(std::max(2, static_cast<int>(std::lround(lattice_.spacing() / 14 / grid_.cell())))),
          first_column_(static_cast<int>(std::lround(grid_.origin().x / grid_.cell()))),
          first_row_(-static_cast<int>(std::lround(grid_.origin().y / grid_.cell())) - grid_.rows + 1) {}

    [[nodiscard]] const Grid& grid() const override { return grid_; }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        Heightmap ground(grid_, window);
        const std::vector<HexBasin> basins = basins_near(lattice_, box_of(grid_, window).grown(reach()), context);
        const int side = std::min(256 * stride_, 2048);
        std::vector<Window> blocks;
        for (int row = window.row; row < window.end_row(); row += side) {
            for (int column = window.column; column < window.end_column(); column += side) {
                blocks.push_back(Window{column, row, side, side}.clipped(window));
            }
        }
        parallel_for(blocks.size(), context, "Shaping the land",
                     [&](std::size_t i) { shape(ground, blocks[i], basins); });
        return ground;
    }

  private:
    [[nodiscard]] const HexSettings& settings() const { return lattice_.map().settings; }
    [[nodiscard]] double node_spacing() const { return stride_ * grid_.cell(); }
    /// Metres from a sample within which a valley may change it.
    [[nodiscard]] double reach() const {
        return (3 * gully_reach + 16) * node_spacing() + (valley_side_reach + 1) * lattice_.spacing();
    }

    [[nodiscard]] static Heightmap nodes_over(Window window, double spacing) {
        return {Grid{.cell_x = spacing, .cell_y = spacing}, window};
    }

    [[nodiscard]] static Heightmap refined(const Heightmap& coarser, Window window) {
        Heightmap nodes = nodes_over(window, coarser.grid().cell() / 2);
        spline_into(nodes, window, {}, coarser, 2);
        return nodes;
    }

    /// Knolls, as high as the slope is steep, give the gullies somewhere to start.
    void roughen(Heightmap& nodes, int purpose) const {
        const double spacing = nodes.grid().cell();
        const Window inner = nodes.window().grown(-1);
        const std::vector<float> knolls =
            noise_at({.seed = stir(settings().seed, purpose), .size = 5 * spacing, .octaves = 2},
                     points_of_nodes(inner, spacing));
        const Heightmap smooth = nodes.copy();
        for_each_sample(inner, [&](int column, int row) {
            const double rise = length(Vec2{smooth.at(column + 1, row) - smooth.at(column - 1, row),
                                            smooth.at(column, row + 1) - smooth.at(column, row - 1)}) /
                                2;
            nodes(column, row) += static_cast<float>(std::min(settings().roughness, 1.5) * std::min(rise, spacing / 2) *
                                                     knolls[inner.slot(column, row)]);
        });
    }

    [[nodiscard]] Heightmap eroded_nodes(Window finest, std::span<const ValleyPiece> pieces) const {
        const Window fine = finest.grown(gully_reach + 2);
        const Window middling = coarser_nodes(fine).grown(gully_reach + 2);
        Heightmap nodes = nodes_over(coarser_nodes(middling), 4 * node_spacing());
        std::ranges::transform(upland_at(lattice_.map(), points_of_nodes(nodes.window(), nodes.grid().cell())),
                               nodes.samples().begin(),
                               [](Upland upland) { return static_cast<float>(upland.height); });
        nodes = refined(nodes, middling);
        sink_valleys(nodes, pieces, lattice_);
        roughen(nodes, 43);
        wear_gullies(nodes, stir(settings().seed, 44));
        nodes = refined(nodes, fine);
        roughen(nodes, 45);
        wear_gullies(nodes, stir(settings().seed, 46));
        return nodes;
    }

    void shape(Heightmap& ground, Window block, std::span<const HexBasin> basins) const {
        const Box box = box_of(grid_, block);
        const std::vector<ValleyPiece> pieces = pieces_in(basins, box.grown(reach()));
        const Window under{(block.column + first_column_) / stride_, (block.row + first_row_) / stride_,
                           block.columns / stride_, block.rows / stride_};
        const Heightmap nodes = eroded_nodes(under.grown(4), pieces);

        std::vector<const HexBasin*> lakes;
        for (const HexBasin& basin : basins) {
            if (basin.tarn && box.grown(settings().layout.width / 2).contains(basin.tarn->middle())) {
                lakes.push_back(&basin);
            }
        }
        constexpr int patch = 16;
        parallel_for(static_cast<std::size_t>((block.rows + patch - 1) / patch), [&](std::size_t band) {
            const Window strip =
                Window{block.column, block.row + static_cast<int>(band) * patch, block.columns, patch}.clipped(block);
            spline_into(ground, strip, {first_column_, first_row_}, nodes, stride_);
            const std::vector<ValleyPiece> near = pieces_holding(pieces, box_of(grid_, strip), lattice_.spacing());
            for (int column = strip.column; column < strip.end_column(); column += patch) {
                lay_floors(ground, Window{column, strip.row, patch, patch}.clipped(strip), near, lakes, lattice_);
            }
            for_each_sample(strip, [&](int column, int row) {
                if (!lattice_.map().heights.has(settings().layout.hex_at(grid_.origin() + grid_.local(column, row)))) {
                    ground(column, row) = no_data;
                }
            });
        });
    }

    HexLattice lattice_;
    Grid grid_;
    int stride_;       ///< Samples between the finest nodes.
    int first_column_; ///< Samples east of the map point (0, 0).
    int first_row_;    ///< Likewise, south.
};

} // namespace

std::unique_ptr<Ground> hex_ground(const HexMap& map) { return std::make_unique<HexGround>(map); }

} // namespace headwater
