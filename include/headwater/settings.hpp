#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "headwater/geometry.hpp"
#include "headwater/heightmap.hpp"
#include "headwater/places.hpp"

namespace headwater {

enum class BankStyle : std::uint8_t {
    natural,  ///< Steep outer banks, inner bars, pools and riffles; the freeboard is a minimum.
    embanked, ///< One cross-section throughout, with a level berm exactly at the freeboard.
};

/// The shape of a river's cross-section. Slopes are metres across for each metre up.
struct CarveSettings {
    BankStyle style = BankStyle::natural;
    double bank_slope = 3;           ///< 1 to 20.
    double blend_slope = 12;         ///< How gently the change dies away into the land; 2 to 50.
    std::optional<double> freeboard; ///< Metres from water to berm, 0.05 to 10. Default: from depth; embanked, 2.
    std::optional<double> berm;      ///< The berm's width in metres, 0 to 50. Default: from the river's width.

    friend bool operator==(const CarveSettings&, const CarveSettings&) = default;
};

/// A value that changes evenly from a river's source to its mouth.
struct Taper {
    double source = 0;
    double mouth = 0;

    friend bool operator==(const Taper&, const Taper&) = default;
};

/// A place where the user overrules the solver.
struct Pin {
    Vec2 at;
    bool position = true;        ///< The line passes through `at`. If false, the pin acts on the nearest station.
    std::optional<double> level; ///< The water's surface in metres.
    std::optional<double> width; ///< Metres, 0.1 to 2,000.

    friend bool operator==(const Pin&, const Pin&) = default;
};

/// A declared reach that spreads instead of being embanked, between the stations nearest to two points.
struct Broad {
    Vec2 from;
    Vec2 to;
    std::optional<double> width; ///< Metres, 0.1 to 2,000. Default: 2.5 times the river's.

    friend bool operator==(const Broad&, const Broad&) = default;
};

/// One river as the user asks for it, in map coordinates.
struct Sketch {
    std::string name;
    std::vector<Vec2> points;     ///< Drawn in either direction.
    bool keep_direction = false;  ///< The first point is the source, whatever the ground says.
    double corridor = 200;        ///< Metres that the line may move to each side, 0 to 2,000.
    Taper width{4, 12};           ///< Metres from bank to bank, 0.1 to 2,000.
    bool width_from_flow = false; ///< The width follows the discharge instead. Needs `discharge` or a network.
    /// Cubic metres a second that enter at the source, 0.0001 to 100,000. Default: what the width implies.
    std::optional<double> discharge;
    std::optional<Taper> depth; ///< Metres, 0.05 to 100. Default: from the width.
    /// How far it swings on level ground, 0 (not at all) to 2. Default: 1; embanked, 0.
    std::optional<double> meander;
    /// How much width and depth vary between pools and riffles, 0 (not at all) to 2. Default: 1; embanked, 0.
    std::optional<double> variation;
    std::vector<Pin> pins;
    std::vector<Broad> broads;
    CarveSettings carve;

    friend bool operator==(const Sketch&, const Sketch&) = default;
};

/// A stream's declared source. Within two widths of the map's edge, it flows in from beyond it.
struct Spring {
    std::string name; ///< Of its river. If empty, it is named by its place.
    Vec2 at;
    double discharge = 0.1; ///< Cubic metres a second, 0.0001 to 100,000.

    friend bool operator==(const Spring&, const Spring&) = default;
};

/// The water that stands at a level round a point.
struct DeclaredLake {
    std::string name; ///< If empty, it is named by its place.
    Vec2 at;
    double level = 0;

    friend bool operator==(const DeclaredLake&, const DeclaredLake&) = default;
};

/// Which depressions become lakes. The others are cut through.
struct LakeSettings {
    double min_area = 0.01; ///< Square kilometres when full, 0 to 1,000,000.
    double min_depth = 2;   ///< Metres under its pass, over a tenth of its area, 0.05 to 10,000.
    /// One that a cut of this many metres' length would drain is cut through, 0 to 1,000,000. Default: 8
    /// `source_cell`s.
    std::optional<double> max_cut;
    double evaporation = 0; ///< Millimetres a year from open water, less the rain on it, 0 to 20,000.

    friend bool operator==(const LakeSettings&, const LakeSettings&) = default;
};

/// Rivers that the ground itself calls for.
struct NetworkSettings {
    double min_catchment = 0.25; ///< Square kilometres that start a stream, 0.0001 to 1,000,000.
    double rainfall = 800;       ///< Millimetres a year, 0 to 20,000.
    /// If set, it replaces `rainfall`. Its grid covers the same area as the ground's, at any resolution.
    std::shared_ptr<const Heightmap> rainfall_map;
    double runoff = 0.5;      ///< The share of the rain that reaches the rivers, 0 to 1.
    double exaggeration = 10; ///< Multiplies the runoff in the rivers, 0.01 to 1,000,000.
    /// A river at least this many metres wide splits on a flat coast, 1 to 2,000. Unset: no deltas.
    std::optional<double> delta_width = 20;
    std::optional<double> meander;   ///< As a sketch's.
    std::optional<double> variation; ///< As a sketch's.

    friend bool operator==(const NetworkSettings&, const NetworkSettings&) = default;
};

/// What holds for all the water of a world. Points are map points.
struct SolveSettings {
    std::uint64_t seed = 0;
    double min_fall = 0.4;      ///< Metres a kilometre, 0.001 to 100.
    double station_spacing = 5; ///< Metres, 0.5 to 10.
    double shift_price = 1;     ///< Scales the cost of moving off the sketch, 0 to 100.
    /// Ground that stands more than this many metres over the water makes a tunnel, 0.5 to 100. Unset: none.
    std::optional<double> tunnel_cover = 2.5;
    double texel_size = 0; ///< Metres a texel of the user's water renderer, 0 to 100. No river is under 1.5 texels.
    /// Metres between the samples of the data before any resampling. Default: the ground's own cell size.
    std::optional<double> source_cell;
    double height_step = 0; ///< Metres between two heights that the data can store. Its terraces make no ledges.
    bool ledges = true;     ///< Steep reaches become steps and pools.
    /// Metres that a usual ledge drops, 0.1 to 5. On steep slopes they are higher. Default: from the width.
    std::optional<double> ledge_height;
    std::optional<double> sea_level; ///< The sea is what lies under it and connects to the map's edge.
    double mouth_flare = 2;          ///< How many times wider a river gets as it meets the sea, 1 to 5.
    CarveSettings carve;             ///< For the rivers that have no sketch.
    LakeSettings lakes;
    std::optional<NetworkSettings> network;
    std::vector<Spring> springs;
    std::vector<DeclaredLake> declared_lakes;
    Places places;

    friend bool operator==(const SolveSettings&, const SolveSettings&) = default;
};

/// How a solution's water is meshed.
struct WaterSettings {
    bool sea = true;           ///< The surface includes the sea. If false, rivers end just under its level.
    double spray_per_km = 500; ///< The most patches of spray in a kilometre of river, 0 to 100,000.
    /// Metres along a side of the squares that meshes are split into, 16 to 1,000,000. Default: 256 cells.
    std::optional<double> chunk_size;
    int lods = 0; ///< Lower levels of detail, 0 to 4.
};

} // namespace headwater
