#pragma once

#include <cstddef>
#include <vector>

#include "core/parallel.hpp"
#include "headwater/grid.hpp"

namespace headwater {

/// Samples of one row, from column `first` up to but not including `end`.
struct SampleRun {
    int row = 0;
    int first = 0;
    int end = 0;

    friend bool operator==(SampleRun, SampleRun) = default;
};

/// Some of a map's samples, in reading order. No two runs touch.
using SampleSet = std::vector<SampleRun>;

[[nodiscard]] SampleSet every_sample(Window window);
[[nodiscard]] Window window_of(const SampleSet& set);
[[nodiscard]] std::size_t sample_count(const SampleSet& set);
[[nodiscard]] SampleSet without(const SampleSet& set, const SampleSet& removed);
[[nodiscard]] SampleSet shared_by(const SampleSet& a, const SampleSet& b);

/// The samples of a window that are at most `radius` from a local point.
[[nodiscard]] SampleSet samples_in_circle(const Grid& grid, Window window, Vec2 centre, double radius);

/// The samples of `set` that are more than `metres` from all of `sources`. Its cost does not grow with `metres`
/// beyond the rows and columns that they span.
[[nodiscard]] SampleSet samples_beyond(const SampleSet& set, const SampleSet& sources, const Grid& grid, double metres);

/// Metres from a local point to the nearest sample; infinite if there is none.
[[nodiscard]] double distance_to(const SampleSet& set, const Grid& grid, Vec2 point);

/// The samples of `set` for which `holds(column, row)`. It is called on any thread.
template <typename Holds> SampleSet samples_where(const SampleSet& set, const Holds& holds) {
    constexpr std::size_t runs_a_job = 32;
    std::vector<SampleSet> parts((set.size() + runs_a_job - 1) / runs_a_job);
    parallel_for(parts.size(), [&](std::size_t job) {
        for (std::size_t i = job * runs_a_job; i < std::min(set.size(), (job + 1) * runs_a_job); ++i) {
            const SampleRun run = set[i];
            for (int column = run.first; column < run.end; ++column) {
                const int first = column;
                while (column < run.end && holds(column, run.row)) {
                    ++column;
                }
                if (column > first) {
                    parts[job].push_back({run.row, first, column});
                }
            }
        }
    });
    SampleSet found;
    for (const SampleSet& part : parts) {
        found.insert(found.end(), part.begin(), part.end());
    }
    return found;
}

} // namespace headwater
