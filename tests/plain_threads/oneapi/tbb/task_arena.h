#pragma once

#include <utility>

#include "info.h"

namespace tbb {

/// How many threads a loop that starts on this one may use.
inline thread_local int thread_share = info::default_concurrency();

class task_arena {
  public:
    explicit task_arena(int threads) : outer_(std::exchange(thread_share, threads)) {}
    task_arena(const task_arena&) = delete;
    task_arena& operator=(const task_arena&) = delete;
    ~task_arena() { thread_share = outer_; }

    void execute(const auto& job) const { job(); }

  private:
    int outer_;
};

} // namespace tbb
