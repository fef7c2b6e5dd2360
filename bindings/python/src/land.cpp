// Recipes, their ground, its drainage and the solve.
#include "bake/disk_steps.hpp"
#include "bindings.hpp"
#include "ground/size_limit.hpp"
#include "headwater/drainage.hpp"
#include "headwater/identity.hpp"
#include "headwater/solve.hpp"
#include "io/rainfall_file.hpp"
#include "io/recipe_file.hpp"
#include "io/solution_file.hpp"
#include "io/solution_format.hpp"
#include "io/whole_file.hpp"

namespace headwater::python {
namespace {

py::bytes recipe_bytes(const std::filesystem::path& file) { return read_whole_file(file, most_recipe_megabytes); }

void forget_lines(DocumentNode& node) {
    node.line = 0;
    if (auto* list = std::get_if<DocumentNode::List>(&node.value)) {
        std::ranges::for_each(*list, forget_lines);
    } else if (auto* table = std::get_if<DocumentNode::Table>(&node.value)) {
        std::ranges::for_each(*table, forget_lines, &DocumentNode::Member::node);
    }
}

/// Unless the text is the file's own, its line numbers would mislead, so messages give the keys' paths alone.
Recipe recipe_from(const py::bytes& text, const std::filesystem::path& file, bool is_files_own) {
    Document document = parse_toml(std::string_view(text), file);
    if (!is_files_own) {
        forget_lines(document.root);
    }
    return recipe_in(std::move(document));
}

/// The notices were told when the ground was first opened.
Inputs reopened(const Recipe& recipe, const Land* earlier, const Context& context) {
    std::vector<std::string> notices;
    Context noting = context;
    noting.on_notice = [&notices](const std::string& text) { notices.push_back(text); };
    Inputs inputs = earlier != nullptr
                        ? open_inputs(recipe, noting, earlier->inputs.ground, earlier->inputs.opened_disks)
                        : open_inputs(recipe, noting);
    if (earlier == nullptr || inputs.ground != earlier->inputs.ground) {
        std::ranges::for_each(notices, [&context](const std::string& text) { context.notice(text); });
    }
    return inputs;
}

Land open_land(const py::object& job, const Recipe& recipe, std::optional<const Land*> earlier) {
    return result_of(job, [&](const Context& context) {
        return Land{recipe, reopened(recipe, earlier.value_or(nullptr), context)};
    });
}

py::tuple land_grid(const Land& land) { return grid_fields(land.inputs.ground->heights->grid()); }

py::tuple read_land(const py::object& job, const Land& land, const py::object& window) {
    const Window part = window_from(window);
    check_map_size(part.columns, part.rows, "the window", "Read it in smaller windows.");
    return given_map(
        result_of(job, [&](const Context& context) { return land.inputs.ground->heights->read(part, context); }));
}

class GivenGround final : public Ground {
  public:
    explicit GivenGround(const Heightmap& map) : map_(&map) {}

    [[nodiscard]] const Grid& grid() const override { return map_->grid(); }
    [[nodiscard]] Heightmap read(Window window, const Context& /*context*/) const override {
        return map_->copy(window);
    }

  private:
    const Heightmap* map_;
};

/// For a recipe with no terrain file: the heights stand in for the land that it would generate.
Inputs inputs_over(const Heightmap& heights, const Recipe& recipe, const Context& context) {
    const GivenGround given(heights);
    const std::shared_ptr<const OpenDisks> disks = open_disks(recipe, context, {});
    std::ranges::for_each(disks->notices, [&context](const std::string& text) { context.notice(text); });
    const auto ground = std::make_shared<OpenGround>(OpenGround{.heights = &given, .files = disks->files});
    if (recipe.rainfall && recipe.solve.network) {
        Rainfall rainfall = read_rainfall(*recipe.rainfall, given, heights.grid().crs, context);
        ground->rainfall = std::make_shared<const Heightmap>(std::move(rainfall.map));
        for (const std::filesystem::path& file : rainfall.files) {
            ground->files[file] = stamp_of(file);
        }
    }
    Inputs inputs = inputs_on(ground, disks, recipe, context);
    ground->heights = nullptr; // They are only borrowed.
    return inputs;
}

Solved solve_ground(const py::object& job, const py::object& ground, const Recipe& recipe,
                    std::optional<const Land*> opened) {
    const BorrowedMap map(ground);
    return result_of(job, [&](const Context& context) {
        const auto land =
            std::make_shared<const Land>(Land{recipe, opened ? (*opened)->inputs : inputs_over(*map, recipe, context)});
        try {
            Solution solution = solve(*map, land->inputs.sketches, land->inputs.settings, context);
            solution.world = world_id(solution);
            return Solved{std::move(solution), land};
        } catch (const InputError& error) {
            refuse_solve(recipe, land->inputs, error);
        }
    });
}

Solved read_solved(const py::object& job, const std::filesystem::path& file, const py::object& ground) {
    const BorrowedMap map(ground);
    return {result_of(job, [&](const Context& context) { return saved_solution(file, *map, context); })};
}

std::string solved_json(const py::object& job, const Solved& solved) {
    return result_of(job, [&](const Context& /*context*/) { return solution_json(solved.solution); });
}

py::dict river_fields(const River& river, const Owner& owner) {
    py::dict stations;
    stations["xy"] = column_of(river.stations, &Station::at, owner);
    stations["surface"] = column_of(river.stations, &Station::surface, owner);
    stations["width"] = column_of(river.stations, &Station::width, owner);
    stations["depth"] = column_of(river.stations, &Station::depth, owner);
    stations["velocity"] = column_of(river.stations, &Station::velocity, owner);
    stations["discharge"] = column_of(river.stations, &Station::discharge, owner);
    stations["corridor"] = column_of(river.stations, &Station::corridor, owner);
    stations["kind_code"] = column_of<std::uint8_t>(river.stations, &Station::kind, owner);
    py::dict fields;
    fields["name"] = river.name;
    fields["into"] = py::make_tuple(solution_format::word_for(river.mouth.into), river.mouth.name);
    fields["parent"] = river.parent;
    fields["stations"] = stations;
    fields["spline"] = rows_of(river.spline, owner);
    return fields;
}

py::dict lake_fields(const Lake& lake, const Owner& owner) {
    py::list islands;
    for (const Ring& island : lake.islands) {
        islands.append(rows_of(island, owner));
    }
    py::dict fields;
    fields["name"] = lake.name;
    fields["level"] = lake.level;
    fields["outline"] = rows_of(lake.outline, owner);
    fields["islands"] = islands;
    fields["outlet"] = lake.outlet;
    return fields;
}

py::dict solved_fields(const std::shared_ptr<Solved>& solved) {
    py::list rivers;
    for (const River& river : solved->solution.rivers) {
        rivers.append(river_fields(river, solved));
    }
    py::list lakes;
    for (const Lake& lake : solved->solution.lakes) {
        lakes.append(lake_fields(lake, solved));
    }
    py::dict fields;
    fields["id"] = id_text(solved->solution.world);
    fields["sea_level"] = solved->solution.sea_level;
    fields["rivers"] = rivers;
    fields["lakes"] = lakes;
    return fields;
}

/// The directions, then the maps of catchment and of spill levels.
py::tuple drain_ground(const py::object& job, const py::object& ground) {
    const BorrowedMap map(ground);
    const auto drainage = std::make_shared<Drainage>();
    auto [areas, levels] = result_of(job, [&](const Context& context) {
        *drainage = drain(*map, context);
        return std::pair(catchment(*drainage, context), spill_levels(*drainage, *map));
    });
    return py::make_tuple(rows_of<std::uint8_t>(drainage->directions, drainage), given_map(std::move(areas)),
                          given_map(std::move(levels)));
}

} // namespace

void bind_land(py::module_& module) {
    module.def("recipe_bytes", recipe_bytes, "file"_a);
    module.def("parse_recipe", recipe_from, "text"_a, "file"_a, "is_files_own"_a);
    module.def("open_land", open_land, "job"_a, "recipe"_a, "earlier"_a);
    module.def("land_grid", land_grid, "land"_a);
    module.def("read_land", read_land, "job"_a, "land"_a, "window"_a);
    module.def("drain", drain_ground, "job"_a, "ground"_a);
    module.def("solve", solve_ground, "job"_a, "ground"_a, "recipe"_a, "opened"_a);
    module.def("read_solution", read_solved, "job"_a, "file"_a, "ground"_a);
    module.def("solution_json", solved_json, "job"_a, "solved"_a);
    module.def("solution_fields", solved_fields, "solved"_a);
}

} // namespace headwater::python
