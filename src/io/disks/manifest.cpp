#include "io/disks/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/random.hpp"
#include "disks/disk.hpp"
#include "io/crs.hpp"
#include "io/disks/sealed.hpp"
#include "io/input_file.hpp"
#include "io/recipe_file.hpp"
#include "io/recipe_parts.hpp"
#include "io/setting_keys.hpp"
#include "io/sketch_file.hpp"
#include "io/terrain/stored_raster.hpp"
#include "io/terrain_file.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_distances_of_a_kind = 8;
constexpr std::size_t longest_credit = 4000;
constexpr Range feature_size_range{1, 1e6, "metres"};
constexpr Range rotation_range{-360, 360, "degrees anticlockwise"};
constexpr Range place_distance_range{0, 1e7, "metres"};
constexpr std::array<std::string_view, 3> patch_height_words{"absolute", "above-centre", "above-ground"};

struct DiskDraft {
    const Recipe* recipe = nullptr;
    const Context* context = nullptr;
    Disk disk;
    std::size_t patch_samples = 0;
};

struct PatchDraft {
    ForcedFeature feature;
    LandscapePatch patch;
    TerrainFile file{.sealed = true};
    std::vector<fs::path> files;
};

struct HillDraft {
    ForcedFeature feature;
    Hill hill;
};

template <typename Target> void read_apart(const Field& /*field*/, Target& /*target*/) {}

/// Control characters would let a disk's text move a terminal's cursor.
std::string plain_text(const Field& field, std::size_t longest, bool has_lines = false) {
    const std::string& text = field.text();
    if (text.size() > longest) {
        field.refuse(fmt::format("the text is over the limit of {} bytes. Shorten it.", longest));
    }
    if (std::ranges::any_of(text, [&](unsigned char letter) {
            return (letter < ' ' || letter == 127) && (!has_lines || (letter != '\n' && letter != '\t'));
        })) {
        field.refuse("the text holds a control character, such as a line break. Remove it.");
    }
    return text;
}

std::string plain_name(const Field& field) { return plain_text(field, longest_name); }

std::string disk_id_in(const Field& field) {
    const std::string id = lower_case(plain_name(field));
    if (id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") != std::string::npos) {
        field.refuse(R"(an id has only the letters a to z, digits, dots, hyphens and underscores, as in "mill-town". )"
                     "Put other text in `name`.");
    }
    return id;
}

void check_disk_format(const Field& field) {
    if (const std::uint64_t format = field.whole_number(1); format > disk_format) {
        field.refuse(
            fmt::format("the disk has format {}, and this Headwater reads up to format {}. Update Headwater, or "
                        "get the disk in the older format.",
                        format, disk_format));
    }
}

/// One number, or two.
Vec2 extent_in(const Field& field) {
    if (!field.is<DocumentNode::List>()) {
        return {field.number(feature_size_range), field.number(feature_size_range)};
    }
    const std::vector<Field> sides = field.pair("one number or [east, north]");
    return {sides[0].number(feature_size_range), sides[1].number(feature_size_range)};
}

/// From a table's `min` and `max`.
Interval bounds_in(const Field& table, const Range& range) {
    const std::optional<Field> low = table.find("min");
    const std::optional<Field> high = table.find("max");
    if (!low && !high) {
        table.refuse("it requires nothing. Give it a min, a max or both.");
    }
    const Interval bounds{low ? low->number(range) : Interval{}.low, high ? high->number(range) : Interval{}.high};
    if (bounds.low > bounds.high) {
        table.refuse("min is above max. Swap them.");
    }
    return bounds;
}

Interval interval_in(const Field& field, const Range& range) {
    if (field.is<DocumentNode::List>()) {
        const auto [low, high] = low_and_high(field, range);
        return {low, high};
    }
    if (!field.is<DocumentNode::Table>()) {
        field.expected("bounds as in { min = 2, max = 8 }, { max = 8 } or [2, 8]");
    }
    field.allow_only(std::array<std::string_view, 2>{"min", "max"});
    return bounds_in(field, range);
}

Requirement water_requirement(const Field& table) {
    using Of = Requirement::Of;
    table.allow_only(std::array<std::string_view, 5>{"river", "lake", "sea", "min", "max"});
    Requirement wanted{.of = Of::water, .allowed = bounds_in(table, place_distance_range)};
    for (const Of of : {Of::river, Of::lake, Of::sea}) {
        const std::optional<Field> field = table.find(requirement_names.at(static_cast<std::size_t>(of)));
        if (!field) {
            continue;
        }
        if (wanted.of != Of::water) {
            field->refuse("it names two waters. Give each its own, as in water = [{ river = ... }, { lake = ... }].");
        }
        if (of == Of::sea && !field->boolean()) {
            field->refuse("sea = false does nothing. Remove it to mean any water, or name a river or a lake.");
        }
        wanted.of = of;
        wanted.name = of == Of::sea ? "" : plain_name(*field);
    }
    return wanted;
}

Requirement near_requirement(const Field& table) {
    table.allow_only(std::array<std::string_view, 3>{"place", "min", "max"});
    return {Requirement::Of::place, plain_name(table.at("place")), bounds_in(table, place_distance_range)};
}

void add_distances(const Field& field, std::vector<Requirement>& list, Requirement (*read)(const Field&)) {
    if (!field.is<DocumentNode::Table>() && !field.is<DocumentNode::List>()) {
        field.expected("a table as in { max = 200 }, or a list of them");
    }
    std::ranges::transform(tables_of(field, most_distances_of_a_kind), std::back_inserter(list), read);
}

void read_search(const Field& field, WantedPlace& place) {
    if (!place.around) {
        field.refuse("this is a distance from `around`, which is not set. Add around = [x, y], or remove the key.");
    }
    place.search = field.number(place_distance_range);
}

void read_patch_file(const Field& field, PatchDraft& draft) {
    draft.files = files_in_disk(field);
    draft.file.file = draft.files.front();
}

void read_patch_samples(const Field& field, PatchDraft& draft) {
    const std::vector<Field> counts = field.pair("[columns, rows]");
    draft.file.samples = {static_cast<int>(counts[0].whole_number(2, most_samples_a_side)),
                          static_cast<int>(counts[1].whole_number(2, most_samples_a_side))};
}

void read_summit(const Field& field, HillDraft& draft) {
    draft.hill.height = field.number(level_range);
    draft.hill.absolute = true;
}

void read_world_kind(const Field& field, DiskDraft& draft) {
    draft.disk.world = field.choice<WorldKind>(world_kind_names);
    if ((draft.disk.world == WorldKind::planet) != draft.recipe->planet.has_value()) {
        const auto words = [](bool planet) { return planet ? "a planet" : "a flat world"; };
        field.refuse(
            fmt::format("disk '{}' is for {}, but {} makes {}. Remove it from `disks`, or use one that was made "
                        "for this kind of world.",
                        draft.disk.id, words(!draft.recipe->planet), draft.recipe->file.string(),
                        words(draft.recipe->planet.has_value())));
    }
}

void read_patches(const Field& list, DiskDraft& draft);
void read_hills(const Field& list, DiskDraft& draft);
void read_disk_rivers(const Field& list, DiskDraft& draft);
void read_wanted_places(const Field& list, DiskDraft& draft);

// A new key is one line here and one row in docs/disks.md. `f` is the key's field, and `to` what it sets.
// clang-format off
const Keys<std::vector<Requirement>> requirement_keys{
    {"height", [](const Field& f, auto& to) { to.push_back({Requirement::Of::height, "", interval_in(f, level_range)}); }},
    {"slope", [](const Field& f, auto& to) { to.push_back({Requirement::Of::slope, "", interval_in(f, {0, 90, "degrees"})}); }},
    {"water", [](const Field& f, auto& to) { add_distances(f, to, water_requirement); }},
    {"dry_at", [](const Field& f, auto& to) { to.push_back({Requirement::Of::flood, "", {.low = f.number({0, 1000, "metres of rise"})}}); }},
    {"near", [](const Field& f, auto& to) { add_distances(f, to, near_requirement); }},
};

const Keys<WantedPlace> wanted_place_keys{
    {.name = "name", .read = [](const Field& f, auto& to) { to.name = plain_name(f); }, .required = true},
    {.name = "radius", .read = [](const Field& f, auto& to) { to.radius = f.number({0, 100'000, "metres"}); }, .required = true},
    {"around", [](const Field& f, auto& to) { to.around = f.point(); }},
    {"search", read_search},
    {"requires", [](const Field& f, auto& to) { to.requirements = read_table(f, requirement_keys); }},
};

const Keys<PatchDraft> forced_patch_keys{
    {"name", [](const Field& f, auto& to) { to.feature.name = plain_name(f); }},
    {.name = "file", .read = read_patch_file, .required = true},
    {.name = "at", .read = [](const Field& f, auto& to) { to.feature.at = f.point(); }, .required = true},
    {.name = "heights", .read = [](const Field& f, auto& to) { to.patch.heights = f.choice<LandscapePatch::Heights>(patch_height_words); }, .required = true},
    {"size", [](const Field& f, auto& to) { to.patch.size = extent_in(f); }},
    {"rotation", [](const Field& f, auto& to) { to.patch.rotation = f.number(rotation_range); }},
    {"feather", read_apart},
    {"height_range", [](const Field& f, auto& to) { to.file.height_range = low_and_high(f, level_range); }},
    {"height_unit", [](const Field& f, auto& to) { to.file.height_unit = f.choice<HeightUnit>(height_unit_words); }},
    {"nodata", [](const Field& f, auto& to) { to.file.nodata = f.number(); }},
    {"samples", read_patch_samples},
    {"byte_order", [](const Field& f, auto& to) { to.file.byte_order = f.choice<ByteOrder>(byte_order_words); }},
};

const Keys<HillDraft> forced_hill_keys{
    {"name", [](const Field& f, auto& to) { to.feature.name = plain_name(f); }},
    {.name = "at", .read = [](const Field& f, auto& to) { to.feature.at = f.point(); }, .required = true},
    {.name = "radius", .read = [](const Field& f, auto& to) { to.hill.radii = extent_in(f); }, .required = true},
    {"height", [](const Field& f, auto& to) { to.hill.height = f.number({0.1, 20'000, "metres"}); }},
    {"summit", read_summit},
    {"rotation", [](const Field& f, auto& to) { to.hill.rotation = f.number(rotation_range); }},
    {"roughness", [](const Field& f, auto& to) { to.hill.roughness = f.number(strength_range); }},
    {"seed", [](const Field& f, auto& to) { to.hill.seed = f.whole_number(); }},
};

const Keys<DiskDraft> manifest_keys{
    {"format", read_apart},
    {.name = "id", .read = [](const Field& f, auto& to) { to.disk.id = disk_id_in(f); }, .required = true},
    {.name = "version", .read = [](const Field& f, auto& to) { to.disk.version = plain_name(f); }, .required = true},
    {.name = "world", .read = read_world_kind, .required = true},
    {"name", [](const Field& f, auto& to) { to.disk.name = plain_name(f); }},
    {"licence", [](const Field& f, auto& to) { to.disk.licence = plain_text(f, longest_credit, true); }},
    {"attribution", [](const Field& f, auto& to) { to.disk.attribution = plain_text(f, longest_credit, true); }},
    {"hill", read_hills},
    {"river", read_disk_rivers},
    {"place", read_wanted_places},
    {"patch", read_patches}, // Last, so that no slip in the manifest waits for a raster.
};
// clang-format on

std::vector<KnownKey> known_manifest_keys() {
    std::vector<KnownKey> known;
    const auto add = [&known](std::string_view heading, const auto& keys) {
        std::ranges::transform(keys, std::back_inserter(known),
                               [&](const auto& key) { return KnownKey{heading, key.name}; });
    };
    add("", manifest_keys);
    add("[[patch]]", forced_patch_keys);
    add("[[hill]]", forced_hill_keys);
    add("[[place]]", wanted_place_keys);
    add("[place.requires]", requirement_keys);
    std::ranges::copy_if(recipe_keys(), std::back_inserter(known),
                         [](KnownKey key) { return key.heading.find("[river") != std::string_view::npos; });
    return known;
}

/// Reads the samples, and settles the size and the feather.
void load_patch(const Field& table, PatchDraft& read, DiskDraft& draft) {
    LandscapePatch& patch = read.patch;
    const RasterHeader header = open_stored_raster(read.file, {})->header();
    if (std::min(header.columns, header.rows) < 2) {
        table.refuse("its file has a single row or column. Save it with two or more of each.");
    }
    if (!header.transform) {
        if (!table.find("size")) {
            table.refuse("its file carries no cell size. Add size = [east, north], in metres.");
        }
        read.file.cell_size = 1; // Any will do.
    }
    const std::unique_ptr<Terrain> terrain = open_terrain(read.file, *draft.context);
    const Grid& grid = terrain->grid();
    draft.patch_samples += std::max(grid.whole().size(), Window{0, 0, header.columns, header.rows}.size());
    if (draft.patch_samples > most_patch_samples) {
        table.refuse(fmt::format("with its {} x {} samples, the patches are over the limit of {} together. Crop it, or "
                                 "save it with larger cells.",
                                 header.columns, header.rows, most_patch_samples));
    }
    if (!table.find("size")) {
        patch.size = grid.local_bounds().high;
    }
    const double narrower = std::min(patch.size.x, patch.size.y);
    const std::optional<Field> feather = table.find("feather");
    patch.feather = feather ? feather->number({0.1, narrower / 2, "metres, up to half the patch"}) : narrower / 5;
    patch.surface = patch_surface(terrain->read(grid.whole(), *draft.context), patch.size, patch.feather);
}

void read_patches(const Field& list, DiskDraft& draft) {
    std::size_t count = 0;
    for (const Field& table : tables_of(list, most_forced_features)) {
        PatchDraft read = read_table(table, forced_patch_keys,
                                     {.feature = {.name = fmt::format("patch-{}", ++count), .line = table.line()}});
        load_patch(table, read, draft);
        read.feature.shape = read.patch;
        draft.disk.features.push_back(std::move(read.feature));
        std::ranges::copy(read.files, std::back_inserter(draft.disk.files));
    }
}

void read_hills(const Field& list, DiskDraft& draft) {
    std::size_t count = 0;
    for (const Field& table : tables_of(list, most_forced_features)) {
        HillDraft read = read_table(table, forced_hill_keys,
                                    {.feature = {.name = fmt::format("hill-{}", ++count), .line = table.line()}});
        if (table.find("height").has_value() == table.find("summit").has_value()) {
            table.refuse("give it one of two keys: `height` above the ground, or `summit` as an absolute height.");
        }
        if (!table.find("seed")) {
            read.hill.seed = key_of(0, read.feature.at); // Not its name, so that renaming it moves no ground.
        }
        read.feature.shape = read.hill;
        draft.disk.features.push_back(std::move(read.feature));
    }
}

/// A file has the longitude first.
std::vector<Vec2> latitude_first(const Field& field, DrawnLine drawn) {
    const CrsFacts crs = facts_of(drawn.crs);
    std::optional points = crs.on_earth && !crs.geographic ? transformed(drawn.points, drawn.crs, lon_lat_crs())
                                                           : std::optional(std::move(drawn.points));
    if (!points) {
        field.refuse("its points have no longitude and latitude. Save the file in degrees.");
    }
    std::ranges::for_each(*points, [](Vec2& point) { std::swap(point.x, point.y); });
    return *std::move(points);
}

void read_disk_rivers(const Field& list, DiskDraft& draft) {
    Disk& disk = draft.disk;
    for (const Field& table : tables_of(list, most_disk_rivers)) {
        const std::optional<Field> sketch = table.find("sketch");
        if (sketch && sketch->is<std::string>()) {
            std::ranges::copy(files_in_disk(*sketch), std::back_inserter(disk.files));
        }
        const std::optional<Field> name = table.find("name");
        RiverRecipe read =
            read_river(table, name ? plain_name(*name) : fmt::format("{}-river-{}", disk.id, disk.rivers.size() + 1),
                       draft.recipe->solve);
        DiskRiver& river = disk.rivers.emplace_back(
            DiskRiver{.sketch = std::move(read.sketch), .valley = std::move(read.valley), .line = table.line()});
        if (!read.sketch_file) {
            continue;
        }
        read.sketch_file->sealed = true;
        DrawnLine drawn = read_sketch(*read.sketch_file);
        if (disk.world == WorldKind::planet) {
            river.sketch.points = latitude_first(table.at("sketch"), std::move(drawn));
        } else {
            river.sketch.points = std::move(drawn.points);
            river.crs = std::move(drawn.crs);
        }
    }
}

void read_wanted_places(const Field& list, DiskDraft& draft) {
    for (const Field& table : tables_of(list, most_wanted_places)) {
        draft.disk.places.push_back(read_table(table, wanted_place_keys, {.line = table.line()}));
    }
}

/// Its name may be in any letter case.
fs::path manifest_in(const fs::path& folder) {
    if (!is_directory(folder)) {
        refuse(folder, "is not a folder. In `disks`, name the folder that holds disk.toml.");
    }
    std::vector<fs::path> found;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        if (lower_case(entry.path().filename().string()) == "disk.toml") {
            found.push_back(entry.path());
        }
    }
    if (found.size() != 1) {
        refuse(folder, found.empty() ? "has no disk.toml, so it is not a disk. Name the folder that holds that file."
                                     : "has disk.toml in two letter cases. Keep one.");
    }
    if (!is_file_within(found[0], folder)) {
        refuse(found[0], "is not a file in the disk's folder. Replace the link by a copy.");
    }
    return found[0];
}

std::vector<Vec2> checked_degrees(std::span<const Vec2> points, const std::string& /*crs*/) {
    for (const Vec2 point : points) {
        if (std::abs(point.x) > 90 || std::abs(point.y) > 360) {
            throw InputError(
                fmt::format("[{}, {}] is not on a planet. Write [latitude, longitude], in degrees.", point.x, point.y));
        }
    }
    return {points.begin(), points.end()};
}

} // namespace

Disk read_disk(const fs::path& folder, const Recipe& recipe, const Context& context) {
    const fs::path manifest = manifest_in(folder);
    Document document = parse_toml(read_whole_file(manifest, most_recipe_megabytes), manifest);
    document.known_keys = known_manifest_keys();
    const Field root(document);
    check_disk_format(root.at("format")); // First, since a newer format has keys that are unknown here.
    Disk disk = read_table(root, manifest_keys, {&recipe, &context, {.manifest = manifest, .files = {manifest}}}).disk;
    disk.name = disk.name.empty() ? disk.id : disk.name;
    std::ranges::stable_sort(disk.features, {}, &ForcedFeature::line);
    if (disk.world == WorldKind::planet) {
        move_points(disk, checked_degrees);
    }
    return disk;
}

} // namespace headwater
