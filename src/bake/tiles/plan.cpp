#include "bake/tiles/plan.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "bake/folder.hpp"
#include "bake/part.hpp"
#include "bake/tiles/budget.hpp"
#include "bake/tiles/digest.hpp"
#include "bake/tiles/large_solve.hpp"
#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "io/input_file.hpp"
#include "io/places/site_record.hpp"
#include "io/solution_file.hpp"
#include "io/system/system.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

/// The uncarved ground, the tiles, the joined heights and their copy for the checks, with some room for the water.
void require_room_to_bake(const std::filesystem::path& out, const Grid& grid) {
    constexpr double bytes_a_sample = 18;
    double needed = bytes_a_sample * static_cast<double>(grid.whole().size());
    std::error_code none;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(OutputFolder::unfinished_in(out), none)) {
        needed -= entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
    }
    require_disk_space(out, needed);
}

/// A folder that no other attempt uses. One that a killed process leaves goes with the rest of the unfinished work.
class AttemptFolder {
  public:
    explicit AttemptFolder(const std::filesystem::path& work) {
        try {
            path_ = make_unique_folder(work / "attempt-");
        } catch (const std::filesystem::filesystem_error& failure) {
            refuse(work,
                   fmt::format("a tile cannot be written here ({}). Plan the bake again.", failure.code().message()));
        }
    }
    AttemptFolder(const AttemptFolder&) = delete;
    AttemptFolder(AttemptFolder&&) = delete;
    AttemptFolder& operator=(const AttemptFolder&) = delete;
    AttemptFolder& operator=(AttemptFolder&&) = delete;
    ~AttemptFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::filesystem::path operator/(const char* name) const { return path_ / name; }

  private:
    std::filesystem::path path_;
};

} // namespace

TilePlan::TilePlan(BakeOptions options, FolderSettings settings, const Grid& grid, Solution solution, TileList list)
    : options_(std::move(options)), settings_(std::move(settings)), work_(OutputFolder::unfinished_in(options_.out)),
      ground_(work_ / ground_file, grid), solution_(std::move(solution)), list_(std::move(list)),
      layout_(grid, list_.tile_size) {}

TilePlan TilePlan::make(const OutputFolder& out, const Recipe& recipe, const Inputs& inputs, const BakeOptions& options,
                        const std::vector<std::string>& notices, const Context& context, const Context& aside) {
    namespace fs = std::filesystem;
    const Grid& grid = inputs.ground->heights->grid();
    require_feasible(recipe, inputs, options);
    require_room_to_bake(options.out, grid);
    const fs::path work = OutputFolder::unfinished_in(options.out);
    HeightsFile::save(out.staging() / ground_file, *inputs.ground->heights, "Saving the ground", context);
    LargeSolution solved = solve_or_resume(
        recipe, inputs, HeightsFile(out.staging() / ground_file, grid).mapped(options.memory * gigabyte), options,
        context, aside);

    const FolderSettings settings = folder_settings(recipe, inputs);
    write_solution_json(out.staging() / files::rivers, solved.solution);
    out.write(files::site, site_json({.grid = grid, .own_crs = settings.own_crs}));
    out.write(files::places, solved.places);
    fs::create_directory(work);
    fs::remove(work / files::tile_list);
    for (const char* name : {ground_file, files::rivers, files::site, files::places}) {
        fs::rename(out.staging() / name, work / name);
    }
    TilePlan plan(options, settings, grid, std::move(solved.solution), std::move(solved.list));
    TileList& list = plan.list_;
    // Saved at once, so that a job which stops before the tiles are named keeps the solution.
    replace_file(work / files::tile_list, tile_list_json(list, plan.layout_));

    list.request = digest_of_request(recipe, options.goal);
    list.notices = notices;
    std::ranges::transform(inputs.files, std::back_inserter(list.input_files),
                           [](const fs::path& file) { return (fs::current_path() / file).string(); });
    list.tiles.resize(plan.layout_.windows().size());
    run_paced(list.tiles.size(), {plan.tiles_at_once(), options.threads}, context, "Planning the tiles",
              [&](std::size_t i, const Context& quiet) {
                  const Neighbourhood around = plan.around(i);
                  list.tiles[i] = plan.digest_with(i, around, plan.ground_.read(around.ground, quiet));
              });
    replace_file(work / files::tile_list, tile_list_json(list, plan.layout_));
    plan.clear_stale_work();
    return plan;
}

TilePlan TilePlan::open(const Recipe& recipe, const BakeOptions& options) {
    const std::filesystem::path work = OutputFolder::unfinished_in(options.out);
    std::optional<TileList> list = read_tile_list(work / files::tile_list);
    if (!list || list->tiles.empty()) {
        refuse(options.out, "holds no planned bake. Plan one first, in a folder that every worker can reach.");
    }
    if (list->request != digest_of_request(recipe, options.goal)) {
        refuse(options.out, "holds a bake that was planned with another recipe, goal or version. Plan it again.");
    }
    const SiteRecord site = read_site_record(work / files::site);
    TilePlan plan(options, folder_settings(recipe, site.own_crs), site.grid, read_solution(work / files::rivers),
                  std::move(*list));
    if (digest_of(plan.solution_) != plan.list_.solution || plan.list_.tiles.size() != plan.layout_.windows().size()) {
        refuse(work, "has changed since the bake was planned. Plan it again.");
    }
    return plan;
}

std::vector<std::filesystem::path> TilePlan::input_files() const {
    return {list_.input_files.begin(), list_.input_files.end()};
}

int TilePlan::tiles_at_once() const { return tiles_within(options_.memory * gigabyte, layout_, solution_); }

Neighbourhood TilePlan::around(std::size_t number) const {
    const Grid& grid = ground_.grid();
    Neighbourhood around = neighbourhood_of(solution_, grid, with_rim(layout_.windows().at(number), grid));
    around.solution.world = 0;
    around.solution.ground_hash = 0;
    around.solution.ground_squares.clear();
    for (River& river : around.solution.rivers) {
        river.sketch.clear();
    }
    return around;
}

std::uint64_t TilePlan::digest_with(std::size_t number, const Neighbourhood& near, const Heightmap& ground) const {
    return digest_of_tile(layout_.windows()[number], ground, near.solution, settings_, options_.goal);
}

std::filesystem::path TilePlan::new_tile(std::size_t number) const {
    return work_ / fmt::format("tile-{}-{}", layout_.name(number), id_text(list_.tiles.at(number)));
}

std::optional<std::filesystem::path> TilePlan::find(std::size_t number) const {
    // In the order in which a finish moves it, so that it is not missed on its way.
    for (const std::filesystem::path& folder : {new_tile(number), options_.out / files::tiles / layout_.name(number)}) {
        if (is_intact_tile(folder, list_.tiles[number])) {
            return folder;
        }
    }
    return std::nullopt;
}

TileFolders TilePlan::find_all(const Context& context) const {
    TileFolders found(list_.tiles.size());
    parallel_for(found.size(), context, "Checking the tiles", [&](std::size_t i) { found[i] = find(i); });
    return found;
}

std::vector<std::size_t> missing_from(const TileFolders& folders) {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < folders.size(); ++i) {
        if (!folders[i]) {
            numbers.push_back(i);
        }
    }
    return numbers;
}

std::filesystem::path TilePlan::bake_tile(std::size_t number, const Context& context) const {
    if (number >= list_.tiles.size()) {
        throw InputError(fmt::format("there is no tile {}: they are numbered 0 to {}", number, list_.tiles.size() - 1));
    }
    try {
        if (const auto found = find(number)) {
            return *found;
        }
        attempt(number, context);
        return new_tile(number);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::runtime_error&) {
        // Another attempt may have won, and a finish may then have taken this one's folder away.
        if (const auto found = find(number)) {
            return *found;
        }
        throw;
    }
}

void TilePlan::attempt(std::size_t number, const Context& context) const {
    const AttemptFolder own(work_);
    const Neighbourhood near = around(number);
    Heightmap ground = ground_.read(near.ground, context);
    if (digest_with(number, near, ground) != list_.tiles[number]) {
        refuse(work_ / ground_file, "has changed since the bake was planned. Start the bake again.");
    }
    {
        OutputFolder out(own / "tile", {});
        const Part part{.window = layout_.windows()[number]};
        const auto water = options_.goal == Goal::everything ? std::optional(settings_.water) : std::nullopt;
        stage_part(out, make_part(std::move(ground), near, part, water, context), part, settings_, context);
        TileRecord record{.made_from = list_.tiles[number]};
        for (const auto& entry : std::filesystem::directory_iterator(out.staging())) {
            record.files.push_back(entry.path().filename().string());
        }
        std::ranges::sort(record.files);
        out.write(files::tile_record, tile_record_json(record));
        out.commit(context);
    }
    const std::filesystem::path target = new_tile(number);
    if (std::error_code gone; exists(target) && !is_intact_tile(target, list_.tiles[number])) {
        std::filesystem::rename(target, own / "damaged", gone);
    }
    std::filesystem::rename(own / "tile", target); // It fails if another attempt's is there.
}

void TilePlan::clear_stale_work() const {
    std::set<std::filesystem::path> wanted;
    for (std::size_t i = 0; i < list_.tiles.size(); ++i) {
        wanted.insert(new_tile(i));
    }
    for (const auto& entry : std::filesystem::directory_iterator(work_)) {
        if (std::error_code in_use; entry.is_directory(in_use) && !wanted.contains(entry.path())) {
            std::filesystem::remove_all(entry.path(), in_use);
        }
    }
}

} // namespace headwater
