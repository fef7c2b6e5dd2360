#pragma once

#include "solve/line.hpp"
#include "solve/survey.hpp"

namespace headwater {

/// The cheapest way along the valley's floor from source to mouth, through every stop, on the survey's lattice.
/// It knows nothing of the water's level, but unlike cross-sections it can follow a meander that doubles back.
[[nodiscard]] Line valley_path(const Brief& brief, const Survey& survey, const Context& context);

} // namespace headwater
