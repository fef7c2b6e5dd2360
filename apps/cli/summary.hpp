#pragma once

#include "headwater/report.hpp"

namespace headwater::cli {

/// Figures and checks on standard output, and the first faults of each check on standard error.
void print_summary(const Report& report);

} // namespace headwater::cli
