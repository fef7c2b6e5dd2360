#include "io/water/map_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "headwater/identity.hpp"
#include "io/png.hpp"
#include "io/show/markup.hpp"
#include "io/stamps.hpp"

namespace headwater {
namespace {

/// `pixel_of` gives a value's bytes.
template <typename Value, typename PixelOf>
std::string png_of(const SparseGrid<Value>& map, Window frame, PngColour colour, const PixelOf& pixel_of) {
    Png png(frame.columns, frame.rows, colour, pixel_of(map.at(map.extent().column - 1, 0)));
    constexpr std::size_t pixel_size = std::tuple_size_v<decltype(pixel_of(Value{}))>;
    std::vector<std::uint8_t> run;
    for (const Window whole_tile : map.tiles()) {
        const Window tile = whole_tile.clipped(frame);
        run.resize(static_cast<std::size_t>(tile.columns) * pixel_size);
        for (int row = tile.row; row < tile.end_row() && !tile.empty(); ++row) {
            auto next = run.begin();
            for (int column = tile.column; column < tile.end_column(); ++column) {
                next = std::ranges::copy(pixel_of(map.at(column, row)), next).out;
            }
            png.put(tile.column - frame.column, row - frame.row, run);
        }
    }
    return png.encoded();
}

} // namespace

std::string mask_png(const Mask& mask, std::optional<Window> frame) {
    return png_of(mask, frame.value_or(mask.extent()), PngColour::grey,
                  [](std::uint8_t value) { return std::array{value}; });
}

double flow_scale_of(const FlowMap& flow) {
    double scale = 18;
    for (const Window tile : flow.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            const auto [east, north] = flow.at(column, row);
            while (std::max(std::abs(east), std::abs(north)) > scale) {
                scale *= 2;
            }
        });
    }
    return scale;
}

std::string flow_png(const FlowMap& flow, double scale, std::optional<Window> frame, Green green_way) {
    return png_of(flow, frame.value_or(flow.extent()), PngColour::rgb, [=](const std::array<float, 2>& velocity) {
        const auto stored = [scale](double speed) { return static_cast<unsigned>(32768.5 + 32767 * speed / scale); };
        const auto byte = [](unsigned value) { return static_cast<std::uint8_t>(value); };
        const unsigned red = stored(velocity[0]);
        const unsigned green = stored(green_way == Green::south ? -velocity[1] : velocity[1]);
        return std::array<std::uint8_t, 6>{byte(red >> 8U), byte(red), byte(green >> 8U), byte(green), 0, 0};
    });
}

std::string georeferencing_xml(const Grid& grid, std::uint64_t world) {
    return fmt::format("<PAMDataset>\n{}  <GeoTransform>{}, {}, 0, {}, 0, {}</GeoTransform>\n"
                       "  <Metadata><MDI key=\"{}\">{}</MDI></Metadata>\n</PAMDataset>\n",
                       grid.crs.empty() ? "" : fmt::format("  <SRS>{}</SRS>\n", show::escaped(grid.crs)), grid.west,
                       grid.cell_x, grid.north, -grid.cell_y, world_item, id_text(world));
}

} // namespace headwater
