#pragma once

#include "headwater/engine.hpp"
#include "headwater/geometry.hpp"

namespace headwater {

/// An engine's axes and units, and where it puts the map.
struct EngineFrame {
    Engine engine = Engine::gis;
    Vec2 origin; ///< The map point that lies at the engine's origin. Heights keep their zero.

    [[nodiscard]] double length(double metres) const { return engine == Engine::unreal ? 100 * metres : metres; }

    /// Of a vector in metres east, north and up. Subtracting from 0 leaves no -0 to print.
    [[nodiscard]] Vec3 vector(Vec3 v) const {
        switch (engine) {
        case Engine::unreal:
            return Vec3{v.x, 0 - v.y, v.z} * length(1);
        case Engine::unity:
            return {v.x, v.z, v.y};
        case Engine::godot:
            return {v.x, v.z, 0 - v.y};
        default:
            return v;
        }
    }

    [[nodiscard]] Vec3 point(Vec3 on_map) const { return vector(on_map - lifted(origin, 0)); }
};

} // namespace headwater
