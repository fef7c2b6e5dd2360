#include "bake/tiles/joined_files.hpp"

#include <fstream>

#include "bake/folder.hpp"
#include "io/geotiff.hpp"
#include "io/input_file.hpp"
#include "io/terrain_file.hpp"

namespace headwater {
namespace {

class HeightsOfTiles final : public Ground {
  public:
    explicit HeightsOfTiles(const BakedTiles& baked) : baked_(&baked) {}

    [[nodiscard]] const Grid& grid() const override { return baked_->grid; }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        Heightmap map(grid(), window);
        for (const BakedTile& tile : baked_->tiles) {
            const Window part = tile.window.clipped(window);
            if (part.empty()) {
                continue;
            }
            const Window own{part.column - tile.window.column, part.row - tile.window.row, part.columns, part.rows};
            Heightmap heights = open_baked_heights(tile.folder / files::height)->read(own, {.cancel = context.cancel});
            for (int row = 0; row < part.rows; ++row) {
                std::copy_n(&heights(own.column, own.row + row), part.columns, &map(part.column, part.row + row));
            }
        }
        return map;
    }

  private:
    const BakedTiles* baked_;
};

} // namespace

void join_heights(const std::filesystem::path& file, const BakedTiles& baked, const Context& context) {
    stream_heights(file, HeightsOfTiles(baked), context, baked.world);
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
