#include "io/terrain_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/bands.hpp"
#include "core/parallel.hpp"
#include "io/terrain/height_reader.hpp"
#include "io/terrain/placement.hpp"
#include "io/terrain/warp.hpp"

namespace headwater {
namespace {

void turn_upside_down(Heightmap& map) {
    const Window window = map.window();
    for (int top = window.row, bottom = window.end_row() - 1; top < bottom; ++top, --bottom) {
        const auto row = [&](int number) {
            return map.samples().subspan(window.slot(window.column, number), static_cast<std::size_t>(window.columns));
        };
        std::ranges::swap_ranges(row(top), row(bottom));
    }
}

/// One thread reads a file. Getting fresh memory from the system may take it longer than that, so all threads do so
/// first.
void fault_in(std::span<float> samples) {
    constexpr std::size_t a_page = 1 << 10;
    constexpr std::size_t a_job = 1 << 20;
    parallel_for(samples.size() / a_job, [&](std::size_t job) {
        for (std::size_t i = 0; i < a_job; i += a_page) {
            samples[job * a_job + i] = 0;
        }
    });
}

class FileTerrain final : public Terrain {
  public:
    FileTerrain(const TerrainFile& settings, const Context& context, bool may_be_empty)
        : file_(settings.file), reader_(settings, context, may_be_empty),
          placement_(place(settings, reader_.header(), context)) {}

    [[nodiscard]] const Grid& grid() const override { return placement_.grid; }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        const Window inside = window.clipped(grid().whole());
        Heightmap map = inside.empty() ? Heightmap(grid(), inside) : read_inside(inside, context);
        return inside == window ? std::move(map) : map.copy(window);
    }

    [[nodiscard]] std::vector<Vec2> to_map(std::span<const Vec2> points, const std::string& crs) const override {
        return map_points(placement_, {points.begin(), points.end()}, crs, file_);
    }

    [[nodiscard]] std::vector<Vec2> from_map(std::span<const Vec2> points) const override {
        return own_points(placement_, {points.begin(), points.end()}, file_);
    }

    [[nodiscard]] std::string own_crs() const override { return reader_.header().crs; }

    [[nodiscard]] double height_step() const override {
        return reader_.header().range.whole_numbers ? std::abs(reader_.scale().factor) : 0;
    }

    [[nodiscard]] std::vector<std::filesystem::path> files() const override { return reader_.header().files; }

  private:
    [[nodiscard]] Heightmap read_inside(Window window, const Context& context) const {
        if (placement_.interpolated) {
            return warp(reader_, placement_, window, context);
        }
        Heightmap map(grid(), window);
        fault_in(map.samples());
        Window stored = window;
        stored.row = placement_.south_up() ? grid().rows - window.end_row() : window.row;
        reader_.read(stored, map.samples(), context);
        if (placement_.south_up()) {
            turn_upside_down(map);
        }
        return map;
    }

    std::filesystem::path file_;
    HeightReader reader_;
    Placement placement_;
};

/// Floats with no georeferencing may be metres or shares of a range; only their values tell.
bool holds_shares(const TerrainFile& settings) {
    const HeightReader reader({.file = settings.file, .samples = settings.samples, .byte_order = settings.byte_order},
                              {});
    const Grid stored = Grid::plain(reader.header().columns, reader.header().rows, 1);
    UnitRange range;
    for (const Window band : bands_of(stored)) {
        if (!range.is_left()) {
            Heightmap values(stored, band);
            reader.read(band, values.samples(), {});
            range.add(values.samples());
        }
    }
    return range.is_spanned();
}

} // namespace

std::unique_ptr<Terrain> open_terrain(const TerrainFile& settings, const Context& context) {
    return std::make_unique<FileTerrain>(settings, context, /*may_be_empty=*/false);
}

std::unique_ptr<Terrain> open_baked_heights(const std::filesystem::path& file, const Context& context) {
    return std::make_unique<FileTerrain>(TerrainFile{.file = file}, context, /*may_be_empty=*/true);
}

std::optional<std::array<double, 2>> height_range_of(const TerrainFile& settings) {
    if (settings.height_range || settings.height_unit) {
        return settings.height_range;
    }
    const RasterHeader header = open_stored_raster(settings, {})->header();
    return header.shades ? std::optional(header.usual_range) : std::nullopt;
}

TerrainSummary summarise_terrain(const TerrainFile& settings) {
    const RasterHeader header = open_stored_raster(settings, {})->header();
    const bool bare_floats = !header.transform && !header.range.whole_numbers;
    TerrainSummary summary{.columns = header.columns,
                           .rows = header.rows,
                           .needs_cell_size = !header.transform,
                           .needs_height_range = header.shades || (bare_floats && holds_shares(settings))};
    const GeoTransform transform = header.transform.value_or(GeoTransform{-0.5, 1, 0, header.rows - 0.5, 0, -1});
    for (const double column : {0.5, header.columns - 0.5}) {
        for (const double row : {0.5, header.rows - 0.5}) {
            summary.extent.include(position_of(transform, {column, row}));
        }
    }
    return summary;
}

} // namespace headwater
