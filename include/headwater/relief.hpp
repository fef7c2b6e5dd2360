#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "headwater/heightmap.hpp"
#include "headwater/settings.hpp"

namespace headwater {

enum class Landform : std::uint8_t {
    plains,  ///< Low, rounded land with wide valleys, and a few hills.
    hills,   ///< Hills throughout.
    ridges,  ///< Long ranges with sharp crests, and basins between them.
    island,  ///< One island, whose coast is at height 0.
    islands, ///< Several.
};
inline constexpr std::array<std::string_view, 5> landform_names{"plains", "hills", "ridges", "island", "islands"};
constexpr bool has_coast(Landform form) { return form == Landform::island || form == Landform::islands; }

/// Generated ground, for a recipe with no terrain file.
struct ReliefSettings {
    Vec2 size{4096, 4096}; ///< Metres between the outermost samples, 16 to 1,000,000.
    double cell_size = 2;  ///< Metres, 0.05 to 1,000.
    double relief = 250;   ///< Metres from valley floors to summits, 0 (a plain) to 5,000.
    Landform landform = Landform::hills;

    friend bool operator==(const ReliefSettings&, const ReliefSettings&) = default;
};

/// Seeded, eroded land, with a valley along each sketch that falls from its first point to its last.
[[nodiscard]] std::unique_ptr<Ground> generate_relief(const ReliefSettings& settings, std::uint64_t seed,
                                                      std::span<const Sketch> sketches, const Context& context = {});

} // namespace headwater
