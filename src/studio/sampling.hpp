#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "headwater/flood.hpp"
#include "headwater/world.hpp"
#include "io/edit/json.hpp"

// The ground as a page asks for it. docs/studio-protocol.md describes the results.
namespace headwater::studio {

template <typename Number> void append_bytes(std::string& bytes, std::span<const Number> numbers) {
    bytes.resize(bytes.size() + numbers.size_bytes());
    if (!numbers.empty()) {
        std::memcpy(&bytes[bytes.size() - numbers.size_bytes()], numbers.data(), numbers.size_bytes());
    }
}

enum class Plane : std::uint8_t { carved, before, lowest };

/// `tile` has its first sample's column and row, and how many samples to take, `stride` apart.
[[nodiscard]] std::string height_tile(const World& world, Window tile, int stride, std::span<const Plane> planes);

/// The same samples of the first-flood map: `rise`, `reference` and `share`. Empty if the flood reaches none of them.
[[nodiscard]] std::string flood_tile(const FirstFlood& first, Window tile, int stride);

/// The uncarved ground at a size that drains in a moment.
struct CoarseGround {
    Heightmap heights;
    int stride = 1;
};
[[nodiscard]] CoarseGround coarse_ground(const World& world);
[[nodiscard]] std::string catchment_raster(const CoarseGround& ground);

/// These throw `Refusal` if the world has no river of that name.
[[nodiscard]] JsonValue long_profile(const World& world, const std::string& name);
[[nodiscard]] JsonValue cross_section(const World& world, const std::string& name, double distance);

} // namespace headwater::studio
