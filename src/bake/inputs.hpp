#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "headwater/recipe.hpp"
#include "headwater/solution.hpp"
#include "io/terrain_file.hpp"

namespace headwater {

/// When a file was written, and its size.
using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
/// All missing files have the same one.
[[nodiscard]] FileStamp stamp_of(const std::filesystem::path& file);

/// A recipe's uncarved ground and its rainfall, opened, with all that they were made from.
struct OpenGround {
    struct Source {
        std::variant<ReliefSettings, TerrainFile> terrain;
        std::optional<RainfallFile> rainfall;
        std::uint64_t seed = 0;      ///< Of generated ground.
        std::vector<Sketch> valleys; ///< Likewise.

        friend bool operator==(const Source&, const Source&) = default;
    };

    Source source;
    std::unique_ptr<Ground> heights;
    const Terrain* terrain = nullptr; ///< `heights`, if they are a file.
    std::optional<double> source_cell;
    std::shared_ptr<const Heightmap> rainfall;
    std::map<std::filesystem::path, FileStamp> files;
    std::vector<std::string> notices;
};

/// What a recipe refers to, opened.
struct Inputs {
    std::shared_ptr<const OpenGround> ground;
    std::vector<Sketch> sketches; ///< In map points.
    SolveSettings settings;       ///< In map points, with the rainfall map loaded.
    std::vector<std::filesystem::path> files;
};

/// It shares `earlier` if that is still the ground that the recipe describes.
[[nodiscard]] Inputs open_inputs(const Recipe& recipe, const Context& context,
                                 std::shared_ptr<const OpenGround> earlier = {});

/// Reads a saved, perhaps hand-edited solution, and refuses it unless it can be carved into this ground.
[[nodiscard]] Solution saved_solution(const std::filesystem::path& file, const Heightmap& ground,
                                      const Context& context);

} // namespace headwater
