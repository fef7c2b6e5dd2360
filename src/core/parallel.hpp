#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string_view>

#include "headwater/context.hpp"

namespace headwater {

/// Calls `body(i)` for each i below `count`, in any order and on any thread.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// The same, with progress and cancellation between calls.
void parallel_for(std::size_t count, const Context& context, std::string_view stage,
                  const std::function<void(std::size_t)>& body);

/// Runs different jobs at once, so that one's serial steps leave no core idle. The first runs on the caller's thread,
/// and only it may report. If several fail, the exception of the earliest in the list is thrown.
void side_by_side(std::initializer_list<std::function<void()>> jobs);

/// Runs `job` with its parallel loops on at most `threads` threads; 0 means every core.
void with_threads(int threads, const std::function<void()>& job);

} // namespace headwater
