#pragma once

#include <cstddef>
#include <vector>

#include "water/scene.hpp"

namespace headwater {

/// A place where pegs go across a river.
struct Row {
    double along = 0;             ///< Metres from the source.
    const Ledge* ledge = nullptr; ///< If set, the row stands for both the lip and the foot of this sheer ledge.
};

/// As few rows as follow the river's edges, level and foam, from source to mouth.
[[nodiscard]] std::vector<Row> rows_of(const Scene& scene, std::size_t river);

} // namespace headwater
