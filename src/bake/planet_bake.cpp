#include "bake/planet_bake.hpp"

namespace headwater {

Report bake_planet(const Recipe& /*recipe*/, const BakeOptions& /*options*/, const Context& /*context*/) {
    throw InputError("Planets cannot be baked yet.");
}

} // namespace headwater
