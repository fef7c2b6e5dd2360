#pragma once

#include <memory>

#include "studio/hex_atlas.hpp"
#include "studio/site.hpp"

namespace headwater::studio {

/// Makes a hex, and lays its files side by side with those of the made hexes near it. The checks are its own.
/// Throws `InputError` or `Cancelled`.
[[nodiscard]] std::shared_ptr<Site> hex_site(const std::shared_ptr<HexAtlas>& atlas, Hex hex, const Context& context);

} // namespace headwater::studio
