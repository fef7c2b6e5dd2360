#include "io/water/map_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/tiles.hpp"
#include "headwater/identity.hpp"
#include "io/png.hpp"
#include "io/show/markup.hpp"
#include "io/stamps.hpp"

namespace headwater {
namespace {

/// `pixel_of` gives a value's bytes.
template <typename Value, typename PixelOf>
std::string png_of(const SparseGrid<Value>& map, Window frame, PngColour colour, int bits, const PixelOf& pixel_of) {
    const auto background = pixel_of(map.at(map.extent().column - 1, 0));
    std::vector<Window> parts;
    for (const Window tile : map.tiles()) {
        const Window part = tile.clipped(frame);
        parts.push_back({part.column - frame.column, part.row - frame.row, part.columns, part.rows});
    }
    const auto paint = [&](Window run, std::span<std::uint8_t> bytes) {
        const Window on_map{run.column + frame.column, run.row + frame.row, run.columns, 1};
        for (auto next = bytes.begin(); const Value& value : row_of(map, on_map, on_map.row)) {
            next = std::ranges::copy(pixel_of(value), next).out;
        }
    };
    return sparse_png_file({frame.columns, frame.rows, colour, bits}, background, parts, paint);
}

} // namespace

std::string mask_png(const Mask& mask, std::optional<Window> frame) {
    return png_of(mask, frame.value_or(mask.extent()), PngColour::grey, 8,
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
    return png_of(flow, frame.value_or(flow.extent()), PngColour::rgb, 16, [=](const std::array<float, 2>& velocity) {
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
