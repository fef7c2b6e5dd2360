#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace headwater {

enum class Engine : std::uint8_t { unreal, unity, godot, beamng, gis };
inline constexpr std::array<std::string_view, 5> engine_names{"unreal", "unity", "godot", "beamng", "gis"};
constexpr std::string_view name_of(Engine engine) { return engine_names.at(static_cast<std::size_t>(engine)); }

/// The samples along a side that an engine's terrain, or its row of tiles, holds with none to spare. They ascend.
/// A GIS takes any grid, so it has none.
[[nodiscard]] std::vector<int> legal_sizes(Engine engine);

/// The engine whose grid a map is baked on.
struct Target {
    Engine engine = Engine::unreal;
    std::optional<int> size; ///< One of its `legal_sizes`.

    /// Samples along the longer side of a map that would otherwise have this many: `size`, or the nearest legal one
    /// that is at most 5 % smaller.
    [[nodiscard]] int size_for(double samples) const;

    friend bool operator==(const Target&, const Target&) = default;
};

} // namespace headwater
