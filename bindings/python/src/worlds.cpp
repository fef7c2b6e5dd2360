// The carve, and what can be asked of a finished world.
#include "bake/disk_steps.hpp"
#include "bake/folder.hpp"
#include "bake/world_files.hpp"
#include "bindings.hpp"
#include "core/parallel.hpp"
#include "headwater/carve.hpp"
#include "headwater/identity.hpp"
#include "headwater/show.hpp"
#include "headwater/verify_water.hpp"

namespace headwater::python {
namespace {

std::shared_ptr<Finished> carve_ground(const py::object& job, const py::object& ground, const Solved& solved) {
    const BorrowedMap map(ground);
    return result_of(job, [&](const Context& context) {
        Heightmap heights = map->copy();
        if (hash_of(heights) != solved.solution.ground_hash || heights.grid().origin() != solved.solution.origin) {
            throw InputError("the solution was solved on other ground than this. Solve again on these heights.");
        }
        SparseHeights changes = carve(heights, solved.solution, context);
        exchange(heights, changes);
        auto finished = std::make_shared<Finished>(World{std::move(heights), std::move(changes), solved.solution});
        finished->land = solved.land;
        if (solved.land) {
            finished->places = settle_places(finished->world, solved.land->inputs, context);
        }
        return finished;
    });
}

std::shared_ptr<Finished> open_finished(const py::object& job, const std::filesystem::path& folder) {
    return result_of(job,
                     [&](const Context& context) { return std::make_shared<Finished>(open_world(folder, context)); });
}

py::tuple finished_ground(const std::shared_ptr<Finished>& finished) {
    return shown_map(finished->world.ground, finished);
}

Solved finished_solution(const Finished& finished) { return {finished.world.solution, finished.land}; }

Heightmap uncarved(const World& world) {
    Heightmap heights = world.ground.copy();
    SparseHeights before = world.before;
    exchange(heights, before);
    return heights;
}

py::tuple ground_before(const py::object& job, const Finished& finished) {
    return given_map(result_of(job, [&](const Context& /*context*/) { return uncarved(finished.world); }));
}

py::dict named_places(const Finished& finished) {
    py::dict places;
    for (const NamedPlace& place : finished.world.solution.places.named) {
        places[text_of(place.name)] = py::make_tuple(place.at.x, place.at.y);
    }
    return places;
}

std::string measure_finished(const py::object& job, const Finished& finished) {
    return result_of(job,
                     [&](const Context& /*context*/) { return report_json({.figures = measure(finished.world)}); });
}

std::string verify_finished(const py::object& job, const Finished& finished, std::optional<const Water*> water,
                            const py::object& edited, double step) {
    const World& world = finished.world;
    const auto borrowed = edited.is_none() ? nullptr : std::make_unique<BorrowedMap>(edited);
    const auto other = borrowed ? std::make_unique<EditedGround>(EditedGround{borrowed->alias(), step}) : nullptr;
    return result_of(job, [&](const Context& context) {
        Report report{.checks = verify(world, fingerprints_of(uncarved(world), world.solution), other.get(), context),
                      .figures = measure(world),
                      .world = world.solution.world};
        if (water) {
            std::ranges::move(verify_water(world, {&(*water)->surface, 1}, (*water)->patches, other.get(), context),
                              std::back_inserter(report.checks));
        }
        return report_json(report);
    });
}

py::dict query_finished(const py::object& job, Finished& finished, const Points& points) {
    attend(job, [&](const Context& /*context*/) {
        std::call_once(finished.indexing, [&] { finished.index = std::make_unique<WorldQuery>(finished.world); });
    });
    return readings_at(job, points, [&](Vec2 point) { return finished.index->at(point); });
}

py::bytes preview_finished(const py::object& job, const Finished& finished, int pixels) {
    return result_of(job,
                     [&](const Context& context) { return preview_png(finished.world, {.pixels = pixels}, context); });
}

FolderSettings settings_to_save(const Finished& finished, const Recipe& recipe) {
    FolderSettings settings =
        finished.land ? folder_settings(finished.land->recipe, finished.land->inputs) : FolderSettings();
    settings.water = recipe.water;
    return settings;
}

std::string save_finished(const py::object& job, const Finished& finished, const Recipe& recipe,
                          const py::object& asked) {
    const BakeOptions options = options_from(asked, job);
    return result_of(job, [&](const Context& caller) {
        std::vector<std::string> notices;
        Context context = caller;
        context.on_notice = [&](const std::string& text) { caller.notice(notices.emplace_back(text)); };
        const World& world = finished.world;
        const Inputs inputs = finished.land ? finished.land->inputs : Inputs();
        OutputFolder out(options.out, inputs.files);
        if (!inputs.disks.empty()) {
            out.write(files::places,
                      places_geojson(finished.places, inputs.disks, world.ground.grid().crs, world.solution.world));
        }
        const Report report = write_world(out, {world.ground.copy(), world.before, world.solution},
                                          settings_to_save(finished, recipe), options, notices, context);
        out.commit(context);
        return report_json(report);
    });
}

} // namespace

py::dict readings_at(const py::object& job, const Points& points, const std::function<Reading(Vec2)>& read) {
    struct Row {
        double height = 0;
        double level = 0;
        double depth = 0;
        Vec2 flow;
    };
    const std::span numbers(points.data(), static_cast<std::size_t>(points.size()));
    const auto rows = std::make_shared<std::vector<Row>>(numbers.size() / 2);
    attend(job, [&](const Context& context) {
        constexpr std::size_t batch = 1024;
        parallel_for((rows->size() + batch - 1) / batch, context, "Reading the points", [&](std::size_t number) {
            for (std::size_t i = number * batch; i < std::min(rows->size(), (number + 1) * batch); ++i) {
                const Reading reading = read({numbers[2 * i], numbers[2 * i + 1]});
                (*rows)[i] = {reading.height, reading.level.value_or(no_data), reading.depth, reading.flow};
            }
        });
    });
    py::dict fields;
    fields["height"] = column_of(*rows, &Row::height, rows);
    fields["level"] = column_of(*rows, &Row::level, rows);
    fields["depth"] = column_of(*rows, &Row::depth, rows);
    fields["flow"] = column_of(*rows, &Row::flow, rows);
    return fields;
}

void bind_worlds(py::module_& module) {
    module.def("carve", carve_ground, "job"_a, "ground"_a, "solved"_a);
    module.def("open_world", open_finished, "job"_a, "folder"_a);
    module.def("world_ground", finished_ground, "world"_a);
    module.def("world_solution", finished_solution, "world"_a);
    module.def("world_places", named_places, "world"_a);
    module.def("ground_before", ground_before, "job"_a, "world"_a);
    module.def("measure", measure_finished, "job"_a, "world"_a);
    module.def("verify", verify_finished, "job"_a, "world"_a, "water"_a, "edited"_a, "step"_a);
    module.def("query", query_finished, "job"_a, "world"_a, "points"_a);
    module.def("preview", preview_finished, "job"_a, "world"_a, "pixels"_a);
    module.def("save", save_finished, "job"_a, "world"_a, "recipe"_a, "options"_a);
}

} // namespace headwater::python
