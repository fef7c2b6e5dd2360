#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "bake/world_files.hpp"
#include "headwater/disk.hpp"
#include "headwater/recipe.hpp"
#include "headwater/solution.hpp"
#include "headwater/weathering.hpp"
#include "io/terrain_file.hpp"

namespace headwater {

/// When a file was written, and its size.
using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
/// All missing files have the same one.
[[nodiscard]] FileStamp stamp_of(const std::filesystem::path& file);

using FileStamps = std::map<std::filesystem::path, FileStamp>;
[[nodiscard]] bool are_unchanged(const FileStamps& files);

/// A recipe's disks, with their points as typed.
struct OpenDisks {
    struct Source {
        std::vector<std::filesystem::path> folders;
        CarveSettings carve; ///< These two give their rivers' defaults.
        bool network = false;

        friend bool operator==(const Source&, const Source&) = default;
    };

    Source source;
    std::vector<Disk> disks;
    FileStamps files;
    std::vector<std::string> notices;
};

/// A recipe's uncarved ground and its rainfall, opened, with all that they were made from.
struct OpenGround {
    struct Source {
        std::variant<ReliefSettings, TerrainFile> terrain;
        std::optional<RainfallFile> rainfall;
        std::uint64_t seed = 0;      ///< Of generated ground.
        std::vector<Sketch> valleys; ///< Likewise.
        std::vector<std::filesystem::path> disks;
        std::optional<WeatheringSettings> weathering;

        friend bool operator==(const Source&, const Source&) = default;
    };

    Source source;
    std::vector<std::unique_ptr<Ground>> layers; ///< Each reads the one before it.
    const Ground* heights = nullptr;             ///< The last layer.
    const Terrain* terrain = nullptr;            ///< The first, if it is a file.
    Places unweathered;                          ///< What the weathering left alone.
    std::optional<double> source_cell;
    std::shared_ptr<const Heightmap> rainfall;
    FileStamps files;
    std::vector<std::string> notices;
};

/// What a recipe refers to, opened.
struct Inputs {
    std::shared_ptr<const OpenGround> ground;
    std::shared_ptr<const OpenDisks> opened_disks;
    std::vector<Disk> disks;      ///< In map points.
    std::vector<Sketch> sketches; ///< In map points: the recipe's, then the disks'.
    SolveSettings settings;       ///< In map points, with the rainfall map loaded.
    std::vector<std::filesystem::path> files;
};

/// It shares `earlier` if that is still the ground that the recipe describes, and likewise `earlier_disks`.
[[nodiscard]] Inputs open_inputs(const Recipe& recipe, const Context& context,
                                 std::shared_ptr<const OpenGround> earlier = {},
                                 std::shared_ptr<const OpenDisks> earlier_disks = {});

/// The same, but only if the ground and the disks of `earlier` will do, so it is quick. It gives no notices.
[[nodiscard]] std::optional<Inputs> inputs_if_open(const Recipe& recipe, const Inputs& earlier);

/// Its last step, for a ground and disks that are open.
[[nodiscard]] Inputs inputs_on(std::shared_ptr<const OpenGround> opened, const std::shared_ptr<const OpenDisks>& disks,
                               const Recipe& recipe, const Context& context);

/// Refuses the solution in a file unless it can be carved. `ground` may be any window, or none of the map.
void require_carvable(const std::filesystem::path& file, const Solution& solution, const Heightmap& ground);

/// Its errors name the recipe.
[[nodiscard]] Solution solve_recipe(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground,
                                    const Context& context);

[[nodiscard]] FolderSettings folder_settings(const Recipe& recipe, const Inputs& inputs);

/// Reads a saved, perhaps hand-edited solution, and refuses it unless it can be carved into this ground.
[[nodiscard]] Solution saved_solution(const std::filesystem::path& file, const Heightmap& ground,
                                      const Context& context);

} // namespace headwater
