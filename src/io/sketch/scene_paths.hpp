#pragma once

#include <filesystem>

#include "io/places/features.hpp"

namespace headwater {

/// Whether it is a Godot scene or resource in text.
[[nodiscard]] bool is_godot_scene(const std::filesystem::path& file);

/// A line for each node that has a curve, named as the node; or for each curve, in a file with no nodes. Godot's
/// (x, y, z) is the map point (x, -z) at height y, plus the root's `headwater_origin`. Throws `InputError`.
[[nodiscard]] FeatureLayer read_scene_paths(const SketchFile& settings);

} // namespace headwater
