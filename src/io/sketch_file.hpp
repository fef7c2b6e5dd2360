#pragma once

#include <string>
#include <vector>

#include "headwater/recipe.hpp"

namespace headwater {

struct DrawnLine {
    std::vector<Vec2> points; ///< East or longitude first.
    std::string crs;          ///< WKT; empty if the file names none.
};

/// Throws `InputError` with the file, the place and the remedy.
[[nodiscard]] DrawnLine read_sketch(const SketchFile& settings);

} // namespace headwater
