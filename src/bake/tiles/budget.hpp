#pragma once

#include <filesystem>
#include <functional>

#include "core/tile_layout.hpp"
#include "headwater/context.hpp"
#include "headwater/solution.hpp"

// How a job on a large map shares out memory, cores and disk. Sizes are in bytes.
namespace headwater {

inline constexpr double gigabyte = 1e9;

/// How many tiles fit in the budget at once, by a high estimate of the largest. Throws `InputError` if none does.
[[nodiscard]] int tiles_within(double budget, const TileLayout& layout, const Solution& solution);

/// Throws `InputError` unless the folder's disk has this much free.
void require_disk_space(const std::filesystem::path& folder, double bytes);

struct Pace {
    int at_once = 1; ///< The most jobs that run side by side.
    int threads = 0; ///< Shared among them; 0 for every core.
};

/// Calls `job(i, context)` for each i below `count`, with a context that only cancels. The first failure is thrown
/// once the jobs that had started have ended.
void run_paced(std::size_t count, Pace pace, const Context& context, std::string_view stage,
               const std::function<void(std::size_t, const Context&)>& job);

/// Returns the heap's free pages to the system.
void release_free_memory();

} // namespace headwater
