#pragma once

#include <string>

#include "headwater/terraform.hpp"
#include "io/edit/json.hpp"

// Terraforming as a page sees it, in map points. docs/studio-protocol.md describes the JSON. These throw `InputError`.
namespace headwater::studio {

[[nodiscard]] JsonValue describe_beds(const TerrainFile& heightmap);

/// Carries out "terraform" or "revert", and returns its report.
[[nodiscard]] JsonValue edit_beds(const TerrainFile& heightmap, const std::string& command, const JsonValue& body,
                                  EditMode mode);

} // namespace headwater::studio
