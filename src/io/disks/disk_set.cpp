#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "disks/disk.hpp"
#include "io/disks/manifest.hpp"
#include "io/input_file.hpp"

// What must hold among a recipe's disks together.
namespace headwater {
namespace {

/// Who has each name of one kind.
class NameOwners {
  public:
    explicit NameOwners(std::size_t most) : most_(most) {}

    void give_to_recipe(const std::string& name) { owners_[name] = "the recipe"; }
    [[nodiscard]] bool has(const std::string& name) const { return owners_.contains(name); }

    void claim(const Disk& disk, int line, std::string_view kind, const std::string& name) {
        if (const auto [owner, is_new] = owners_.try_emplace(name, fmt::format("disk '{}'", disk.id)); !is_new) {
            refuse_in(disk, line, kind, name, fmt::format("{} has that name already. Rename one.", owner->second));
        }
        if (++claimed_ > most_) {
            refuse_in(disk, line, kind, name,
                      fmt::format("the disks are over the limit of {} of these. Use fewer.", most_));
        }
    }

  private:
    std::map<std::string, std::string> owners_;
    std::size_t claimed_ = 0;
    std::size_t most_;
};

void check_wanted_places(std::span<const Disk> disks, const Recipe& recipe) {
    NameOwners places(most_wanted_places);
    for (const NamedPlace& place : recipe.solve.places.named) {
        places.give_to_recipe(place.name);
    }
    for (const Disk& disk : disks) {
        for (const WantedPlace& place : disk.places) {
            const auto unknown = std::ranges::find_if(place.requirements, [&](const Requirement& wanted) {
                return wanted.of == Requirement::Of::place && !places.has(wanted.name);
            });
            if (unknown != place.requirements.end()) {
                refuse_in(disk, place.line, "place", place.name,
                          fmt::format("it is to be near '{}', but no place before it has that name. Put that place "
                                      "above it, in an earlier disk or in the recipe.",
                                      unknown->name));
            }
            places.claim(disk, place.line, "place", place.name);
        }
    }
}

void check_forced_features(std::span<const Disk> disks) {
    std::size_t features = 0;
    std::size_t samples = 0;
    for (const Disk& disk : disks) {
        NameOwners names(most_forced_features); // Nothing refers to them, so each disk has its own.
        for (const ForcedFeature& feature : disk.features) {
            names.claim(disk, feature.line, kind_of(feature), feature.name);
            const auto* patch = std::get_if<LandscapePatch>(&feature.shape);
            samples += patch != nullptr ? patch->surface->heights.window().size() : 0;
            if (++features > most_forced_features || samples > most_patch_samples) {
                refuse_in(disk, feature.line, kind_of(feature), feature.name,
                          fmt::format("the disks are over the limit of {} features, or of {} samples in patches. Use "
                                      "fewer.",
                                      most_forced_features, most_patch_samples));
            }
        }
    }
}

} // namespace

void check_disks(std::span<const Disk> disks, const Recipe& recipe) {
    NameOwners rivers(most_disk_rivers);
    for (const RiverRecipe& river : recipe.rivers) {
        rivers.give_to_recipe(river.sketch.name);
    }
    for (const Spring& spring : recipe.solve.springs) {
        rivers.give_to_recipe(spring.name);
    }
    for (const Disk& disk : disks) {
        if (const Disk& first = *std::ranges::find(disks, disk.id, &Disk::id); &first != &disk) {
            refuse(recipe.file, fmt::format("{} and {} both have the id '{}'. Keep one of them in `disks`.",
                                            first.manifest.string(), disk.manifest.string(), disk.id));
        }
        for (const DiskRiver& river : disk.rivers) {
            rivers.claim(disk, river.line, "river", river.sketch.name);
        }
    }
    check_forced_features(disks);
    check_wanted_places(disks, recipe);
}

std::vector<Disk> read_disks(const Recipe& recipe, const Context& context) {
    std::vector<Disk> disks;
    disks.reserve(recipe.disks.size());
    for (const std::filesystem::path& folder : recipe.disks) {
        disks.push_back(read_disk(folder, recipe, context));
        check_disks(disks, recipe); // After each, so that the limits hold before the next is read.
    }
    return disks;
}

} // namespace headwater
