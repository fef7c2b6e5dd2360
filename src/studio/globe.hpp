#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "headwater/live.hpp"
#include "io/edit/json.hpp"
#include "studio/globe_tiles.hpp"

namespace headwater::studio {

/// One revision of a planet as pages get it. Any threads may use it. docs/studio-protocol.md describes the answers.
class Globe {
  public:
    /// These throw `InputError` or `Cancelled`.
    [[nodiscard]] static std::shared_ptr<const Globe> of_recipe(const Recipe& recipe, std::uint64_t revision,
                                                                const Context& context);
    [[nodiscard]] static std::shared_ptr<const Globe> of_folder(const std::filesystem::path& folder,
                                                                const Context& context);

    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] const std::string& description() const { return description_; }
    [[nodiscard]] const GlobeTiles& tiles() const { return tiles_; }
    [[nodiscard]] JsonValue reading(LatLon at) const;
    /// The reading, and the patch round that point.
    [[nodiscard]] JsonValue spot(LatLon at) const;
    /// What a bake of that patch holds.
    [[nodiscard]] LiveState patch(LatLon at, const Context& context) const;

  private:
    Globe(const Planet& planet, Recipe recipe, std::span<const FoundPlace> places, std::uint64_t revision);

    [[nodiscard]] JsonValue describe(std::span<const FoundPlace> places) const;
    [[nodiscard]] JsonValue surface_point(LatLon at) const;
    /// `offset` is metres east and north of the anchor.
    [[nodiscard]] JsonValue surface_point(LatLon anchor, Vec2 offset) const;
    [[nodiscard]] JsonValue place_records(std::span<const FoundPlace> places) const;
    [[nodiscard]] JsonValue feature_records() const;
    [[nodiscard]] JsonValue river_records() const;
    [[nodiscard]] PatchSettings patch_at(LatLon at) const;

    Planet planet_;
    Recipe recipe_; ///< Empty for a folder.
    std::uint64_t revision_;
    GlobeTiles tiles_;
    std::string description_;
};

} // namespace headwater::studio
