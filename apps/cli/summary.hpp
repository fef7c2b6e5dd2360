#pragma once

#include "headwater/report.hpp"

namespace headwater::cli {

/// Figures and checks on standard output, and the first faults of each check on standard error.
void print_summary(const Report& report);

/// Only the id and the checks.
void print_checks(const Report& report);

/// The rises at which the banks are topped and the places get wet.
void print_flood_rises(const FloodRises& rises);

} // namespace headwater::cli
