#pragma once

#include <string>

#include "headwater/report.hpp"

namespace headwater::show {

/// The section of report.html on floods; empty if the report has nothing to say of them.
[[nodiscard]] std::string floods_section(const Figures& figures);

} // namespace headwater::show
