#pragma once

#include "headwater/live.hpp"
#include "headwater/report.hpp"

namespace headwater::studio {

/// The checks and figures that a bake of this state would report. Throws `Cancelled`.
[[nodiscard]] Report check_live(const LiveState& state, const Context& context);

} // namespace headwater::studio
