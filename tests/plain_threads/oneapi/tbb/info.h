// The `tsan` preset finds this folder in place of oneTBB. That library is not instrumented, so the thread sanitizer
// cannot see how it hands work over, and would report every loop. These headers do the same jobs with plain threads.
#pragma once

namespace tbb::info {

/// Whatever the machine has, since more threads show more races.
inline int default_concurrency() { return 4; }

} // namespace tbb::info
