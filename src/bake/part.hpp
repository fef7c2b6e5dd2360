#pragma once

#include <functional>

#include "bake/world_files.hpp"
#include "headwater/neighbourhood.hpp"

namespace headwater {

/// Some samples of a world. Parts that share no sample share no triangle of water, and together they have them all.
struct Part {
    Window window;
    /// If set, only these samples of the window belong to it, and the others are NoData.
    std::function<bool(int column, int row)> holds;
};

/// Carves and meshes one part, and stages it as an ordinary baked folder with a grid of its own, as `write_world` does.
/// `ground` is the uncarved `around.ground`. With no `out`, it only gives the figures.
[[nodiscard]] Report write_part(const OutputFolder* out, Heightmap ground, const Neighbourhood& around,
                                const Part& part, const FolderSettings& settings, const BakeOptions& options,
                                const std::vector<std::string>& notices, const Context& context);

} // namespace headwater
