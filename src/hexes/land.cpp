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

/// The B-spline through `nodes`, at `finer` times their indices.
float spline_between(const Heightmap& nodes, int column, int row, int finer) {
    const auto taps_of = [finer](int index) {
        const int part = (index % finer + finer) % finer;
        return std::pair((index - part) / finer - 1, SplineTaps(1.0 * part / finer, 1).weights);
    };
    const auto [west, across] = taps_of(column);
    const auto [north, down] = taps_of(row);
    float sum = 0;
    for (int j = 0; j < 4; ++j) {
        const std::span line = nodes.samples().subspan(nodes.window().slot(west, north + j), 4);
        sum += down[j] * (across[0] * line[0] + across[1] * line[1] + across[2] * line[2] + across[3] * line[3]);
    }
    return sum;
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
        for_each_sample(window,
                        [&](int column, int row) { nodes(column, row) = spline_between(coarser, column, row, 2); });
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
        sink_valleys(nodes, pieces, lattice_.spacing());
        roughen(nodes, 43);
        wear_gullies(nodes, stir(settings().seed, 44));
        nodes = refined(nodes, fine);
        roughen(nodes, 45);
        wear_gullies(nodes, stir(settings().seed, 46));
        return nodes;
    }

    void shape(Heightmap& ground, Window block, std::span<const HexBasin> basins) const {
        const Box box = box_of(grid_, block);
        std::vector<ValleyPiece> pieces = pieces_in(basins, box.grown(reach()));
        const Window under{(block.column + first_column_) / stride_, (block.row + first_row_) / stride_,
                           block.columns / stride_, block.rows / stride_};
        const Heightmap nodes = eroded_nodes(under.grown(4), pieces);
        std::erase_if(pieces, [](const ValleyPiece& piece) { return piece.holds == HexValley::Holds::nothing; });
        std::vector<const HexBasin*> lakes;
        for (const HexBasin& basin : basins) {
            if (basin.tarn && box.grown(settings().layout.width / 2).contains(basin.tarn->middle())) {
                lakes.push_back(&basin);
            }
        }
        constexpr int patch = 16;
        parallel_for(static_cast<std::size_t>((block.rows + patch - 1) / patch), [&](std::size_t band) {
            for (int column = block.column; column < block.end_column(); column += patch) {
                const Window part =
                    Window{column, block.row + static_cast<int>(band) * patch, patch, patch}.clipped(block);
                for_each_sample(part, [&](int c, int r) {
                    ground(c, r) = spline_between(nodes, c + first_column_, r + first_row_, stride_);
                });
                lay_floors(ground, part, pieces, lakes, lattice_);
                for_each_sample(part, [&](int c, int r) {
                    if (!lattice_.map().heights.has(settings().layout.hex_at(grid_.origin() + grid_.local(c, r)))) {
                        ground(c, r) = no_data;
                    }
                });
            }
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
