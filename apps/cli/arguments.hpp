#pragma once

#include <functional>

#include "commands.hpp"

namespace headwater::cli {

/// A command with its arguments.
using Job = std::function<Exit(const Context&)>;

/// Empty once `--help` or `--version` has been answered. Throws `InputError` for bad usage.
[[nodiscard]] Job parse_arguments(int count, const char* const* arguments);

} // namespace headwater::cli
