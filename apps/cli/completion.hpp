#pragma once

#include "options.hpp"

namespace headwater::cli {

/// Its scripts are made from the declared commands and options, so a new one needs nothing here.
[[nodiscard]] Command completion_command();

} // namespace headwater::cli
