#include "headwater/export.hpp"

#include <fmt/core.h>

#include <cmath>

#include "bake/export/manifest.hpp"
#include "bake/export/meshes.hpp"
#include "bake/folder.hpp"
#include "bake/tiles/large_bake.hpp"
#include "core/parallel.hpp"
#include "headwater/show.hpp"
#include "io/embedded_file.hpp"
#include "io/engines/geopackage.hpp"
#include "io/geotiff.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

/// `fill` completes the how-to.
void write_engine_files(const OutputFolder& out, Engine engine, const std::function<std::string(std::string)>& fill) {
    const std::string folder = fmt::format("{}/", name_of(engine));
    for (const auto& [path, bytes] : engine_files()) {
        if (path.starts_with(folder)) {
            out.write(path.substr(folder.size()),
                      path.ends_with("/README.md") ? fill(std::string(bytes)) : std::string(bytes));
        }
    }
}

HeightCoding chosen_coding(const ExportSource& source, const ExportOptions& options, const Context& context) {
    const auto& range = options.height_range;
    const std::optional<HeightCoding> wanted =
        range ? HeightCoding::spanning((*range)[0], (*range)[1]) : source.own_coding();
    const HeightCoding coding = coding_for(source.world, wanted, /*layered=*/options.engine == Engine::unreal);
    if (wanted && coding != *wanted) {
        context.notice(
            fmt::format("The heights do not fit in {:g} to {:g} m, so the range is {:g} to {:g} m and nothing is "
                        "clipped. Use this export's numbers.",
                        wanted->low, wanted->high(), coding.low, coding.high()));
    }
    return coding;
}

/// The engine has a hole where the bake has no height.
Heightmap ground_from(std::span<const WrittenHeights> files, const Heightmap& baked) {
    Heightmap stored(baked.grid());
    std::ranges::fill(stored.samples(), no_data);
    std::ranges::for_each(files, [&](const WrittenHeights& file) { read_back(file, stored); });
    std::ranges::transform(baked.samples(), stored.samples(), stored.samples().begin(),
                           [](float was, float is) { return std::isnan(was) ? was : is; });
    return stored;
}

void compare_heights(Check& check, const Heightmap& stored, const Heightmap& baked, double step, const fs::path& file) {
    Fault worst{.unit = "m"};
    for_each_sample(baked.window(), [&](int column, int row) {
        const double height = baked.at(column, row);
        const double error = std::isnan(stored.at(column, row)) ? HUGE_VAL : std::abs(stored.at(column, row) - height);
        const double float_rounding = std::abs(height) * 0x1p-23;
        if (error > 0.501 * step + float_rounding && error > worst.size) {
            worst.size = error;
            worst.at = baked.grid().origin() + baked.grid().local(column, row);
        }
    });
    check.looked_at += baked.samples().size();
    if (worst.size > 0) {
        worst.what = fmt::format("{} reads back {:.3g} m from the bake", file.filename().string(), worst.size);
        check.faults.push_back(worst);
    }
}

ExportReport export_for_engine(const OutputFolder& out, const ExportSource& source, const ExportOptions& options,
                               const Context& context) {
    const Heightmap& baked = source.world.ground;
    const Grid& grid = baked.grid();
    const bool has_voids = std::ranges::any_of(baked.samples(), [](float height) { return std::isnan(height); });
    const std::optional<Heightmap> filled = has_voids ? std::optional(without_voids(baked)) : std::nullopt;
    const Vec2 middle = grid.origin() + grid.local(std::floor(grid.columns / 2.0), std::floor((grid.rows - 1) / 2.0));
    Delivery delivery{.source = &source,
                      .options = &options,
                      .out = &out,
                      .context = &context,
                      .ground = filled ? &*filled : &baked,
                      .layout = terrain_layout(grid, options, context),
                      .coding = chosen_coding(source, options, context),
                      .frame = {options.engine, options.origin.value_or(middle)}};
    constexpr std::array writers{write_for_unreal, write_for_unity, write_for_godot, write_for_beamng};
    writers.at(static_cast<std::size_t>(options.engine))(delivery);
    write_spray_and_pictures(delivery);
    parallel_for(delivery.jobs.size(), context, "Writing the export", [&](std::size_t i) { delivery.jobs[i](); });
    delivery.jobs.clear();

    // From here on the heights are those in the written files. The first terrain is the coarsest, and the last the main
    // one.
    Check heights{"heightmap", "Each written height, decoded as the engine does, is within half a step of the bake's."};
    Report report;
    for (const std::vector<WrittenHeights>& files : delivery.terrains) {
        const bool floats = extension_of(files.front().file) == ".exr";
        const EditedGround stored{ground_from(files, baked), floats ? 0 : delivery.coding.step};
        compare_heights(heights, stored.heights, baked, stored.step, files.front().file);
        if (&files == &delivery.terrains.front()) {
            report = report_on_ground(source.world, source.folder, &stored, context);
        }
        if (&files == &delivery.terrains.back()) {
            out.write("headwater.json", export_manifest(delivery, stored.heights));
            write_engine_files(out, options.engine, [&](std::string text) {
                return filled_how_to(std::move(text), delivery, stored.heights);
            });
        }
    }
    report.checks.push_back(std::move(heights));
    report.checks.push_back(check_curves(delivery.reaches, delivery.curves));
    return {std::move(report), std::move(delivery.forms)};
}

ExportReport export_for_gis(const OutputFolder& out, const ExportSource& source, const Context& context) {
    const Solution& solution = source.world.solution;
    write_geopackage(out.staging() / "rivers.gpkg", solution, source.water, source.grid());
    write_heights(out.staging() / files::height, source.world.ground, context, solution.world);
    write_sparse_heights(out.staging() / files::level, source.maps.level, source.grid(), solution.world);
    fs::copy_file(source.folder / files::mesh, out.staging() / files::mesh);
    write_engine_files(out, Engine::gis, std::identity());
    return {report_on_ground(source.world, source.folder, nullptr, context), {}};
}

/// `bake_in` gives the baked folder. It may make one in the folder that it is given, which is removed afterwards.
ExportReport run_export(const std::function<fs::path(const fs::path&)>& bake_in, const std::vector<fs::path>& inputs,
                        const ExportOptions& options, const Context& caller) {
    check_export_options(options);
    if (std::error_code missing; exists(options.out / files::rivers, missing)) {
        refuse(options.out, "holds a bake, which an export would replace. Give --out a folder of its own.");
    }
    std::vector<std::string> notices;
    Context context = caller;
    context.on_notice = [&](const std::string& text) { caller.notice(notices.emplace_back(text)); };
    OutputFolder out(options.out, inputs);
    const fs::path work = out.staging() / "work";
    ExportReport result;
    with_threads(options.threads, [&] {
        fs::path folder = bake_in(work / "baked");
        refuse_large_world(folder);
        if (const std::optional<Target> target = grid_to_carve(open_folder(folder, {}).heights->grid(), options)) {
            folder = carve_again(folder, *target, work, context);
        }
        const ExportSource source = read_export_source(folder, context);
        result = options.engine == Engine::gis ? export_for_gis(out, source, context)
                                               : export_for_engine(out, source, options, context);
    });
    fs::remove_all(work);
    result.report.notices = notices;
    out.write(files::report, report_json(result.report));
    context.check_cancel();
    out.commit(caller);
    return result;
}

} // namespace

ExportReport export_world(const fs::path& baked, const ExportOptions& options, const Context& context) {
    return run_export([&](const fs::path& /*work*/) { return baked; }, {}, options, context);
}

ExportReport export_recipe(const Recipe& recipe, const ExportOptions& options, const Context& context) {
    const auto bake_in = [&](const fs::path& work) {
        bake(recipe, {.out = work, .threads = options.threads},
             {.on_progress = context.on_progress, .cancel = context.cancel});
        return work;
    };
    std::vector<fs::path> inputs{recipe.file};
    if (const auto* terrain = std::get_if<TerrainFile>(&recipe.terrain)) {
        inputs.push_back(terrain->file);
    }
    return run_export(bake_in, inputs, options, context);
}

} // namespace headwater
