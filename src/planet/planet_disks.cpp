#include "planet/planet_disks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "disks/disk.hpp"
#include "headwater/patch.hpp"

namespace headwater {
namespace {

// In metres.
constexpr double usual_search = 1000;
constexpr double widest_search = 4000;

/// How far from a place's middle its requirements look.
double sight_of(const WantedPlace& place) {
    double sight = 200;
    for (const Requirement& requirement : place.requirements) {
        using Of = Requirement::Of;
        if (requirement.of == Of::water || requirement.of == Of::river || requirement.of == Of::sea) {
            const Interval allowed = requirement.allowed;
            sight = std::max(sight, std::isfinite(allowed.high) ? allowed.high : allowed.low);
        }
    }
    return place.radius + sight;
}

/// The patch that holds all of a place's search.
World world_round(const Planet& planet, const Disk& disk, const WantedPlace& place, const PatchSettings& patch,
                  const Context& context) {
    try {
        return patch_world(planet, patch, context);
    } catch (const InputError& error) {
        refuse_in(disk, place.line, "place", place.name,
                  fmt::format("it is searched for in a patch of {:.0f} m, but {}", patch.size.x, error.what()));
    }
}

/// Another place's map point, or a point as far away if it is not near the patch's face.
Vec2 seen_from(const PatchFrame& frame, Vec3 middle, Vec3 other, double radius) {
    const double chord = length(other - middle);
    return chord < 0.2 ? frame.map_point(other) : frame.map_point(middle) + Vec2{chord * radius, 0};
}

/// A place with no point of its own is searched for round one that it must be near.
void keep_by_neighbour(WantedPlace& place, std::span<const FoundPlace> earlier) {
    for (const Requirement& wanted : place.requirements) {
        const auto other = std::ranges::find(earlier, wanted.name, &FoundPlace::name);
        if (!place.around && wanted.of == Requirement::Of::place && other != earlier.end() &&
            std::isfinite(wanted.allowed.high)) {
            place.around = {other->at.y, other->at.x};
            place.search = wanted.allowed.high;
        }
    }
}

FoundPlace find_one_place(const Planet& planet, const Disk& disk, WantedPlace place,
                          std::span<const FoundPlace> earlier, const Context& context) {
    keep_by_neighbour(place, earlier);
    if (!place.around) {
        refuse_in(disk, place.line, "place", place.name,
                  "a whole planet is too large to search. Give it around = [latitude, longitude], or require it "
                  "to be near an earlier place.");
    }
    const LatLon around{place.around->x, place.around->y};
    const double search = place.search.value_or(usual_search);
    const double reach = search + sight_of(place);
    if (reach > widest_search) {
        refuse_in(
            disk, place.line, "place", place.name,
            fmt::format("its search, its radius and its distances from water add up to {:.0f} m, and the limit on "
                        "a planet is {:.0f} m. Make them smaller.",
                        reach, widest_search));
    }
    const PatchSettings patch{.at = around, .size = {2 * reach, 2 * reach}};
    World world = world_round(planet, disk, place, patch, context);
    const PlanetSettings& settings = planet.continents().settings;
    const PatchFrame frame = frame_of(settings, patch);
    world.solution.places.named.clear();
    for (const FoundPlace& other : earlier) {
        const Vec3 at = direction_of(LatLon{other.at.y, other.at.x});
        world.solution.places.named.push_back(
            {other.name, seen_from(frame, direction_of(around), at, settings.radius), other.disk});
    }
    place.around = frame.map_point(direction_of(around));
    place.search = search;
    const Disk alone{.manifest = disk.manifest, .id = disk.id, .places = {std::move(place)}};
    const auto in_degrees = [&](Vec2 point) {
        const LatLon at = lat_lon_of(frame.direction(point));
        return fmt::format("[{:.6f}, {:.6f}]", at.latitude, at.longitude);
    };
    FoundPlace found = find_places(world, {&alone, 1}, context, in_degrees).front();
    const LatLon at = lat_lon_of(frame.direction(found.at.plan()));
    found.at = {at.longitude, at.latitude, found.at.z};
    return found;
}

} // namespace

void lay_features(Continents& continents, std::span<const Disk> disks) {
    const double radius = continents.settings.radius;
    for (const Disk& disk : disks) {
        for (const ForcedFeature& feature : disk.features) {
            const auto refuse = [&](const std::string& problem) {
                refuse_in(disk, feature.line, kind_of(feature), feature.name, problem);
            };
            if (reach_of(feature) > radius) {
                refuse(
                    fmt::format("it reaches {:.0f} m from its middle, which is more than the planet's radius. Make it "
                                "smaller.",
                                reach_of(feature)));
            }
            const Vec3 up = direction_of(LatLon{feature.at.x, feature.at.y});
            float ground = 0;
            continents.ground_at({&up, 1}, {&ground, 1});
            if (const auto* hill = std::get_if<Hill>(&feature.shape);
                hill != nullptr && hill->absolute && hill->height <= ground) {
                refuse(fmt::format("its summit at {} m is under the ground, which is at {:.1f} m there. Raise it.",
                                   hill->height, ground));
            }
            continents.features.push_back(
                {feature, up, direction_of(LatLon{0, feature.at.y + 90}), reach_of(feature) / radius, ground});
        }
    }
}

std::vector<FoundPlace> find_planet_places(const Planet& planet, std::span<const Disk> disks, const Context& context) {
    std::vector<FoundPlace> found;
    for (const Disk& disk : disks) {
        for (const WantedPlace& place : disk.places) {
            found.push_back(find_one_place(planet, disk, place, found, context));
        }
    }
    return found;
}

} // namespace headwater
