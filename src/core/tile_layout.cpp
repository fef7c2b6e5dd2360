#include "core/tile_layout.hpp"

#include <fmt/core.h>

#include <cmath>

#include "headwater/error.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {

TileLayout::TileLayout(const Grid& grid, int size) : grid_(grid), size_(size) {
    if (size < size_step || size > greatest_size || size % size_step != 0) {
        throw InputError(
            fmt::format("tiles of {} samples cannot be made. Set a size that is a multiple of {}, up to {}", size,
                        size_step, greatest_size));
    }
    const auto count = [size](int samples) { return std::max(1, (samples + size - size / 8) / size); };
    places_ = {0, 0, count(grid.columns), count(grid.rows)};
    if (places_.size() > most_tiles) {
        throw InputError(fmt::format("a size of {} makes {} tiles, and the limit is {}. Raise it under [tiles]", size,
                                     places_.size(), most_tiles));
    }
    for_each_sample(places_, [&](int across, int down) {
        windows_.push_back({across * size, down * size,
                            across + 1 == places_.columns ? grid.columns - across * size : size,
                            down + 1 == places_.rows ? grid.rows - down * size : size});
    });
}

std::string TileLayout::name(std::size_t number) const {
    return fmt::format("{}_{}", windows_.at(number).column / size_, windows_.at(number).row / size_);
}

std::size_t TileLayout::nearest(Vec2 local) const {
    const Vec2 index = grid_.index(local);
    const auto place = [this](double sample, int count) {
        return static_cast<int>(std::fmin(std::fmax(0, (sample + 0.5) / size_), count - 1));
    };
    return places_.slot(place(index.x, places_.columns), place(index.y, places_.rows));
}

} // namespace headwater
