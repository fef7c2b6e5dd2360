#include "studio/hex_site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "bake/folder.hpp"
#include "io/water/water_record.hpp"
#include "io/whole_file.hpp"

namespace headwater::studio {
namespace {

constexpr int most_steps_shown = 3;
constexpr std::size_t most_samples_shown = 40'000'000;
constexpr std::uintmax_t most_hex_mesh_megabytes = 4294;

/// Some made hexes, and the window of the whole map's grid that holds them.
struct HexGroup {
    std::vector<std::shared_ptr<const MadeHex>> made;
    Window window;
};

HexGroup group_round(const HexAtlas& atlas, Hex hex) {
    const HexLayout& layout = atlas.map().settings.layout;
    const Grid grid = grid_of(atlas.map());
    HexGroup group{.window = window_of(layout, grid, hex)};
    for (const auto& made : atlas.made_round(hex)) {
        const Window own = window_of(layout, grid, made->hex);
        Window both{std::min(own.column, group.window.column), std::min(own.row, group.window.row)};
        both.columns = std::max(own.end_column(), group.window.end_column()) - both.column;
        both.rows = std::max(own.end_row(), group.window.end_row()) - both.row;
        if (made->hex == hex ||
            (steps_between(made->hex, hex) <= most_steps_shown && both.size() <= most_samples_shown)) {
            group.made.push_back(made);
            group.window = both;
        }
    }
    return group;
}

/// The stretches of the map's rivers that lie in the group. The second stretch of a river is numbered, and so on.
Solution water_of_group(const HexMap& map, const HexGroup& group, const Context& context) {
    std::set<Hex> hexes;
    for (const auto& made : group.made) {
        hexes.insert(made->hex);
    }
    const auto is_shown = [&](Vec2 point) { return hexes.contains(map.settings.layout.hex_at(point)); };
    Solution solution = hex_rivers(map, group.window, context);
    std::map<std::string, int> stretches;
    for (const River& river : std::exchange(solution.rivers, {})) {
        for (auto from = river.stations.begin(); from != river.stations.end();) {
            from = std::ranges::find_if(from, river.stations.end(), is_shown, &Station::at);
            const auto to = std::ranges::find_if_not(from, river.stations.end(), is_shown, &Station::at);
            if (to - from > 1) {
                const int number = ++stretches[river.name];
                solution.rivers.push_back(
                    {.name = number == 1 ? river.name : fmt::format("{} ({})", river.name, number),
                     .mouth = to == river.stations.end() ? river.mouth : Mouth{Mouth::Into::edge},
                     .carve = river.carve,
                     .stations = {from, to}});
            }
            from = to;
        }
    }
    return solution;
}

void paste_hex(const World& baked, World& onto) {
    const Grid& grid = onto.ground.grid();
    const Vec2 corner = grid.index(baked.ground.grid().origin() + baked.ground.grid().local(0, 0) - grid.origin());
    const auto east = static_cast<int>(std::lround(corner.x));
    const auto south = static_cast<int>(std::lround(corner.y));
    for_each_sample(baked.ground.window(), [&](int column, int row) {
        if (const float height = baked.ground.at(column, row); !std::isnan(height)) {
            onto.ground(column + east, row + south) = height;
        }
        if (const float height = baked.before.at(column, row); !std::isnan(height)) {
            onto.before(column + east, row + south) = height;
        }
    });
}

Grid grid_of_group(const HexMap& map, Window window) {
    Grid grid = grid_of(map);
    grid.west += window.column * grid.cell_x;
    grid.north -= window.row * grid.cell_y;
    grid.columns = window.columns;
    grid.rows = window.rows;
    return grid;
}

class HexSite final : public Site {
  public:
    HexSite(const std::shared_ptr<HexAtlas>& atlas, Hex hex, const HexGroup& group, const Context& context)
        : Site("view", fmt::format("Hex {},{}", hex.q, hex.r)),
          world_{Heightmap(grid_of_group(atlas->map(), group.window)),
                 SparseHeights({0, 0, group.window.columns, group.window.rows}),
                 water_of_group(atlas->map(), group, context)} {
        world_.solution.origin = world_.ground.grid().origin();
        std::ranges::fill(world_.ground.samples(), no_data);
        std::vector<Edition::BakedMesh> meshes;
        meshes.reserve(group.made.size());
        for (const auto& made : group.made) {
            context.progress("Laying the hexes side by side",
                             static_cast<double>(meshes.size()) / static_cast<double>(group.made.size()));
            const World baked = open_world(made->folder, {.cancel = context.cancel});
            paste_hex(baked, world_);
            meshes.push_back({fmt::format("hex_{}_{}", made->hex.q, made->hex.r),
                              read_whole_file(made->folder / files::mesh, most_hex_mesh_megabytes),
                              baked.ground.grid().origin() - world_.solution.origin});
        }
        const Report& report = group.made.front()->report;
        show(Edition::of_bakes(world_, std::move(meshes), water_records_json({})));
        show(atlas);
        board().post({{"world", 1},
                      {"notices", report.notices},
                      {"hex", {{"at", {hex.q, hex.r}}, {"beside", group.made.size() - 1}}}});
        show(report, 1);
    }

    void read(const std::function<void(const World&)>& reader) const override { reader(world_); }
    [[nodiscard]] JsonValue digest() const override { return digest_of(world_, {}); }

  private:
    World world_;
};

} // namespace

std::shared_ptr<Site> hex_site(const std::shared_ptr<HexAtlas>& atlas, Hex hex, const Context& context) {
    atlas->make(hex, context);
    return std::make_shared<HexSite>(atlas, hex, group_round(*atlas, hex), context);
}

} // namespace headwater::studio
