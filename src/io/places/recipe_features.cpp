#include "io/places/recipe_features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/crs.hpp"
#include "io/input_file.hpp"
#include "io/places/attributes.hpp"
#include "io/setting_keys.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_roads = 100'000;

/// Typed points, as a file would give them.
std::vector<FeatureLayer> typed_layer(GeometryParts parts) { return {{.features = {{std::move(parts), 1, {}}}}}; }

bool only_points(const std::vector<MapFeature>& features) {
    return std::ranges::all_of(features,
                               [](const MapFeature& one) { return one.lines.empty() && one.polygons.empty(); });
}

std::vector<Polygon> ground_within(const std::vector<MapFeature>& features) {
    const bool corners = only_points(features);
    std::vector<Polygon> parts;
    const auto add = [&](const Polygon& polygon) {
        std::ranges::move(sound_polygons(polygon), std::back_inserter(parts));
    };
    for (const MapFeature& feature : corners ? joined_points(features) : features) {
        std::ranges::for_each(feature.polygons, add);
        for (const std::vector<Vec3>& line : feature.lines) {
            if (corners || line.front().plan() == line.back().plan()) {
                add({.outline = in_plan(line)});
            }
        }
    }
    return parts;
}

/// The table's road, with what a feature of its file says about itself.
Road road_as_drawn(const RoadRecipe& table, const MapFeature& feature, const std::filesystem::path& file) {
    Road road = table.road;
    road.width = width_in(feature, file).value_or(road.width);
    if (!table.sets_state) {
        road.planned = planned_in(feature, file).value_or(false);
    }
    if (const Role role = role_of(feature); !road.crossing) {
        if (role == Role::bridge) {
            road.crossing = CrossingKind::bridge;
        } else if (role == Role::culvert) {
            road.crossing = CrossingKind::culvert;
        } else if (role == Role::ford && road.planned) {
            road.crossing = CrossingKind::ford;
        }
    }
    // With room for a number after it.
    if (const std::string name = feature.name(); !name.empty() && name.size() + 8 <= longest_name) {
        road.name = name;
    }
    return road;
}

std::vector<Road> roads_along(const std::vector<MapFeature>& features, const RoadRecipe& table) {
    std::vector<Road> roads;
    for (const MapFeature& feature : only_points(features) ? joined_points(features) : features) {
        const Role role = role_of(feature);
        if (role == Role::building || role == Role::tunnel || role == Role::other) {
            continue;
        }
        for (const std::vector<Vec3>& line : feature.lines) {
            std::vector<Vec2> points = in_plan(line);
            points.erase(std::ranges::unique(points).begin(), points.end());
            if (points.size() > 1) {
                roads.push_back(table.file ? road_as_drawn(table, feature, table.file->file) : table.road);
                roads.back().points = std::move(points);
            }
        }
    }
    if (roads.empty()) {
        throw InputError("its file holds no line that is a road. Draw each road as its centre line.");
    }
    if (roads.size() == 1 && table.names_itself) {
        roads.front().name = table.road.name;
    }
    return roads;
}

/// Numbers the repeats of a name. A name that only one road has stays its own.
void make_names_unique(std::vector<Road>& roads) {
    std::set<std::string> taken;
    std::vector<Road*> repeats;
    for (Road& road : roads) {
        if (!taken.insert(road.name).second) {
            repeats.push_back(&road);
        }
    }
    std::map<std::string, std::size_t> last_number;
    for (Road* road : repeats) {
        const std::string stem = road->name;
        std::size_t& number = last_number.try_emplace(stem, 1).first->second;
        while (!taken.insert(road->name).second) {
            road->name = fmt::format("{}-{}", stem, ++number);
        }
    }
}

} // namespace

std::vector<MapFeature> PlaceReader::on_map(std::vector<FeatureLayer> layers, const std::string& subject) const {
    std::vector<MapFeature> features;
    Box drawn;
    for (FeatureLayer& layer : layers) {
        std::vector<Vec2> points = points_of(layer);
        if (terrain_ != nullptr) {
            points = terrain_->to_map(points, layer.crs);
            move_points(layer, points);
        }
        std::ranges::for_each(points, [&](Vec2 point) { drawn.include(point); });
        if (terrain_ == nullptr && facts_of(layer.crs).geographic && distance(drawn.low, drawn.high) < 1) {
            throw InputError("its file is in longitude and latitude, which have no place on generated ground. Draw it "
                             "in the ground's metres.");
        }
        std::ranges::move(layer.features, std::back_inserter(features));
    }
    const Box map{grid_->origin(), grid_->origin() + grid_->local_bounds().high};
    if (!features.empty() && !drawn.overlaps(map)) {
        context_->notice(fmt::format("{}: it lies off the map, near [{:.0f}, {:.0f}], so it does nothing. Check its "
                                     "coordinate system.",
                                     subject, drawn.low.x, drawn.low.y));
    }
    return features;
}

std::vector<ProtectedArea> PlaceReader::areas() const {
    std::vector<ProtectedArea> areas;
    areas.reserve(recipe_->areas.size());
    for (const AreaRecipe& table : recipe_->areas) {
        const std::string subject =
            fmt::format("{}:{}: protected area '{}'", recipe_->file.string(), table.line, table.area.name);
        try {
            auto layers = table.file ? read_features(*table.file, "area") : typed_layer({.polygons = table.area.parts});
            areas.push_back({table.area.name, ground_within(on_map(std::move(layers), subject))});
            if (areas.back().parts.empty()) {
                throw InputError(
                    "it encloses no ground. Give a polygon, or three or more points that are not in line.");
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", subject, error.what()));
        }
    }
    return areas;
}

std::vector<Road> PlaceReader::roads() const {
    std::vector<Road> roads;
    for (const RoadRecipe& table : recipe_->roads) {
        const std::string subject =
            fmt::format("{}:{}: road '{}'", recipe_->file.string(), table.line, table.road.name);
        try {
            std::vector<Vec3> typed(table.road.points.size());
            std::ranges::transform(table.road.points, typed.begin(), [](Vec2 point) { return lifted(point, 0); });
            auto layers = table.file ? read_features(*table.file, "line") : typed_layer({.lines = {typed}});
            std::ranges::move(roads_along(on_map(std::move(layers), subject), table), std::back_inserter(roads));
            if (roads.size() > most_roads) {
                throw InputError(
                    fmt::format("the roads are over the limit of {}. Keep those near the water.", most_roads));
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", subject, error.what()));
        }
    }
    make_names_unique(roads);
    return roads;
}

std::vector<std::filesystem::path> PlaceReader::files() const {
    std::vector<std::filesystem::path> files;
    const auto add = [&](const auto& table) {
        if (table.file) {
            files.push_back(table.file->file);
        }
    };
    std::ranges::for_each(recipe_->areas, add);
    std::ranges::for_each(recipe_->roads, add);
    return files;
}

} // namespace headwater
