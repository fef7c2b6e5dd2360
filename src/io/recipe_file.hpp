#pragma once

#include <vector>

#include "io/document/document.hpp"

namespace headwater {

/// Every key that `read_recipe` accepts.
[[nodiscard]] std::vector<KnownKey> recipe_keys();

} // namespace headwater
