#include "bake/hex_bake.hpp"

#include <fmt/core.h>

#include <numbers>
#include <utility>

#include "bake/folder.hpp"
#include "bake/part.hpp"
#include "headwater/carve.hpp"
#include "headwater/verify.hpp"
#include "io/geotiff.hpp"
#include "io/hexes/heights_file.hpp"
#include "io/hexes/saved_solve.hpp"
#include "io/hexes/table.hpp"
#include "io/input_file.hpp"
#include "io/show/markup.hpp"
#include "io/solution_file.hpp"

namespace headwater {
namespace {

/// A whole map, or a window of one, is held in memory.
constexpr double most_hex_samples = 16'385.0 * 16'385.0;

void refuse_large_hex_bake(const Recipe& recipe, std::string_view what, double samples) {
    if (samples > most_hex_samples) {
        refuse(recipe.file, fmt::format("{} has {} million samples or more, and one bake takes {} million. Bake a hex "
                                        "at a time with --hex Q,R. `headwater solve` saves what they share, for "
                                        "--rivers.",
                                        what, show::number(samples / 1e6), show::number(most_hex_samples / 1e6)));
    }
}

/// Those refusals that need no solve.
void check_hex_options(const Recipe& recipe, const BakeOptions& options) {
    const HexSettings settings = hex_settings(recipe);
    if (options.patch) {
        refuse(recipe.file, "it is a hex world, and --patch is for planets. Take a part of it with --hex Q,R.");
    }
    if (options.hex && options.window) {
        refuse(recipe.file, "a hex and a window are both asked for. Give one of the two.");
    }
    const auto* relief = std::get_if<HexRelief>(&recipe.hexes->heights);
    if (options.window) {
        refuse_large_hex_bake(recipe, "the window", static_cast<double>(options.window->size()));
    } else if (relief != nullptr && !options.hex && options.goal != Goal::solution) {
        const double count = 3.0 * relief->rings * (relief->rings + 1) + 1;
        const double across = settings.layout.width / settings.cell_size;
        refuse_large_hex_bake(recipe, "the whole map", count * across * across * std::numbers::sqrt3 / 2);
    }
}

Part part_of_hex(const HexMap& map, const Recipe& recipe, Hex hex) {
    const HexLayout layout = map.settings.layout;
    if (!map.heights.has(hex)) {
        const Window range = map.heights.range;
        std::string numbering;
        if (const auto offset = recipe.hexes->offset(); offset && std::abs(1.0 * hex.q) + std::abs(1.0 * hex.r) < 1e6) {
            const Hex meant = hex_in(hex.q, hex.r, *offset, layout);
            numbering = fmt::format(" --hex takes q and r: column {}, row {} of the file is hex {},{}.", hex.q, hex.r,
                                    meant.q, meant.r);
        }
        refuse(recipe.file,
               fmt::format("the map has no hex {},{}. Its hexes lie within q {} to {} and r {} to {}.{}", hex.q, hex.r,
                           range.column, range.end_column() - 1, range.row, range.end_row() - 1, numbering));
    }
    const Grid grid = grid_of(map);
    return {window_of(layout, grid, hex), [layout, grid, hex](int column, int row) {
                return layout.hex_at(grid.origin() + grid.local(column, row)) == hex;
            }};
}

Part part_of_hex_window(const HexMap& map, const Recipe& recipe, Window window) {
    const Grid grid = grid_of(map);
    if (window.empty() || window.column < 0 || window.row < 0 || window.columns > grid.columns - window.column ||
        window.rows > grid.rows - window.row) {
        refuse(recipe.file,
               fmt::format("the window {},{},{},{} is not a part of the map, which has {} x {} samples. "
                           "Give COLUMN,ROW,WIDTH,HEIGHT, counted from 0 at the top left.",
                           window.column, window.row, window.columns, window.rows, grid.columns, grid.rows));
    }
    return {window};
}

/// One job on an open map.
class HexJob {
  public:
    HexJob(const HexMap& map, const Recipe& recipe, BakeOptions options, const std::vector<std::string>& notices,
           Context context)
        : map_(&map), recipe_(&recipe), options_(std::move(options)), grid_(grid_of(map)), world_(world_id(map)),
          notices_(&notices), context_(std::move(context)) {}

    /// `source_hash` is from before the map was opened. Only a whole map needs it.
    Report run(std::uint64_t source_hash) {
        const std::optional<Part> part = chosen_part();
        if (!options_.dry_run) {
            out_.emplace(options_.out, inputs());
        }
        options_.rivers.reset(); // It is no solution to carve, and the map has all that it held.
        Report report;
        if (options_.goal == Goal::ground) {
            write_ground(part.value_or(Part{grid_.whole()}));
        } else if (part) {
            report = bake_part(*part);
        } else {
            report = options_.goal == Goal::solution ? solve_whole() : bake_whole();
            if (out_) {
                write_hex_solve(*out_, *map_, *recipe_, source_hash);
            }
        }
        report.notices = *notices_;
        if (out_) {
            context_.check_cancel();
            out_->commit(context_);
        }
        return report;
    }

  private:
    [[nodiscard]] std::optional<Part> chosen_part() const {
        if (options_.hex) {
            return part_of_hex(*map_, *recipe_, *options_.hex);
        }
        if (options_.window) {
            return part_of_hex_window(*map_, *recipe_, *options_.window);
        }
        if (options_.goal != Goal::solution) {
            refuse_large_hex_bake(*recipe_, "the whole map", static_cast<double>(grid_.whole().size()));
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<std::filesystem::path> inputs() const {
        std::vector<std::filesystem::path> read{recipe_->file};
        if (const HexFile* source = recipe_->hexes->file()) {
            read.push_back(source->file);
        }
        if (options_.rivers) {
            read.push_back(*options_.rivers);
            for (const char* name : {hex_files::record, hex_files::solve, files::rivers}) {
                read.push_back(options_.rivers->parent_path() / name);
            }
        }
        return read;
    }

    /// The whole map and all its parts have the map's id, which covers the ground too.
    [[nodiscard]] Solution rivers_near(Window window) const {
        Solution solution = hex_rivers(*map_, window, context_);
        solution.world = world_;
        solution.ground_hash = world_;
        return solution;
    }

    void write_ground(const Part& part) const {
        Heightmap ground = hex_ground(*map_)->read(part.window, context_);
        if (part.holds) {
            for_each_sample(part.window, [&](int column, int row) {
                ground(column, row) = part.holds(column, row) ? ground(column, row) : no_data;
            });
        }
        if (out_) {
            write_heights(out_->staging() / files::height, ground, context_);
        }
    }

    [[nodiscard]] Report bake_part(Part part) const {
        part.trims_water = true;
        part.map_world = world_;
        const Window frame = with_rim(part.window, grid_);
        const Neighbourhood around = neighbourhood_of(rivers_near(frame), grid_, frame);
        Report report = write_part(out_ ? &*out_ : nullptr, hex_ground(*map_)->read(around.ground, context_), around,
                                   part, {.water = recipe_->water}, options_, *notices_, context_);
        if (out_ && options_.hex && options_.goal == Goal::everything) {
            write_table(*out_, *options_.hex, around.solution);
        }
        return report;
    }

    /// From the staged files, so that the figures are those of the ground that a user gets.
    void write_table(const OutputFolder& out, Hex hex, const Solution& water) const {
        context_.progress("Drawing the sheet", 0);
        const World baked = open_world(out.staging(), context_);
        const HexLayout& layout = map_->settings.layout;
        const SubHexGrid grid(layout, hex, recipe_->hexes->subhexes);
        const HexTable table{hex,
                             world_,
                             recipe_->hexes->offset(),
                             grid,
                             survey_subhexes(grid, baked, water),
                             river_graph_of(layout, hex, water)};
        out.write(hex_files::table, hex_table_json(*map_, table));
        out.write(hex_files::sheet, hex_sheet_svg(*map_, table, baked, water));
    }

    void write_overview(const Solution* water) const {
        if (out_ && options_.goal != Goal::height && count_hexes(map_->heights) <= most_hexes_listed) {
            out_->write(hex_files::overview, hex_overview_svg(*map_, recipe_->hexes->offset(), water));
        }
    }

    /// It reads no ground, so it is cheap beside the hexes that are made from it.
    [[nodiscard]] Report solve_whole() const {
        const std::string hexes = show::number(static_cast<double>(count_hexes(map_->heights)));
        if (static_cast<double>(grid_.whole().size()) > most_hex_samples) {
            context_.notice(fmt::format("the map of {} hexes is too large to bake whole, so it has no {}. Bake a hex "
                                        "with --hex Q,R --rivers {}",
                                        hexes, files::rivers, (options_.out / hex_files::record).string()));
            write_overview(nullptr);
            return {.world = world_};
        }
        const Solution solution = rivers_near(grid_.whole());
        if (out_) {
            out_->write(files::rivers, solution_json(solution));
        }
        write_overview(&solution);
        return {.figures = {.network = measure_network(solution)}, .world = world_};
    }

    [[nodiscard]] Report bake_whole() {
        World world{hex_ground(*map_)->read(grid_.whole(), context_), SparseHeights(), rivers_near(grid_.whole())};
        world.before = carve(world.ground, world.solution, context_);
        exchange(world.ground, world.before);
        if (!out_) {
            return {.figures = measure(world), .world = world_};
        }
        write_overview(&world.solution);
        return write_world(*out_, std::move(world), {.water = recipe_->water}, options_, *notices_, context_);
    }

    const HexMap* map_;
    const Recipe* recipe_;
    BakeOptions options_;
    Grid grid_;
    std::uint64_t world_;
    const std::vector<std::string>* notices_; ///< The context adds to them.
    Context context_;
    std::optional<OutputFolder> out_;
};

} // namespace

HexMap open_hex_map(const Recipe& recipe, const std::optional<std::filesystem::path>& saved, const Context& context) {
    const HexSettings settings = hex_settings(recipe);
    if (saved) {
        return read_hex_solve(*saved, recipe);
    }
    const HexRecipe& hexes = *recipe.hexes;
    HexHeights heights = hexes.file() != nullptr
                             ? read_hex_heights(*hexes.file(), hexes.layout, context)
                             : generate_hexes(std::get<HexRelief>(hexes.heights), hexes.layout, settings.seed);
    try {
        return solve_hexes(std::move(heights), settings, hexes.fixed, context);
    } catch (const InputError& error) {
        refuse(recipe.file, error.what());
    }
}

Report bake_hexes(const Recipe& recipe, const BakeOptions& options, const Context& caller) {
    check_hex_options(recipe, options);
    const std::uint64_t source_hash = options.hex || options.window ? 0 : hex_source_hash(recipe);
    std::vector<std::string> notices;
    Context context = caller;
    context.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        caller.notice(text);
    };
    const HexMap map = open_hex_map(recipe, options.rivers, context);
    return HexJob(map, recipe, options, notices, context).run(source_hash);
}

Report bake_hex(const HexMap& map, const Recipe& recipe, Hex hex, const std::filesystem::path& out,
                const Context& context) {
    return HexJob(map, recipe, {.out = out, .hex = hex}, {}, context).run(0);
}

} // namespace headwater
