#include "core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <mutex>

#include "core/threads.hpp"

namespace headwater {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    tbb::parallel_for(std::size_t{0}, count, body);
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

void with_threads(int threads, const std::function<void()>& job) { tbb::task_arena(threads_for(threads)).execute(job); }

int threads_for(int threads) {
    const int cores = tbb::info::default_concurrency();
    return threads > 0 ? std::min(threads, cores) : cores;
}

} // namespace headwater
