#include "bake/tiles/joined_files.hpp"

#include <fstream>
#include <future>

#include "bake/folder.hpp"
#include "io/geotiff.hpp"
#include "io/input_file.hpp"
#include "io/terrain_file.hpp"

namespace headwater {
namespace {

/// Rows of the whole map from the tiles that hold them, which stay open while rows are asked for from the north.
class RowsOfTiles {
  public:
    RowsOfTiles(const BakedTiles& baked, const Context& context)
        : baked_(&baked), context_{.cancel = context.cancel}, open_(baked.tiles.size()), band_(baked.grid, {}),
          next_(std::async(std::launch::deferred, &RowsOfTiles::read_band, this, 0)) {}

    /// Its first sample. The next band is read meanwhile.
    const float* row(int number) {
        if (number == band_.window().end_row()) {
            band_ = next_.get();
            next_ = std::async(std::launch::async, &RowsOfTiles::read_band, this, band_.window().end_row());
        }
        return &band_(0, number);
    }

  private:
    /// So few rows stay in the processor's cache, and their memory is not given back between bands.
    Heightmap read_band(int first) {
        constexpr int band_rows = 32;
        const Grid& grid = baked_->grid;
        Heightmap band(grid, Window{0, first, grid.columns, band_rows}.clipped(grid.whole()));
        constexpr int most_open = 100;
        int opened = 0;
        for (std::size_t i = 0; i < open_.size(); ++i) {
            const BakedTile& tile = baked_->tiles[i];
            const Window part = tile.window.clipped(band.window());
            if (part.empty()) {
                open_[i].reset();
                continue;
            }
            open_[i] = open_[i] ? std::move(open_[i]) : open_baked_heights(tile.folder / files::height);
            const Window own{0, part.row - tile.window.row, part.columns, part.rows};
            Heightmap heights = open_[i]->read(own, context_);
            for (int row = 0; row < part.rows; ++row) {
                std::copy_n(&heights(0, own.row + row), part.columns, &band(part.column, part.row + row));
            }
            if (++opened > most_open) {
                open_[i].reset();
            }
        }
        return band;
    }

    const BakedTiles* baked_;
    Context context_;
    std::vector<std::unique_ptr<Terrain>> open_;
    Heightmap band_;
    std::future<Heightmap> next_;
};

} // namespace

void join_heights(const std::filesystem::path& file, const BakedTiles& baked, const Context& context) {
    RowsOfTiles rows(baked, context);
    stream_heights(file, baked.grid, [&](int row) { return rows.row(row); }, context, baked.world);
}

void join_old_heights(const std::filesystem::path& file, const BakedTiles& baked, const Context& context) {
    std::vector<Window> windows(baked.tiles.size());
    std::ranges::transform(baked.tiles, windows.begin(), &BakedTile::window);
    const auto read = [&](std::size_t i) {
        return read_sparse_heights(baked.tiles[i].folder / files::before,
                                   {.columns = windows[i].columns, .rows = windows[i].rows});
    };
    stream_sparse_heights(file, baked.grid, windows, read, context, baked.world);
}

void join_spray(const std::filesystem::path& file, const BakedTiles& baked, const Context& context) {
    std::ofstream whole(file, std::ios::binary);
    for (const BakedTile& tile : baked.tiles) {
        context.check_cancel();
        std::ifstream part(tile.folder / files::spray, std::ios::binary);
        std::string line;
        if (&tile != baked.tiles.data()) {
            std::getline(part, line); // Its header.
        }
        while (std::getline(part, line)) {
            whole << line << '\n';
        }
        if (!part.eof()) {
            refuse(tile.folder / files::spray, "could not be read. Run the bake again.");
        }
    }
    if (!whole.flush()) {
        refuse(file, "could not be written. Check the folder's free space and permissions.");
    }
}

} // namespace headwater
