#include "headwater/drainage_maps.hpp"

#include <array>
#include <vector>

#include "core/parallel.hpp"
#include "headwater/drainage.hpp"
#include "io/geotiff.hpp"
#include "io/output_folder.hpp"
#include "io/terrain_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr const char* catchment_name = "catchment.tif";
constexpr const char* direction_name = "direction.tif";

/// The inputs, and whatever else the folder holds: it may be a bake, whose files these maps do not make stale.
std::vector<fs::path> files_to_keep(const Terrain& terrain, const fs::path& folder) {
    std::vector<fs::path> files = terrain.files();
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        const fs::path name = entry.path().filename();
        if (fs::is_regular_file(entry.symlink_status()) && name != catchment_name && name != direction_name) {
            files.push_back(entry.path());
        }
    }
    return files;
}

/// ESRI's codes: 1 is east, and each turn clockwise doubles it. 0 is an outlet.
void write_directions(const fs::path& file, Drainage drainage, const Context& context) {
    std::array<std::uint8_t, 256> codes{};
    for (unsigned direction = 0; direction < Drainage::outlet; ++direction) {
        codes[direction] = 1U << direction;
    }
    codes[Drainage::none] = no_byte;
    for (std::uint8_t& direction : drainage.directions) {
        direction = codes[direction];
    }
    write_bytes(file, drainage.directions, drainage.grid, context);
}

} // namespace

void write_drainage_maps(const TerrainFile& terrain, const DrainageOptions& options, const Context& context) {
    with_threads(options.threads, [&] {
        const auto source = open_terrain(terrain, context);
        OutputFolder out(options.out, files_to_keep(*source, options.out));
        Drainage drainage = drain(source->read(source->grid().whole(), context), context);
        const Heightmap areas = catchment(drainage, context);
        parallel_for(2, [&](std::size_t file) {
            if (file == 0) {
                write_floats(out.staging() / catchment_name, areas, "Writing the maps", context);
            } else {
                write_directions(out.staging() / direction_name, std::move(drainage), {.cancel = context.cancel});
            }
        });
        out.commit(context);
    });
}

} // namespace headwater
