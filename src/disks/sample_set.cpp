#include "disks/sample_set.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/maths.hpp"

namespace headwater {
namespace {

std::span<const SampleRun> runs_in_row(const SampleSet& set, int row) {
    return std::ranges::equal_range(set, row, {}, &SampleRun::row);
}

/// Sweeps the rows in one direction, and knows for each column how many rows further the sources passed so far reach.
class ShadowSweep {
  public:
    ShadowSweep(const Grid& grid, Window window, double metres)
        : window_(window), reach_(static_cast<std::size_t>(window.columns), std::numeric_limits<int>::min()) {
        for (int aside = 0; aside < grid.columns && aside * grid.cell_x <= metres; ++aside) {
            const double along = std::sqrt(square(metres) - square(aside * grid.cell_x)) / grid.cell_y;
            rows_.push_back(static_cast<int>(std::min<double>(along, grid.rows)));
        }
    }

    [[nodiscard]] int longest() const { return rows_.front(); }

    /// `step` numbers the row in the sweep's own direction.
    void cast(std::span<const SampleRun> sources, int step) {
        const int flank = static_cast<int>(rows_.size()) - 1;
        const auto raise = [&](int first, int end, const auto& aside) {
            for (int c = std::max(first, window_.column); c < std::min(end, window_.end_column()); ++c) {
                int& reach = reach_[c - window_.column];
                reach = std::max(reach, step + rows_[aside(c)]);
            }
        };
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const SampleRun run = sources[i];
            const int before = i > 0 ? sources[i - 1].end : window_.column;
            const int after = i + 1 < sources.size() ? sources[i + 1].first : window_.end_column();
            raise(std::max(before, run.first - flank), run.first, [&](int c) { return run.first - c; });
            raise(run.first, run.end, [](int /*c*/) { return 0; });
            raise(run.end, std::min(after, run.end + flank), [&](int c) { return c - run.end + 1; });
        }
    }

    void keep_unreached(SampleRun run, int step, SampleSet& kept) const {
        const auto end = reach_.begin() + (run.end - window_.column);
        const auto column_of = [&](auto at) { return static_cast<int>(at - reach_.begin()) + window_.column; };
        for (auto at = reach_.begin() + (run.first - window_.column); at != end;) {
            const auto first = std::find_if(at, end, [step](int reach) { return reach < step; });
            at = std::find_if(first, end, [step](int reach) { return reach >= step; });
            if (at != first) {
                kept.push_back({run.row, column_of(first), column_of(at)});
            }
        }
    }

  private:
    Window window_;
    std::vector<int> rows_; ///< That a source reaches, by the number of columns aside from it.
    std::vector<int> reach_;
};

/// Drops what the sources to the north reach if `way` is 1, and those to the south if it is -1.
SampleSet swept(const SampleSet& set, const SampleSet& sources, const Grid& grid, double metres, int way) {
    const Window window = window_of(set);
    ShadowSweep sweep(grid, window, metres);
    const int first = way > 0 ? std::max(0, window.row - sweep.longest())
                              : std::min(grid.rows, window.end_row() + sweep.longest()) - 1;
    const int last = way > 0 ? window.end_row() - 1 : window.row;
    SampleSet kept;
    for (int step = first * way; step <= last * way; ++step) {
        sweep.cast(runs_in_row(sources, step * way), step);
        for (const SampleRun run : runs_in_row(set, step * way)) {
            sweep.keep_unreached(run, step, kept);
        }
    }
    if (way < 0) {
        std::ranges::stable_sort(kept, {}, &SampleRun::row);
    }
    return kept;
}

} // namespace

SampleSet every_sample(Window window) {
    SampleSet set;
    for (int row = window.row; !window.empty() && row < window.end_row(); ++row) {
        set.push_back({row, window.column, window.end_column()});
    }
    return set;
}

Window window_of(const SampleSet& set) {
    if (set.empty()) {
        return {};
    }
    const int first = std::ranges::min(set, {}, &SampleRun::first).first;
    const int end = std::ranges::max(set, {}, &SampleRun::end).end;
    return {first, set.front().row, end - first, set.back().row - set.front().row + 1};
}

std::size_t sample_count(const SampleSet& set) {
    std::size_t count = 0;
    for (const SampleRun run : set) {
        count += static_cast<std::size_t>(run.end - run.first);
    }
    return count;
}

SampleSet without(const SampleSet& set, const SampleSet& removed) {
    SampleSet kept;
    auto next = removed.begin();
    for (SampleRun run : set) {
        while (next != removed.end() && (next->row < run.row || (next->row == run.row && next->end <= run.first))) {
            ++next;
        }
        for (auto cut = next; cut != removed.end() && cut->row == run.row && cut->first < run.end; ++cut) {
            if (cut->first > run.first) {
                kept.push_back({run.row, run.first, cut->first});
            }
            run.first = cut->end;
        }
        if (run.first < run.end) {
            kept.push_back(run);
        }
    }
    return kept;
}

SampleSet shared_by(const SampleSet& a, const SampleSet& b) { return without(a, without(a, b)); }

SampleSet samples_in_circle(const Grid& grid, Window window, Vec2 centre, double radius) {
    SampleSet set;
    const Window box = grid.samples_in(Box::around(centre, radius)).clipped(window);
    for (int row = box.row; radius >= 0 && row < box.end_row(); ++row) {
        const double half = std::sqrt(std::max(0.0, square(radius) - square(grid.local(0, row).y - centre.y)));
        const Window chord = grid.samples_in({{centre.x - half, 0}, {centre.x + half, 0}});
        const SampleRun run{row, std::max(chord.column, box.column), std::min(chord.end_column(), box.end_column())};
        if (run.first < run.end) {
            set.push_back(run);
        }
    }
    return set;
}

SampleSet samples_beyond(const SampleSet& set, const SampleSet& sources, const Grid& grid, double metres) {
    if (set.empty() || sources.empty() || metres < 0) {
        return set;
    }
    const SampleSet half_done = swept(set, sources, grid, metres, 1);
    return half_done.empty() ? half_done : swept(half_done, sources, grid, metres, -1);
}

double distance_to(const SampleSet& set, const Grid& grid, Vec2 point) {
    const double column = std::round(grid.index(point).x);
    double least = std::numeric_limits<double>::infinity();
    for (const SampleRun run : set) {
        least =
            std::min(least, distance(point, grid.local(std::clamp<double>(column, run.first, run.end - 1), run.row)));
    }
    return least;
}

} // namespace headwater
