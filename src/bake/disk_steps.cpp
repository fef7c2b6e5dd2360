#include "bake/disk_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "disks/disk.hpp"
#include "io/disks/manifest.hpp"

namespace headwater {

std::shared_ptr<const OpenDisks> open_disks(const Recipe& recipe, const Context& context,
                                            std::shared_ptr<const OpenDisks> earlier) {
    const OpenDisks::Source source{recipe.disks, recipe.solve.carve, recipe.solve.network.has_value()};
    if (earlier && earlier->source == source && are_unchanged(earlier->files)) {
        check_disks(earlier->disks, recipe);
        return earlier;
    }
    auto opened = std::make_shared<OpenDisks>(OpenDisks{.source = source});
    Context noting = context;
    noting.on_notice = [&](const std::string& text) { opened->notices.push_back(text); };
    opened->disks = read_disks(recipe, noting);
    for (const Disk& disk : opened->disks) {
        for (const auto& file : disk.files) {
            opened->files[file] = stamp_of(file);
        }
    }
    return opened;
}

std::vector<Disk> disks_on_map(const OpenDisks& opened, const Terrain* terrain) {
    std::vector<Disk> disks = opened.disks;
    if (terrain == nullptr) {
        return disks;
    }
    for (Disk& disk : disks) {
        for (const DiskRiver& river : disk.rivers) {
            if (!river.valley.empty()) {
                refuse_in(disk, river.line, "river", river.sketch.name,
                          "valley shapes generated land, but this terrain is a file. Remove the key.");
            }
        }
        move_points(disk,
                    [&](std::span<const Vec2> points, const std::string& crs) { return terrain->to_map(points, crs); });
    }
    return disks;
}

void refuse_solve(const Recipe& recipe, const Inputs& inputs, const InputError& error) {
    const std::string_view problem = error.what();
    std::string text = fmt::format("{}: {}", recipe.file.string(), problem);
    for (const Disk& disk : inputs.disks) {
        for (const DiskRiver& river : disk.rivers) {
            if (problem.find(fmt::format("'{}'", river.sketch.name)) != std::string_view::npos) {
                text +=
                    fmt::format("\n  River '{}' is at {}:{}.", river.sketch.name, disk.manifest.string(), river.line);
            }
        }
    }
    throw InputError(text);
}

bool asks_for_places(const Inputs& inputs) {
    return std::ranges::any_of(inputs.disks, [](const Disk& disk) { return !disk.places.empty(); });
}

std::vector<FoundPlace> settle_places(World& world, const Inputs& inputs, const Context& context) {
    std::vector<NamedPlace>& named = world.solution.places.named;
    std::erase_if(named, [](const NamedPlace& place) { return !place.disk.empty(); });
    // As the user would type it into a manifest.
    const auto describe = [terrain = inputs.ground->terrain](Vec2 point) {
        const Vec2 own = terrain != nullptr ? terrain->from_map({&point, 1}).front() : point;
        return fmt::format("[{:.9g}, {:.9g}]", own.x, own.y);
    };
    std::vector<FoundPlace> places = find_places(world, inputs.disks, context, describe);
    for (const FoundPlace& place : places) {
        named.push_back({place.name, place.at.plan(), place.disk});
        context.notice(
            fmt::format("place '{}' of disk '{}' stands at {}", place.name, place.disk, describe(place.at.plan())));
    }
    return places;
}

} // namespace headwater
