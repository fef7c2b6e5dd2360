#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/heightmap.hpp"

namespace headwater {

/// Half of a river's cross-section: the numbers from which the ground on one side is shaped.
/// All of them can be averaged between places.
struct HalfSection {
    double level = 0; ///< Of the water, evened out over small ledges.
    double half_width = 0;
    double depth = 0;
    double outer = 0;      ///< From -1 on the inside of a full bend to 1 on its outside.
    double rise = 0;       ///< Of the bank, in metres a metre.
    double freeboard = 0;  ///< From the water to the berm.
    double bank_width = 0; ///< From the water's edge to the back of the berm, where the blend begins.
    double cut = 0;        ///< At the back of the berm: how far the old ground stands too high.
    double fill = 0;       ///< Likewise, too low.
    double daylight = 0;   ///< 1 in the open, 0 underground.
    double embanked = 0;   ///< 1 where a bank must hold the water, otherwise 0.
    double step = 0;       ///< Metres between stations.

    void add(const HalfSection& other, double weight);

    /// The least and the greatest height that the bank may have, this far from the water's edge.
    [[nodiscard]] double lowest_bank(double beyond, BankStyle style) const;
    [[nodiscard]] double highest_bank(double beyond, BankStyle style) const;
    /// Sets `cut` and `fill` from the old height at the back of the berm, which may be NaN.
    void meet(double old_height, BankStyle style);
};

inline void HalfSection::add(const HalfSection& other, double weight) {
    level += weight * other.level;
    half_width += weight * other.half_width;
    depth += weight * other.depth;
    outer += weight * other.outer;
    rise += weight * other.rise;
    freeboard += weight * other.freeboard;
    bank_width += weight * other.bank_width;
    cut += weight * other.cut;
    fill += weight * other.fill;
    daylight += weight * other.daylight;
    embanked += weight * other.embanked;
    step += weight * other.step;
}

[[nodiscard]] inline HalfSection mix(const HalfSection& a, const HalfSection& b, double t) {
    HalfSection sum;
    sum.add(a, 1 - t);
    sum.add(b, t);
    return sum;
}

/// Left, then right.
using Section = std::array<HalfSection, 2>;

/// What all of a world's sections depend on.
struct WorldFacts {
    std::uint64_t seed = 0;
    std::optional<double> sea_level;

    friend bool operator==(const WorldFacts&, const WorldFacts&) = default;
};

/// Whether a bank must hold the water here. Still water finds its own shore, and a tunnel has none.
[[nodiscard]] bool needs_banks(const Station& station, std::optional<double> sea_level);

/// One for each station.
[[nodiscard]] std::vector<Section> sections_of(const Centreline& river, const Heightmap& ground, WorldFacts world);

/// Metres past the berm over which a change in height dies away.
[[nodiscard]] double blend_width(const HalfSection& half, double change, const CarveSettings& settings, double cell);

/// Metres from the water up to the berm, before a natural bank varies it.
[[nodiscard]] double freeboard_of(const Station& station, const CarveSettings& settings);

/// Metres from the water's edge to the middle of the berm.
[[nodiscard]] double middle_of_berm(const Station& station, const CarveSettings& settings, double cell);

/// Widens each station's corridor to all that its banks and their blend need. Stations are local points.
/// Throws `InputError` if the banks alone are wider than a corridor may be.
void fit_corridor(River& river, const Heightmap& ground, WorldFacts world);

constexpr double widest_corridor(double width) { return 150 + 5 * width; }

} // namespace headwater
