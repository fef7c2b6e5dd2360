#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "headwater/heightmap.hpp"

namespace headwater::soak {

/// A key of a recipe, with a value or with points.
struct Setting {
    std::string key;
    std::string value;
    std::vector<Vec2> points; ///< From the ground's origin. One alone is written as a point.
    bool required = false;
};

struct Table {
    std::string heading; ///< With its brackets. A river's pins and broads follow it.
    std::vector<Setting> settings;
};

/// A recipe for ground.tif, in a form that is easy to take apart.
struct Draft {
    std::uint64_t seed = 0;
    std::vector<Table> tables;

    [[nodiscard]] std::string text(Vec2 origin) const;
    /// Each draft that has one table, key or point less.
    [[nodiscard]] std::vector<Draft> smaller() const;
};

/// Sketches, networks, lakes, seas, protected areas and settings that know next to nothing of the ground.
[[nodiscard]] Draft random_draft(std::uint64_t seed, const Heightmap& ground);

} // namespace headwater::soak
