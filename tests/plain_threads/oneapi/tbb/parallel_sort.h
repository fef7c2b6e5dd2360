#pragma once

#include <algorithm>

namespace tbb {

void parallel_sort(auto& items) { std::sort(items.begin(), items.end()); }

} // namespace tbb
