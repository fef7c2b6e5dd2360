#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "headwater/world.hpp"

// Disks force features into a world, and ask for places in it. The order is: relief, forced features, water, places.
//
// A disk's points are as its manifest has them until `move_points` changes them: on a flat world in the terrain file's
// own system, and on a planet with the latitude in `x` and the longitude in `y`.
// An *offset* is metres east and north of a feature's anchor. Rotations are degrees anticlockwise.
namespace headwater {

inline constexpr int disk_format = 1;

enum class WorldKind : std::uint8_t { flat, planet };
inline constexpr std::array<std::string_view, 2> world_kind_names{"flat", "planet"};

/// A patch's samples, ready to be read anywhere.
struct PatchSurface {
    Heightmap heights;                ///< NoData is filled as far as it is ever read.
    std::optional<Heightmap> weights; ///< If it had NoData: 0 there, rising to 1 over the feather.
};

/// `heights` has two or more samples a side, and `size` and `feather` are the patch's.
[[nodiscard]] std::shared_ptr<const PatchSurface> patch_surface(Heightmap heights, Vec2 size, double feather);

/// A heightmap laid into the ground, with its middle at the anchor.
struct LandscapePatch {
    enum class Heights : std::uint8_t {
        absolute,
        above_centre, ///< Above the ground at the anchor. Like `absolute`, it replaces the ground's own shape.
        above_ground, ///< Added to the ground at each point.
    };

    std::shared_ptr<const PatchSurface> surface;
    Vec2 size; ///< Metres between its outermost samples.
    double rotation = 0;
    double feather = 0; ///< Metres inside its edge over which it fades in; positive.
    Heights heights = Heights::above_ground;

    friend bool operator==(const LandscapePatch&, const LandscapePatch&) = default;
};

/// A hill with its summit at the anchor. It lowers no ground, and raises none above its summit.
struct Hill {
    double height = 0;     ///< Of the summit over the ground at the anchor,
    bool absolute = false; ///< or the summit's own height.
    Vec2 radii;            ///< Metres from the summit to the farthest foot, east and north before the rotation.
    double rotation = 0;
    double roughness = 1; ///< How marked its spurs and gullies are, 0 to 2.
    std::uint64_t seed = 0;

    friend bool operator==(const Hill&, const Hill&) = default;
};

struct ForcedFeature {
    std::string name;
    Vec2 at; ///< Its anchor.
    std::variant<LandscapePatch, Hill> shape;
    int line = 0; ///< Where its table starts in the manifest.

    friend bool operator==(const ForcedFeature&, const ForcedFeature&) = default;
};

/// Anticlockwise offsets round all that a feature may change.
[[nodiscard]] Ring outline_of(const ForcedFeature& feature);
/// Metres from the anchor to the farthest of them.
[[nodiscard]] double reach_of(const ForcedFeature& feature);

/// Forces a feature into `heights`, which are the ground at `offsets`. `anchor_ground` is the ground at the anchor,
/// with all earlier features in it. Each result depends on its own offset and height alone. Heights outside the
/// outline, and NoData, keep their bits.
void force(const ForcedFeature& feature, double anchor_ground, std::span<const Vec2> offsets, std::span<float> heights);

struct DiskRiver {
    Sketch sketch;            ///< With its points, also if they were in a file.
    std::string crs;          ///< WKT of `sketch.points`, if their file names a system. Empty on a planet.
    std::vector<Vec2> valley; ///< If set, generated land is shaped round this instead of the sketch.
    int line = 0;
};

/// Both ends are included.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    friend bool operator==(Interval, Interval) = default;
};

/// Something that holds over all of a place's footprint.
struct Requirement {
    enum class Of : std::uint8_t {
        height, ///< Metres.
        slope,  ///< Degrees.
        water,  ///< Metres from any water,
        river,  ///< from the river `name`,
        lake,   ///< from the lake `name`,
        sea,    ///< or from the sea.
        flood,  ///< Metres that the rivers can rise before it is wet. That must be more than `allowed.low`.
        place,  ///< Metres from the middle of the place `name`.
    };

    Of of = Of::height;
    std::string name;
    Interval allowed;

    friend bool operator==(const Requirement&, const Requirement&) = default;
};
inline constexpr std::array<std::string_view, 8> requirement_names{"height", "slope", "water", "river",
                                                                   "lake",   "sea",   "flood", "place"};

struct WantedPlace {
    std::string name;
    double radius = 0;            ///< Of its footprint, in metres.
    std::optional<Vec2> around;   ///< It takes the fitting site nearest to this point.
    std::optional<double> search; ///< The most metres from `around` to its middle.
    std::vector<Requirement> requirements;
    int line = 0;
};

struct Disk {
    std::filesystem::path manifest; ///< For messages.
    std::string id;
    std::string version;
    std::string name;
    std::string licence;
    std::string attribution;
    WorldKind world = WorldKind::flat;
    std::vector<ForcedFeature> features; ///< In the order in which they act.
    std::vector<DiskRiver> rivers;
    std::vector<WantedPlace> places;          ///< Each may name earlier ones.
    std::vector<std::filesystem::path> files; ///< All that it was read from, the manifest first.
};

/// Replaces each list of a disk's points by `move(points, crs)`, where `crs` is WKT or empty.
/// An `InputError` from `move` gains the manifest and the line.
void move_points(Disk& disk, const std::function<std::vector<Vec2>(std::span<const Vec2>, const std::string&)>& move);

// Flat worlds. From here on, disks' points are map points.

/// `ground` with the disks' features forced into it in order. It must outlive the result; the disks need not.
/// Throws `InputError` for a feature that is off the map, or a summit that is under the ground.
[[nodiscard]] std::unique_ptr<Ground> force_features(const Ground& ground, std::span<const Disk> disks,
                                                     const Context& context = {});

/// Where a feature lies on a flat world.
struct ForcedOutline {
    std::string name;
    std::string disk; ///< Its id.
    bool is_hill = false;
    Ring outline;
};
[[nodiscard]] std::vector<ForcedOutline> forced_outlines(std::span<const Disk> disks);

struct FoundPlace {
    struct Figure {
        Requirement requirement; ///< With no bounds, if it was only measured.
        /// Over the footprint. Infinite where there is no such water, or no flood that was tried reaches it.
        Interval measured;

        friend bool operator==(const Figure&, const Figure&) = default;
    };

    std::string name;
    std::string disk; ///< Its id.
    Vec3 at;          ///< Its middle, on the ground.
    double radius = 0;
    /// Its height, slope and distance from water, then its other requirements.
    std::vector<Figure> figures;

    friend bool operator==(const FoundPlace&, const FoundPlace&) = default;
};

/// Sites for the disks' places on a finished world, in their order. They may be near the solution's named places.
/// Throws `InputError` with the disk, the place, the requirement and the nearest miss. `describe` puts a map point
/// into the user's words there; by default as [x, y].
[[nodiscard]] std::vector<FoundPlace> find_places(const World& world, std::span<const Disk> disks,
                                                  const Context& context = {},
                                                  const std::function<std::string(Vec2)>& describe = {});

// The rest reads or writes files, so it is not in `headwater_core`.

struct Recipe;

/// The recipe's disks, in its order. Throws `InputError` with the file, the line and the remedy, also for a disk of
/// another kind of world, for a name that is taken, and for any file outside a disk's folder.
[[nodiscard]] std::vector<Disk> read_disks(const Recipe& recipe, const Context& context = {});

/// The text of `places.geojson`. `crs` is the WKT of the places' points, and `world` is the world's id.
[[nodiscard]] std::string places_geojson(std::span<const FoundPlace> places, std::span<const Disk> disks,
                                         const std::string& crs, std::uint64_t world);

} // namespace headwater
