#include "bake/tiles/large_checks.hpp"

#include <cmath>
#include <mutex>

#include "bake/folder.hpp"
#include "bake/tiles/heights_file.hpp"
#include "bake/water_files.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/neighbourhood.hpp"
#include "io/water/glb_index.hpp"
#include "io/water/spray_file.hpp"
#include "io/water/water_record.hpp"
#include "places/kept_ground.hpp"
#include "verify/scope.hpp"

namespace headwater {
namespace {

/// The checks of the ground read old heights only on kept ground, and where a height is missing.
std::vector<Window> where_old_heights_count(const World& world, const Heightmap& measured) {
    const Grid& grid = measured.grid();
    const KeptGround kept(world.solution.places, world.solution.crossings, grid);
    const double reach = tile_side * grid.cell();
    std::vector<Window> blocks;
    std::mutex adding;
    parallel_for(static_cast<std::size_t>((grid.rows + tile_side - 1) / tile_side), [&](std::size_t down) {
        for (int column = 0; column < grid.columns; column += tile_side) {
            const Window block =
                Window{column, static_cast<int>(down) * tile_side, tile_side, tile_side}.clipped(grid.whole());
            const Vec2 middle = grid.local(block.column + tile_side / 2.0, block.row + tile_side / 2.0);
            bool counts = !kept.empty() && kept.gap(middle, reach) < reach;
            for (int row = block.row; !counts && row < block.end_row(); ++row) {
                counts = std::ranges::count_if(row_of(measured, block, row), [](float z) { return std::isnan(z); }) > 0;
            }
            if (counts) {
                const std::scoped_lock lock(adding);
                blocks.push_back(block);
            }
        }
    });
    return blocks;
}

std::vector<Check> ground_checks_of(LargeWorld& large, const GroundRecord& record, const EditedGround* edited,
                                    const Context& context) {
    World& world = large.world;
    world.before = large.before_in(where_old_heights_count(world, edited != nullptr ? edited->heights : world.ground));
    std::vector<Check> checks = verify(world, record.fingerprints, edited, context);
    world.before = SparseHeights();
    return checks;
}

/// Checks the water a tile at a time. Each sees some way into its neighbours, so the seams are checked too, and tells
/// only of the faults that lie in it.
class WaterInTiles {
  public:
    WaterInTiles(const LargeWorld& large, const std::filesystem::path& folder, const EditedGround* edited)
        : large_(&large), edited_(edited), mesh_(folder / files::mesh), patches_(large.layout.windows().size()) {
        const Vec2 origin = large.world.ground.grid().origin();
        for (const Patch& patch : read_spray(folder / files::spray)) {
            patches_[large.layout.nearest(patch.at.plan() - origin)].push_back({patch.at, patch.radius});
            ++figures_.patches;
        }
        const WaterRecords records = read_water_records(folder / files::water);
        figures_.waterfalls = records.falls.size();
        figures_.culverts = records.culverts.size();
        has_sea_ = records.settings.sea;
        mesh_.count(figures_);
    }

    [[nodiscard]] const WaterFigures& figures() const { return figures_; }

    [[nodiscard]] std::vector<Check> checks(Pace pace, const Context& context) const {
        const std::size_t count = patches_.size();
        std::vector<std::vector<Check>> by_tile(count);
        run_paced(count, pace, context, "Verifying the water",
                  [&](std::size_t i, const Context& quiet) { by_tile[i] = check(i, quiet); });
        std::vector<Check> all = std::move(by_tile.front());
        for (std::vector<Check>& more : std::span(by_tile).subspan(1)) {
            for (std::size_t i = 0; i < all.size(); ++i) {
                all[i].looked_at += more.at(i).looked_at;
                std::ranges::move(more[i].faults, std::back_inserter(all[i].faults));
            }
        }
        return all;
    }

  private:
    struct Footprint {
        Vec3 at;
        double radius = 0;
    };

    [[nodiscard]] std::vector<Check> check(std::size_t tile, const Context& context) const {
        const World& whole = large_->world;
        const Grid& grid = whole.ground.grid();
        const Window own = large_->layout.windows()[tile];
        const Window seen = own.grown(rim_margin(grid)).clipped(grid.whole());
        const World world{whole.ground.copy(seen), SparseHeights(),
                          neighbourhood_of(whole.solution, grid, seen).solution};
        const auto edited =
            edited_ != nullptr ? std::optional(EditedGround{edited_->heights.copy(seen), edited_->step}) : std::nullopt;
        const Box view{grid.local(seen.column, seen.end_row() - 1), grid.local(seen.end_column() - 1, seen.row)};
        const std::vector<Mesh> chunks = mesh_.surface([&](const Box& bounds) {
            // What has strayed off the map belongs to the nearest tile.
            return view.overlaps({grid.local_bounds().clamp(bounds.low), grid.local_bounds().clamp(bounds.high)});
        });
        std::vector<Patch> patches(patches_[tile].size());
        std::ranges::transform(patches_[tile], patches.begin(),
                               [](const Footprint& one) { return Patch{.at = one.at, .radius = one.radius}; });

        const Scope scope{SampleMask(own, {&own, 1}), has_sea_};
        return verify_water_within(&scope, world, chunks, patches, edited ? &*edited : nullptr, context);
    }

    const LargeWorld* large_;
    const EditedGround* edited_;
    GlbIndex mesh_;
    std::vector<std::vector<Footprint>> patches_; ///< By tile.
    WaterFigures figures_;
    bool has_sea_ = false;
};

} // namespace

Report report_in_parts(LargeWorld& large, const std::filesystem::path& folder, const std::optional<TerrainFile>& edited,
                       double budget, int threads, const Context& context) {
    const Grid& grid = large.world.ground.grid();
    const GroundRecord record = ground_record_in(folder, grid);
    std::optional<EditedGround> other;
    if (edited) {
        const auto terrain = open_edited(*edited, grid, record, context);
        const auto heights =
            std::make_shared<Heightmap>(spilled(*terrain, folder, budget, "Reading the edited heights", context));
        other = {Heightmap(grid, grid.whole(), Heightmap::Samples(heights, heights->samples().data())),
                 terrain->height_step()};
    }
    const EditedGround* ground = other ? &*other : nullptr;
    Report report{.checks = ground_checks_of(large, record, ground, context), .world = large.world.solution.world};
    release_free_memory();
    const Pace pace{tiles_within(budget, large.layout, large.world.solution), threads};
    report.figures = measure_in_parts(large, pace, context);
    if (holds_water(folder)) {
        const WaterInTiles water(large, folder, ground);
        std::ranges::move(water.checks(pace, context), std::back_inserter(report.checks));
        report.figures.water = water.figures();
    }
    return report;
}

} // namespace headwater
