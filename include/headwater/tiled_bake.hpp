#pragma once

#include <memory>
#include <vector>

#include "headwater/bake.hpp"

namespace headwater {

/// A bake in tiles, which any number of processes may share through its output folder: one calls `plan`, any call
/// `bake_tile`, and one calls `finish`. `bake` does the same for a large map. Each throws `InputError` or `Cancelled`.
class TiledBake {
  public:
    /// Solves the world, unless the folder holds that solution already, and saves what the tiles need.
    [[nodiscard]] static TiledBake plan(const Recipe& recipe, const BakeOptions& options, const Context& context = {});
    /// Joins a bake that was planned with the same recipe and options.
    [[nodiscard]] static TiledBake join(const Recipe& recipe, const BakeOptions& options, const Context& context = {});

    [[nodiscard]] const std::vector<Window>& tiles() const;
    /// The numbers of those that are missing, or were baked from other inputs.
    [[nodiscard]] std::vector<std::size_t> pending() const;
    /// The tile appears whole or not at all, so a retry is harmless, also while an earlier attempt still runs.
    void bake_tile(std::size_t number, const Context& context = {}) const;
    /// Joins the tiles into one baked folder, and reports on it.
    Report finish(const Context& context = {}) const; // NOLINT(modernize-use-nodiscard)

  private:
    struct Plan;
    explicit TiledBake(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

    std::shared_ptr<const Plan> plan_;
};

/// Whether a folder was baked in tiles.
[[nodiscard]] bool holds_tiles(const std::filesystem::path& folder);

/// What `verify_folder` does for such a folder, within `memory` gigabytes. It measures the whole world's files.
[[nodiscard]] Report verify_in_tiles(const std::filesystem::path& folder, const std::optional<TerrainFile>& edited,
                                     double memory, const Context& context = {});

} // namespace headwater
