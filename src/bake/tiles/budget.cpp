#include "bake/tiles/budget.hpp"

#include <fmt/core.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <cmath>
#include <future>
#include <mutex>

#include "core/parallel.hpp"
#include "core/threads.hpp"

namespace headwater {
namespace {

double memory_for_tile(Window tile, double stations) {
    constexpr int usual_margin = 256;
    constexpr double for_files = 100e6;
    constexpr double a_sample = 30; // Under the sea, where every map is full.
    constexpr double a_station = 4000;
    return for_files + a_sample * static_cast<double>(tile.grown(usual_margin).size()) + a_station * stations;
}

double in_gigabytes_up(double bytes) { return std::ceil(10 * bytes / gigabyte) / 10; }

} // namespace

int tiles_within(double budget, const TileLayout& layout, const Solution& solution) {
    constexpr double for_the_program = 150e6;
    constexpr double a_held_station = 400; // With its copies, its line's index, and the spray on it.
    constexpr double most_at_once = 1024;
    std::vector<double> stations(layout.windows().size());
    double held = for_the_program;
    for (const River& river : solution.rivers) {
        for (const Station& station : river.stations) {
            ++stations[layout.nearest(station.at - solution.origin)];
            held += a_held_station;
        }
    }
    double each = 0;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        each = std::max(each, memory_for_tile(layout.windows()[i], stations[i]));
    }
    const double count = std::floor((budget - held) / each);
    if (!(count >= 1)) {
        throw InputError(fmt::format("--memory {:g}: one tile of this map needs about {:g} GB. Allow that much, or set "
                                     "a smaller size under [tiles] in the recipe.",
                                     budget / gigabyte, in_gigabytes_up(held + each)));
    }
    return static_cast<int>(std::min(count, most_at_once));
}

void require_disk_space(const std::filesystem::path& folder, double bytes) {
    if (const auto free = static_cast<double>(std::filesystem::space(folder).available); free < bytes) {
        throw InputError(fmt::format("{}: its disk has {:.1f} GB free, and this map needs about {:g} GB there. Make "
                                     "room, or choose a folder on another disk.",
                                     folder.string(), free / gigabyte, in_gigabytes_up(bytes)));
    }
}

// Each lane has threads of its own. In one parallel loop, a thread that waited in a tile would start another.
void run_paced(std::size_t count, Pace pace, const Context& context, std::string_view stage,
               const std::function<void(std::size_t, const Context&)>& job) {
    const int threads = threads_for(pace.threads);
    const int lanes = static_cast<int>(std::min(count, static_cast<std::size_t>(std::min(pace.at_once, threads))));
    std::atomic<std::size_t> next = 0;
    std::mutex reporting;
    std::size_t done = 0;
    const auto work = [&] {
        try {
            for (std::size_t i = next++; i < count; i = next++) {
                job(i, {.cancel = context.cancel});
                release_free_memory();
                const std::scoped_lock lock(reporting);
                context.progress(stage, static_cast<double>(++done) / static_cast<double>(count));
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    context.progress(stage, 0);
    release_free_memory();
    std::vector<std::future<void>> running;
    running.reserve(static_cast<std::size_t>(lanes));
    for (int lane = 0; lane < lanes; ++lane) {
        running.push_back(std::async(std::launch::async, with_threads, (threads + lane) / lanes, work));
    }
    std::ranges::for_each(running, &std::future<void>::get);
}

void release_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace headwater
