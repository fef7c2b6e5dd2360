#include "core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include "core/threads.hpp"

namespace headwater {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    // If TBB saw an exception, it would end the loops within the other bodies early, and they would go on with half
    // their results.
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        try {
            if (!failed) {
                body(i);
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void parallel_for(std::size_t count, const Context& context, std::string_view stage,
                  const std::function<void(std::size_t)>& body) {
    std::mutex reporting;
    std::size_t done = 0;
    context.progress(stage, 0);
    parallel_for(count, [&](std::size_t i) {
        body(i);
        const std::scoped_lock lock(reporting);
        context.progress(stage, static_cast<double>(++done) / static_cast<double>(count));
    });
}

void side_by_side(std::initializer_list<std::function<void()>> jobs) {
    std::vector<std::exception_ptr> failures(jobs.size());
    const auto run = [&](std::size_t i) {
        try {
            std::data(jobs)[i]();
        } catch (...) {
            failures[i] = std::current_exception();
        }
    };
    tbb::task_group others;
    for (std::size_t i = 1; i < jobs.size(); ++i) {
        others.run([&run, i] { run(i); });
    }
    run(0);
    others.wait();
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

void with_threads(int threads, const std::function<void()>& job) { tbb::task_arena(threads_for(threads)).execute(job); }

int threads_for(int threads) {
    const int cores = tbb::info::default_concurrency();
    return threads > 0 ? std::min(threads, cores) : cores;
}

} // namespace headwater
