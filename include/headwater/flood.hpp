#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "headwater/mesh.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"

// Floods on a finished world, whose ground must be the whole map. Water passes between samples that share a side.
// Meshes are in local points, and all else in map points. Bad input throws `InputError`.
namespace headwater {

/// Metres.
inline constexpr double usual_greatest_rise = 10;
inline constexpr double highest_rise_allowed = 1000;

/// Every flood of the rivers, up to a greatest rise. A sample is wet once the rise has reached its `rise`, and the
/// water there stands at `reference + share × rise`. No value depends on `greatest`.
struct FirstFlood {
    double greatest = 0;
    /// 0 under the rivers, the lakes on them and the sea, and NaN where the greatest rise does not reach.
    SparseHeights rise;
    /// The level that the rise is added to. It is known at least at each sample with a `rise` and its four neighbours.
    SparseHeights reference;
    /// Likewise: 1, but fading to 0 at the sea, which keeps its level.
    SparseHeights share;
    /// The level of each lake that no river touches. It stays there until the flood stands higher.
    SparseHeights standing;
};

[[nodiscard]] FirstFlood first_flood(const World& world, double greatest = usual_greatest_rise,
                                     const Context& context = {});

/// Metres of water over each sample, and 0 where it is dry.
using FloodDepths = SparseGrid<float>;

/// All the water once the rivers have risen by up to `first.greatest`. At 0 it is the bake's own.
[[nodiscard]] FloodDepths flood_by_rise(const World& world, const FirstFlood& first, double rise);

/// The ground under `level` that connects to the sample nearest `at`, over land or through the rivers' tunnels.
[[nodiscard]] FloodDepths flood_to_level(const World& world, double level, Vec2 at, const Context& context = {});

/// One for each connected sheet of water: anticlockwise, with clockwise holes.
[[nodiscard]] std::vector<Polygon> flood_outlines(const World& world, const FloodDepths& depths);

/// The water's surface out to those outlines, with a skirt that runs on under the ground.
[[nodiscard]] Mesh flood_mesh(const World& world, const FloodDepths& depths, const Context& context = {});

struct PlaceDepth {
    std::string name;
    bool is_area = false;
    double depth = 0; ///< In an area, the greatest.
};

struct FloodFigures {
    double area = 0;   ///< Square metres.
    double volume = 0; ///< Cubic metres.
    double max_depth = 0;
    std::vector<PlaceDepth> places; ///< The named places, then the protected areas.
};

[[nodiscard]] FloodFigures measure_flood(const World& world, const FloodDepths& depths);

[[nodiscard]] FloodRises flood_rises(const World& world, const FirstFlood& first);
/// The same up to `usual_greatest_rise`. It floods only until every place is wet, so not at all with none.
[[nodiscard]] FloodRises flood_rises(const World& world, const Context& context = {});

// The rest reads or writes files, so it is not in `headwater_core`.

inline constexpr int usual_flood_pixels = 2048;

/// The bytes of a PNG: the shaded map with the flood on it, and 1 to 16,384 `pixels` along its longer side.
[[nodiscard]] std::string flood_png(const World& world, const FloodDepths& depths, int pixels = usual_flood_pixels,
                                    const Context& context = {});

struct RiverRise {
    double metres = 0;
    std::optional<double> greatest; ///< Default: `usual_greatest_rise`, or `metres` if that is more.
};

struct FillLevel {
    double level = 0;
    Vec2 at;
};

struct FloodOptions {
    std::variant<RiverRise, FillLevel> kind;
    std::filesystem::path out;
    int pixels = usual_flood_pixels; ///< Of the picture.
    int threads = 0;                 ///< 0 for every core. It never changes the result.
};

struct FloodReport {
    FloodFigures figures;
    std::size_t outlines = 0;
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    std::optional<FloodRises> rises; ///< Of a `RiverRise`.
};

/// Floods a baked folder. It writes all of its files or none, and leaves the other files in `out` alone.
FloodReport write_flood(const std::filesystem::path& baked, const FloodOptions& options, const Context& context = {});

} // namespace headwater
