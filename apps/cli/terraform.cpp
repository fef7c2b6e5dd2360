#include "options.hpp"

namespace headwater::cli {

std::vector<Command> terraform_commands() { return {}; }

} // namespace headwater::cli
