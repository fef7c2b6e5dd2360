#pragma once

#include "bake/inputs.hpp"
#include "bake/tiles/heights_file.hpp"
#include "bake/tiles/joined_files.hpp"
#include "bake/tiles/records.hpp"
#include "bake/world_files.hpp"
#include "headwater/neighbourhood.hpp"

namespace headwater {

/// Where each tile lies, if it is baked and intact.
using TileFolders = std::vector<std::optional<std::filesystem::path>>;
[[nodiscard]] std::vector<std::size_t> missing_from(const TileFolders& folders);

/// A solved world whose tiles can be baked. Until it is finished, it and its new tiles lie in the output folder's
/// unfinished work, so the world that was there stays whole.
class TilePlan {
  public:
    /// `context` adds its notices to `notices`, which go in the report. Those of `aside` do not.
    [[nodiscard]] static TilePlan make(const OutputFolder& out, const Recipe& recipe, const Inputs& inputs,
                                       const BakeOptions& options, const std::vector<std::string>& notices,
                                       const Context& context, const Context& aside);
    /// What `make` saved.
    [[nodiscard]] static TilePlan open(const Recipe& recipe, const BakeOptions& options);

    [[nodiscard]] const TileLayout& layout() const { return layout_; }
    [[nodiscard]] const BakeOptions& options() const { return options_; }
    [[nodiscard]] std::vector<std::filesystem::path> input_files() const;
    /// How many tiles the budget has room for.
    [[nodiscard]] int tiles_at_once() const;

    [[nodiscard]] TileFolders find_all(const Context& context) const;
    [[nodiscard]] std::filesystem::path bake_tile(std::size_t number, const Context& context) const;
    /// Stages the whole world's files, measures them and commits them with the tiles.
    Report finish(OutputFolder& out, const TileFolders& folders, const Context& context) const;

  private:
    static constexpr const char* ground_file = "ground.f32";

    TilePlan(BakeOptions options, FolderSettings settings, const Grid& grid, Solution solution, TileList list);

    /// It holds nothing of the rest of the world, so that an edit elsewhere changes no byte of the tile.
    [[nodiscard]] Neighbourhood around(std::size_t number) const;
    [[nodiscard]] std::uint64_t digest_with(std::size_t number, const Neighbourhood& near,
                                            const Heightmap& ground) const;
    [[nodiscard]] std::filesystem::path new_tile(std::size_t number) const;
    [[nodiscard]] std::optional<std::filesystem::path> find(std::size_t number) const;
    void attempt(std::size_t number, const Context& context) const;
    void clear_stale_work() const;
    /// Stages the whole world's files.
    void join(const OutputFolder& out, const BakedTiles& baked, const Context& context) const;

    BakeOptions options_;
    FolderSettings settings_;
    std::filesystem::path work_;
    HeightsFile ground_;
    Solution solution_;
    TileList list_;
    TileLayout layout_;
};

} // namespace headwater
