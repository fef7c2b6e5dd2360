#include "io/recipe_starter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "io/document/document.hpp"
#include "io/setting_keys.hpp"
#include "io/terrain_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr int probes_a_side = 40;
constexpr Window lattice{0, 0, probes_a_side, probes_a_side};
constexpr std::size_t probes_a_sketch_point = 3;
constexpr double assumed_cell_size = 2;
/// The assumed height range, as a share of the map's longer side.
constexpr double assumed_steepness = 0.1;

/// A place where the ground is sampled to find a valley for the sketch.
struct Probe {
    int column = 0;
    int row = 0;
    Vec2 typed; ///< In the terrain file's own system.
    Vec2 at;
    double height = 0;
    const Probe* downstream = nullptr;
    bool reached = false;
    double worth = 0; ///< Of its way down, as a river: its length inland, less a price for climbing.
};

/// Keeps only the decimals that tell points `step` apart.
double rounded(double value, double step) {
    double scale = 1;
    while (step > 0 && step * scale < 1) {
        scale *= 10;
    }
    return std::round(value * scale) / scale;
}

std::vector<Probe> probe_ground(const Terrain& terrain, const Box& extent, const Context& context) {
    const Vec2 step = (extent.high - extent.low) / probes_a_side;
    std::vector<Probe> probes;
    std::vector<Vec2> typed;
    for_each_sample(lattice, [&](int column, int row) {
        typed.push_back({rounded(extent.low.x + (column + 0.5) * step.x, step.x / 10),
                         rounded(extent.low.y + (row + 0.5) * step.y, step.y / 10)});
        probes.push_back({.column = column, .row = row, .typed = typed.back()});
    });
    const std::vector<Vec2> places = terrain.to_map(typed, {});
    const Heightmap ground = terrain.read(terrain.grid().whole(), context);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        probes[i].at = places[i];
        probes[i].height = ground.at(places[i]);
    }
    return probes;
}

template <typename Visit> void for_each_neighbour(const Probe& probe, std::span<Probe> probes, const Visit& visit) {
    for_each_sample(Window{probe.column, probe.row, 1, 1}.grown(1).clipped(lattice),
                    [&](int column, int row) { visit(probes[lattice.slot(column, row)]); });
}

bool on_edge(const Probe& probe) { return !lattice.grown(-1).contains(probe.column, probe.row); }

/// Floods the probes that adjoin the outlets, lowest first, so that each one's way back keeps to the valleys.
void flood_from(std::span<Probe* const> outlets, std::span<Probe> probes) {
    constexpr double per_metre_climbed = 40;
    using Entry = std::pair<double, Probe*>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore;
    for (Probe* outlet : outlets) {
        outlet->reached = true;
        shore.emplace(outlet->height, outlet);
    }
    while (!shore.empty()) {
        const Probe* lowest = shore.top().second;
        shore.pop();
        for_each_neighbour(*lowest, probes, [&](Probe& next) {
            if (!next.reached && !std::isnan(next.height)) {
                next.reached = true;
                next.downstream = lowest;
                next.worth = lowest->worth + distance(next.at, lowest->at) * (on_edge(next) ? 0.1 : 1) -
                             per_metre_climbed * std::max(0.0, lowest->height - next.height);
                shore.emplace(next.height, &next);
            }
        });
    }
}

/// The longest way down a valley that crosses no ridge. Empty if no two probes have heights.
std::vector<const Probe*> longest_valley(std::span<Probe> probes) {
    std::vector<Probe*> rising;
    std::vector<Probe*> outlets;
    for (Probe& probe : probes) {
        bool lowest = on_edge(probe);
        for_each_neighbour(probe, probes,
                           [&](const Probe& other) { lowest = lowest && !(other.height < probe.height); });
        if (!std::isnan(probe.height)) {
            (lowest ? outlets : rising).push_back(&probe);
        }
    }
    flood_from(outlets, probes);
    std::ranges::stable_sort(rising, {}, &Probe::height);
    const Probe* source = nullptr;
    for (Probe* probe : rising) {
        if (!probe->reached) {
            flood_from({&probe, 1}, probes);
        }
        if (probe->downstream != nullptr && (source == nullptr || probe->worth > source->worth)) {
            source = probe;
        }
    }
    std::vector<const Probe*> valley;
    for (; source != nullptr; source = source->downstream) {
        valley.push_back(source);
    }
    return valley;
}

std::string sketch_lines(std::span<const Probe* const> valley, const Box& extent) {
    std::string lines;
    for (std::size_t i = 0; i < valley.size(); ++i) {
        if (i % probes_a_sketch_point == 0 || i + 1 == valley.size()) {
            lines += fmt::format("  [{}, {}],\n", valley[i]->typed.x, valley[i]->typed.y);
        }
    }
    if (const Probe& last = *valley.back(); on_edge(last)) {
        const auto outermost = [](int index, double inside, double low, double high) {
            if (index == 0) {
                return low;
            }
            return index == probes_a_side - 1 ? high : inside;
        };
        lines +=
            fmt::format("  [{:.10g}, {:.10g}],\n", outermost(last.column, last.typed.x, extent.low.x, extent.high.x),
                        outermost(last.row, last.typed.y, extent.low.y, extent.high.y));
    }
    return lines;
}

/// Fills in what the file does not say, and returns those keys as lines of the recipe.
std::string complete(TerrainFile& terrain, const TerrainSummary& summary, const Context& context) {
    std::string lines;
    const auto add = [&](const std::string& setting, std::string_view comment, bool assumed = false) {
        lines += fmt::format("{:<28} # {}{}\n", setting, comment, assumed ? " Assumed: set it." : "");
        if (assumed) {
            context.notice(fmt::format("The heightmap does not give it, so the recipe assumes {}.", setting));
        }
    };
    const bool assume_cell = summary.needs_cell_size && !terrain.cell_size;
    if (assume_cell) {
        terrain.cell_size = assumed_cell_size;
    }
    if (terrain.cell_size) {
        add(fmt::format("cell_size = {}", *terrain.cell_size), "Metres between samples; the sketch is in metres too.",
            assume_cell);
    }
    const bool assume_range = summary.needs_height_range && !terrain.height_range;
    if (assume_range) {
        const double side = std::max(summary.columns, summary.rows) * terrain.cell_size.value_or(assumed_cell_size);
        terrain.height_range = {0, std::ceil(side * assumed_steepness / 10) * 10};
    }
    if (const auto& range = terrain.height_range) {
        add(fmt::format("height_range = [{}, {}]", range->front(), range->back()),
            "Metres at the format's lowest and highest value.", assume_range);
    }
    if (const auto& unit = terrain.height_unit) {
        add(fmt::format("height_unit = \"{}\"", height_unit_words.at(static_cast<std::size_t>(*unit))),
            "Of the stored heights.");
    } else if (!terrain.height_range) {
        add("# height_unit = \"ft\"", "If the heights are in feet and the file does not say so.");
    }
    if (const auto& samples = terrain.samples) {
        add(fmt::format("samples = [{}, {}]", samples->front(), samples->back()), "Columns and rows.");
    }
    if (const auto& order = terrain.byte_order) {
        add(fmt::format("byte_order = \"{}\"", byte_order_words.at(static_cast<std::size_t>(*order))),
            "Of the headerless file.");
    }
    return lines;
}

/// Folders are resolved, because ".." from a linked folder leads to its real parent; the file's own name is kept.
std::string path_from(const fs::path& recipe_file, const fs::path& file) {
    const fs::path folder = fs::proximate(fs::absolute(file).parent_path(), fs::absolute(recipe_file).parent_path());
    return (folder / file.filename()).lexically_normal().generic_string();
}

} // namespace

std::string starter_recipe(TerrainFile terrain, const fs::path& recipe_file, const Context& context) {
    const TerrainSummary summary = summarise_terrain(terrain);
    const std::string terrain_lines = complete(terrain, summary, context);
    const double scale = summary.needs_cell_size ? terrain.cell_size.value_or(1) : 1;
    const Box extent{summary.extent.low * scale, summary.extent.high * scale};

    const auto ground = open_terrain(terrain, context);
    std::vector<Probe> probes = probe_ground(*ground, extent, context);
    const std::vector<const Probe*> valley = longest_valley(probes);
    if (valley.empty()) {
        throw InputError(fmt::format("{}: too little of the map has heights to lay a river on. Crop it to its data.",
                                     terrain.file.string()));
    }

    const double cell = ground->grid().cell();
    const double side = std::max(ground->grid().columns, ground->grid().rows) * cell;
    const auto width = [cell](double metres, double cells) {
        return std::min(std::ceil(std::max(metres, cells * cell)), width_range.high);
    };
    const Sketch usual;
    const double mouth_width = width(std::min(usual.width.mouth, side / 100), 4);
    const double corridor = std::min(std::ceil(std::max(std::min(usual.corridor, side / 10), 5 * cell)), 2000.0);
    return fmt::format(R"(# A Headwater recipe. Bake it with: headwater bake RECIPE --out FOLDER
# Lengths are in metres, and paths are relative to this file. Headwater's docs/recipe.md lists every key.

seed = 1                     # Another seed gives other meanders and pools.

[terrain]
file = {file}
{terrain}{resample:<28} # Bake at this cell size.

# [solve]
# tunnel_cover = 2.5         # The river goes underground where the ground stands this far over it.
# ledges = false             # Steep reaches stay even slopes, in place of steps and pools.
# ledge_height = 0.5         # How far a usual ledge drops.

# [carve]
# style = "embanked"         # One even cross-section, in place of "natural".

# [water]
# sea = false                # Leave the sea out of the mesh, if the terrain has a sea_level.
# spray_per_km = 500         # The most patches of spray in a kilometre of river.
# chunk_size = 512           # The side of the squares that the meshes are split into.
# lods = 2                   # Lower levels of detail, 0 to 4.

[[river]]                    # Repeat this table for each river.
name = "river-1"
{width:<28} # From bank to bank, at the source and at the mouth.
{corridor:<28} # How far the river may move from the sketch, to each side.
# meander = 1                # How far it swings on level ground, 0 to 2.

# A line down a valley, to replace with your own: [x, y] points, or the path of a GeoJSON, GeoPackage, Shapefile or CSV.
# On this map x runs from {west:.9g} (west) to {east:.9g}, and y from {south:.9g} (south) to {north:.9g}.
sketch = [
{sketch}]
)",
                       fmt::arg("file", string_literal(path_from(recipe_file, terrain.file))),
                       fmt::arg("terrain", terrain_lines),
                       fmt::arg("resample", fmt::format("# resample = {:.3g}", cell / 2)),
                       fmt::arg("width", fmt::format("width = [{}, {}]", width(mouth_width / 3, 2), mouth_width)),
                       fmt::arg("corridor", fmt::format("corridor = {}", corridor)), fmt::arg("west", extent.low.x),
                       fmt::arg("east", extent.high.x), fmt::arg("south", extent.low.y),
                       fmt::arg("north", extent.high.y), fmt::arg("sketch", sketch_lines(valley, extent)));
}

} // namespace headwater
