#pragma once

#include <nlohmann/json.hpp>

#include <chrono>
#include <filesystem>

// The benchmarks that need the library itself. Each returns its figures.
namespace headwater::bench {

/// Writes an 8,192 m map of `side`² samples as `map.tif`. Returns the `line` down its valley, every 5 m.
nlohmann::json write_map(int side, const std::filesystem::path& folder);

/// Writes that map's heights as a 16-bit PNG, and has GDAL do the same.
nlohmann::json time_png(const std::filesystem::path& folder);

/// Relief noise on one thread, on each instruction set.
nlohmann::json time_noise();

/// Drags each point of a recipe's first river, at 1 m cells, and then bakes the last recipe in full.
nlohmann::json time_drags(const std::filesystem::path& recipe_file, const std::filesystem::path& folder);

template <typename Job> double seconds_for(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace headwater::bench
