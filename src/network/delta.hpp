#pragma once

#include <vector>

#include "network/confluence.hpp"

namespace headwater {

/// If a wide river meets the sea across flat land, sketches its branches, and notes in its brief what they take.
[[nodiscard]] std::vector<Sketch> sketch_delta(Meeting& meeting);

} // namespace headwater
