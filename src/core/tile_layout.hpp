#pragma once

#include <optional>
#include <string>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater {

/// Whether a map is too large to hold. The budget has no say, since it must not change a bake's files.
[[nodiscard]] inline bool is_large(Window window) { return window.size() > (std::size_t{1} << 27); }

/// How a map is cut into tiles. They are numbered row by row from the north-west.
class TileLayout {
  public:
    static constexpr int usual_size = 4096;
    /// A size is a multiple of this, so that no block of a file lies in two tiles.
    static constexpr int size_step = 128;
    static constexpr int greatest_size = 8192;
    static constexpr std::size_t most_tiles = 10'000;

    /// A last strip of under an eighth of `size` goes to the tiles before it. Throws `InputError` past the limits.
    TileLayout(const Grid& grid, int size);

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] const std::vector<Window>& windows() const { return windows_; }
    /// "3_0" for the fourth of the top row.
    [[nodiscard]] std::string name(std::size_t number) const;
    /// The tile of the sample nearest to a local point.
    [[nodiscard]] std::size_t nearest(Vec2 local) const;

  private:
    Grid grid_;
    int size_;
    Window places_; ///< With a sample for each tile.
    std::vector<Window> windows_;
};

} // namespace headwater
