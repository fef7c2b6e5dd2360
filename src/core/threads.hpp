#pragma once

namespace headwater {

/// How many threads `with_threads` uses when it is asked for this many.
[[nodiscard]] int threads_for(int threads);

} // namespace headwater
