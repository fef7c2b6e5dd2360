#pragma once

#include <span>

#include "core/stage_clock.hpp"
#include "headwater/report.hpp"

namespace headwater::cli {

/// Figures and checks on standard output, and the first faults of each check on standard error.
void print_summary(const Report& report);

/// Only the id and the checks.
void print_checks(const Report& report);

/// The rises at which the banks are topped and the places get wet.
void print_flood_rises(const FloodRises& rises);

void print_timings(std::span<const StageTime> times);

} // namespace headwater::cli
