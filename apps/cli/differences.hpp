#pragma once

#include "headwater/diff.hpp"

namespace headwater::cli {

/// On standard output. Unless `all`, long lists are cut short.
void print_differences(const Diff& diff, bool all);

} // namespace headwater::cli
