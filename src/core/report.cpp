#include "headwater/report.hpp"

#include <fmt/core.h>

namespace headwater {

std::string describe(const Fault& fault) {
    const std::string place = fmt::format("at ({:.1f}, {:.1f}): {}", fault.at.x, fault.at.y, fault.what);
    return fault.river.empty()
               ? place
               : fmt::format("river '{}', {:.0f} m from its source, {}", fault.river, fault.distance, place);
}

} // namespace headwater
