#pragma once

#include <thread>
#include <vector>

#include "task_arena.h"

namespace tbb {

/// Each job gets a thread, unless there is only one to go round.
class task_group {
  public:
    void run(const auto& job) {
        if (thread_share == 1) {
            job();
            return;
        }
        threads_.emplace_back([job, share = thread_share] {
            const task_arena nested(share);
            job();
        });
    }
    void wait() { threads_.clear(); }

  private:
    std::vector<std::jthread> threads_;
};

} // namespace tbb
