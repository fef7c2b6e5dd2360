#pragma once

#include "headwater/mesh.hpp"

namespace headwater {

/// A chunk of the surface at a lower level of detail, from 1. Its open edges, which are the rim and the borders with
/// other chunks, stay as they are, and no triangle folds over.
[[nodiscard]] Mesh simplified(const Mesh& surface, int level);

} // namespace headwater
