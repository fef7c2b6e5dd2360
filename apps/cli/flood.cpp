#include "options.hpp"

namespace headwater::cli {

std::vector<Command> flood_commands() { return {}; }

} // namespace headwater::cli
