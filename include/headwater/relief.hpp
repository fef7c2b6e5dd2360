#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "headwater/heightmap.hpp"
#include "headwater/settings.hpp"

namespace headwater {

/// Generated ground, for a recipe with no terrain file.
struct ReliefSettings {
    Vec2 size{4096, 4096}; ///< Metres between the outermost samples, 16 to 1,000,000.
    double cell_size = 2;  ///< Metres, 0.05 to 1,000.
    double relief = 250;   ///< Metres from valley floors to summits, 0 (a plain) to 5,000.

    friend bool operator==(const ReliefSettings&, const ReliefSettings&) = default;
};

/// Seeded hills, with a valley along each sketch that falls from its first point to its last.
[[nodiscard]] std::unique_ptr<Ground> generate_relief(const ReliefSettings& settings, std::uint64_t seed,
                                                      std::span<const Sketch> sketches);

} // namespace headwater
