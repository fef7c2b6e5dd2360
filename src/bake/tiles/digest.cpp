#include "bake/tiles/digest.hpp"

#include <type_traits>

#include "core/hashed_memo.hpp"

namespace headwater {
namespace {

/// Each struct is taken apart by name, so one that gains a member stops compiling until that is counted too.
class Digest {
  public:
    template <typename... Parts> static std::uint64_t of(const Parts&... parts) {
        Digest digest;
        digest.add_all(std::string_view(HEADWATER_VERSION), parts...);
        return digest.value_;
    }

  private:
    template <typename... Parts> void add_all(const Parts&... parts) { (add(parts), ...); }

    template <typename Whole>
        requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
    void add(Whole number) {
        value_ = stir(value_, static_cast<std::int64_t>(number));
    }
    void add(double number) { value_ = folded(value_, {number == 0 ? 0.0 : number}); } // A file keeps no -0.
    template <typename Item> void add(const std::optional<Item>& item) {
        add(item.has_value());
        if (item) {
            add(*item);
        }
    }
    template <std::ranges::sized_range List> void add(const List& items) {
        add(items.size());
        for (const auto& item : items) {
            add(item);
        }
    }
    void add(const std::shared_ptr<const Heightmap>& map) { add(map ? hash_of(*map) : 0); }

    void add(const Vec2& all) {
        const auto& [x, y] = all;
        add_all(x, y);
    }
    void add(const Vec3& all) {
        const auto& [x, y, z] = all;
        add_all(x, y, z);
    }
    void add(const Polygon& all) {
        const auto& [outline, holes] = all;
        add_all(outline, holes);
    }
    void add(const Window& all) {
        const auto& [column, row, columns, rows] = all;
        add_all(column, row, columns, rows);
    }
    void add(const Grid& all) {
        const auto& [columns, rows, west, north, cell_x, cell_y, crs] = all;
        add_all(columns, rows, west, north, cell_x, cell_y, crs);
    }
    void add(const CarveSettings& all) {
        const auto& [style, bank_slope, blend_slope, freeboard, berm] = all;
        add_all(style, bank_slope, blend_slope, freeboard, berm);
    }
    void add(const Taper& all) {
        const auto& [source, mouth] = all;
        add_all(source, mouth);
    }
    void add(const Pin& all) {
        const auto& [at, position, level, width] = all;
        add_all(at, position, level, width);
    }
    void add(const Broad& all) {
        const auto& [from, to, width] = all;
        add_all(from, to, width);
    }
    void add(const Sketch& all) {
        const auto& [name, points, keep_direction, corridor, width, width_from_flow, discharge, depth, meander,
                     variation, pins, broads, carve] = all;
        add_all(name, points, keep_direction, corridor, width, width_from_flow, discharge, depth, meander, variation,
                pins, broads, carve);
    }
    void add(const Spring& all) {
        const auto& [name, at, discharge] = all;
        add_all(name, at, discharge);
    }
    void add(const DeclaredLake& all) {
        const auto& [name, at, level] = all;
        add_all(name, at, level);
    }
    void add(const LakeSettings& all) {
        const auto& [min_area, min_depth, max_cut, evaporation] = all;
        add_all(min_area, min_depth, max_cut, evaporation);
    }
    void add(const NetworkSettings& all) {
        const auto& [min_catchment, rainfall, rainfall_map, runoff, exaggeration, delta_width, meander, variation] =
            all;
        add_all(min_catchment, rainfall, rainfall_map, runoff, exaggeration, delta_width, meander, variation);
    }
    void add(const SolveSettings& all) {
        const auto& [seed, min_fall, station_spacing, shift_price, tunnel_cover, texel_size, source_cell, height_step,
                     ledges, ledge_height, sea_level, mouth_flare, carve, lakes, network, springs, declared_lakes,
                     places] = all;
        add_all(seed, min_fall, station_spacing, shift_price, tunnel_cover, texel_size, source_cell, height_step,
                ledges, ledge_height, sea_level, mouth_flare, carve, lakes, network, springs, declared_lakes, places);
    }
    void add(const WaterSettings& all) {
        const auto& [sea, spray_per_km, chunk_size, lods] = all;
        add_all(sea, spray_per_km, chunk_size, lods);
    }
    void add(const FolderSettings& all) {
        const auto& [water, own_crs, height_range, materials] = all;
        add_all(water, own_crs, height_range);
        if (materials) {
            add_all(materials->grid, materials->names, materials->indices);
        }
    }
    void add(const ReliefSettings& all) {
        const auto& [size, cell_size, relief, landform] = all;
        add_all(size, cell_size, relief, landform);
    }
    void add(const ProtectedArea& all) {
        const auto& [name, parts] = all;
        add_all(name, parts);
    }
    void add(const Road& all) {
        const auto& [name, points, width, planned, crossing, clearance, max_grade, side_slope] = all;
        add_all(name, points, width, planned, crossing, clearance, max_grade, side_slope);
    }
    void add(const NamedPlace& all) {
        const auto& [name, at, disk] = all;
        add_all(name, at, disk);
    }
    void add(const Places& all) {
        const auto& [areas, roads, named] = all;
        add_all(areas, roads, named);
    }
    void add(const RoadCrossing& all) {
        const auto& [road, water, kind, at, span, deck, clearance, abutments] = all;
        add_all(road, water, kind, at, span, deck, clearance, abutments);
    }
    void add(const Grading& all) {
        const auto& [road, profile, width, side_slope, footprint] = all;
        add_all(road, profile, width, side_slope, footprint);
    }
    void add(const Station& all) {
        const auto& [at, surface, width, depth, velocity, discharge, corridor, kind] = all;
        add_all(at, surface, width, depth, velocity, discharge, corridor, kind);
    }
    void add(const SplinePoint& all) {
        const auto& [at, surface] = all;
        add_all(at, surface);
    }
    void add(const Mouth& all) {
        const auto& [into, name] = all;
        add_all(into, name);
    }
    void add(const River& all) {
        const auto& [name, mouth, parent, carve, stations, spline, sketch, run_before, fall_before, texture_runs] = all;
        add_all(name, mouth, parent, carve, stations, spline, sketch, run_before, fall_before, texture_runs);
    }
    void add(const Lake& all) {
        const auto& [name, level, outline, islands, outlet, evaporated] = all;
        add_all(name, level, outline, islands, outlet, evaporated);
    }
    void add(const Solution& all) {
        const auto& [seed, origin, world, ground_hash, ground_squares, tunnel_cover, sea_level, rivers, lakes, hollows,
                     places, crossings, gradings] = all;
        add_all(seed, origin, world, ground_hash, ground_squares, tunnel_cover, sea_level, rivers, lakes, hollows,
                places, crossings, gradings);
    }

    std::uint64_t value_ = 0;
};

} // namespace

std::uint64_t digest_of(const Solution& solution) { return Digest::of(solution); }

std::uint64_t digest_of_solve(const Heightmap& ground, std::span<const Sketch> sketches,
                              const SolveSettings& settings) {
    return Digest::of(ground.grid(), hash_of(ground), sketches, settings);
}

std::uint64_t digest_of_tile(Window tile, const Heightmap& ground, const Solution& solution,
                             const FolderSettings& settings, Goal goal) {
    return Digest::of(tile, ground.grid(), ground.window(), hash_of(ground), solution, settings, goal);
}

std::uint64_t digest_of_request(const Recipe& recipe, Goal goal) {
    std::uint64_t digest = Digest::of(recipe.weathering, recipe.tile_size, recipe.solve, recipe.water, goal);
    if (const auto* relief = std::get_if<ReliefSettings>(&recipe.terrain)) {
        digest = Digest::of(digest, *relief);
    }
    for (const RiverRecipe& river : recipe.rivers) {
        digest = Digest::of(digest, river.sketch, river.valley);
    }
    return digest;
}

} // namespace headwater
