#pragma once

#include "studio/server.hpp"

namespace headwater::cli {

/// The studio's page, as it was bundled when the program was built.
[[nodiscard]] studio::PageFiles embedded_page();

} // namespace headwater::cli
