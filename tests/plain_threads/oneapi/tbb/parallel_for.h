#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <thread>
#include <vector>

#include "task_arena.h"

namespace tbb {

/// Neighbouring indices always go to different threads, and nothing here orders one call after another thread's.
/// So a race between them is reported however the threads happen to be scheduled.
void parallel_for(std::size_t first, std::size_t end, const auto& body) {
    const std::size_t threads = std::min(end - first, static_cast<std::size_t>(thread_share));
    if (threads == 0) {
        return;
    }
    const int share = thread_share / static_cast<int>(threads);
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const auto work = [&](std::size_t thread) {
        const task_arena nested(share);
        try {
            for (std::size_t i = first + thread; i < end && !failed.load(std::memory_order_relaxed); i += threads) {
                body(i);
            }
        } catch (...) {
            if (!failed.exchange(true, std::memory_order_relaxed)) {
                failure = std::current_exception();
            }
        }
    };
    std::vector<std::jthread> others;
    for (std::size_t thread = 1; thread < threads; ++thread) {
        others.emplace_back(work, thread);
    }
    work(0);
    others.clear();
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace tbb
