#include "options.hpp"

namespace headwater::cli {

std::vector<Command> gate_commands() { return {}; }

} // namespace headwater::cli
