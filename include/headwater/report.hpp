#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "headwater/solution.hpp"

namespace headwater {

/// One stretch where a check fails, told at its worst point.
struct Fault {
    std::string river;   ///< The river, or the nearest one. Empty in a world with none.
    double distance = 0; ///< Metres from that river's source.
    Vec2 at;             ///< A map point.
    double size = 0;     ///< How far off it is, in `unit`.
    std::string unit;    ///< "m", "m³" or "m/s".
    std::string what;    ///< In words, with the size: "the bed is filled 2.41 m too high over 12 m".
};

struct Check {
    std::string name;
    std::string rule;          ///< One sentence on what must hold.
    std::size_t looked_at = 0; ///< Places measured.
    std::vector<Fault> faults;
};

struct RiverFigures {
    std::string name;
    double length = 0;                                      ///< Metres.
    std::array<double, kind_names.size()> length_by_kind{}; ///< Indexed by `Kind`.
    double fall = 0;                                        ///< Metres from source to mouth.
    double median_width = 0;
    double discharge = 0;                   ///< Cubic metres a second at the mouth.
    std::optional<double> median_freeboard; ///< Measured on the finished ground; unset with no open reach.
    double misfit = 0; ///< Mean metres of old ground over the water, plus water over its lower old bank.
    std::size_t stations = 0;
    std::size_t spline_points = 0;
    double spline_error = 0; ///< The farthest that a station lies from the spline's polyline.
};

struct LakeFigures {
    std::string name;
    double level = 0;
    double area = 0; ///< Square metres, without its islands.
    double max_depth = 0;
    double volume = 0; ///< Cubic metres.
    double inflow = 0; ///< Cubic metres a second, by rivers.
    double outflow = 0;
};

/// Where a tributary meets its trunk. Flows are cubic metres a second.
struct JunctionFigures {
    std::string tributary;
    std::string trunk;
    Vec2 at;
    double distance = 0; ///< Metres from the trunk's source.
    double tributary_level = 0;
    double trunk_level = 0;
    double angle = 0; ///< Degrees between the two flows; under 90 points downstream.
    double flow_above = 0;
    double tributary_flow = 0;
    double flow_below = 0;
};

/// Where a river ends in anything but another river.
struct MouthFigures {
    std::string river;
    Mouth into;
    Vec2 at;
    double level = 0;
    double width = 0;
    double discharge = 0;
};

/// How the rivers fit together.
struct NetworkFigures {
    double length = 0;  ///< Metres of river.
    double outflow = 0; ///< Cubic metres a second at the mouths that are not in lakes.
    std::vector<JunctionFigures> junctions;
    std::vector<MouthFigures> mouths;
};

[[nodiscard]] NetworkFigures measure_network(const Solution& solution);

/// What the written water holds.
struct WaterFigures {
    std::size_t chunks = 0;
    std::size_t surface_vertices = 0; ///< Over all chunks, at full detail.
    std::size_t surface_triangles = 0;
    std::size_t waterfalls = 0;
    std::size_t patches = 0;
    std::size_t spray_vertices = 0;
    std::size_t culverts = 0;
};

/// The rise at which a river tops its banks, in metres.
struct BankRise {
    std::string river;
    double lowest = 0;
    Vec2 at;             ///< On the crest of the bank that goes first.
    double distance = 0; ///< Metres from the source to there.
    double median = 0;   ///< Half of its length is out of its banks.
};

/// The rise at which a named place, or the first sample of a protected area, gets wet.
struct PlaceRise {
    std::string name;
    bool is_area = false;
    Vec2 at;                    ///< For an area that gets wet, that sample.
    std::optional<double> rise; ///< Unset if it is still dry at the greatest rise.
};

struct FloodRises {
    double greatest = 0;
    std::vector<BankRise> banks;   ///< Lowest first. A river with no banks of its own is left out.
    std::vector<PlaceRise> places; ///< The named places, then the protected areas.
};

struct PlanetFigures {
    double land = 0;    ///< Square metres.
    double lowest = 0;  ///< Metres.
    double highest = 0; ///< Metres.
    std::size_t rivers = 0;
    double river_length = 0;  ///< Metres.
    double largest_basin = 0; ///< Square metres.
};

struct Figures {
    std::optional<PlanetFigures> planet; ///< Of a whole planet, which has none of the rest.
    std::vector<RiverFigures> rivers;
    std::vector<LakeFigures> lakes;
    NetworkFigures network;
    std::optional<WaterFigures> water; ///< Unset if no mesh was made.
    std::optional<FloodRises> floods;  ///< Likewise.
    double cut = 0;                    ///< Cubic metres taken away.
    double fill = 0;                   ///< Cubic metres added.
    double footprint = 0;              ///< Square metres changed.

    [[nodiscard]] double lake_area() const {
        return std::transform_reduce(lakes.begin(), lakes.end(), 0.0, std::plus{}, std::mem_fn(&LakeFigures::area));
    }
};

struct Report {
    std::vector<Check> checks;
    Figures figures;
    std::vector<std::string> notices;
    std::uint64_t world = 0; ///< Its id.

    [[nodiscard]] bool passed() const {
        return std::ranges::all_of(checks, [](const Check& check) { return check.faults.empty(); });
    }
};

/// "river 'brook', 1204 m from its source, at (512.0, 128.0): the bed is filled…"
[[nodiscard]] std::string describe(const Fault& fault);

} // namespace headwater
