#pragma once

#include <string>
#include <string_view>

#include "headwater/context.hpp"

// All that the program prints goes through here, so that no name in a user's file can steer the terminal.
namespace headwater::cli {

/// Control characters become visible escapes.
[[nodiscard]] std::string printable(std::string_view text);

/// One line on standard output.
void say(std::string_view line);
/// Whether something said found no room on the disk.
[[nodiscard]] bool output_is_cut_short();
/// A message on standard error. It may go on over indented lines.
void warn(std::string_view message);

/// Prints notices, draws a progress bar on a terminal, and cancels on Ctrl-C or SIGTERM.
[[nodiscard]] Context console_context();

} // namespace headwater::cli
