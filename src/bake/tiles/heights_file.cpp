#include "bake/tiles/heights_file.hpp"

#include <fmt/core.h>

#include <chrono>
#include <future>
#include <thread>

#include "bake/tiles/budget.hpp"
#include "core/bands.hpp"
#include "core/threads.hpp"
#include "io/input_file.hpp"
#include "io/system/system.hpp"

namespace headwater {

namespace {

/// Runs a step on a working file, and words a failure of the system for the user.
template <typename Step> auto on_heights_file(const std::filesystem::path& name, const Step& step) {
    try {
        return step();
    } catch (const std::system_error& failure) {
        if (failure.code() == std::errc::not_enough_memory) {
            throw std::bad_alloc();
        }
        refuse(name, fmt::format("a working file of heights failed ({}). Check the free space and the permissions "
                                 "there, and run it again.",
                                 failure.code().message()));
    }
}

} // namespace

struct HeightsFile::Open {
    Open(std::filesystem::path called, OpenFile::Mode mode)
        : name(std::move(called)), file(on_heights_file(name, [&] { return OpenFile(name, mode); })) {}
    /// With no name of its own.
    explicit Open(std::filesystem::path folder)
        : name(std::move(folder)), file(on_heights_file(name, [&] { return OpenFile::nameless(name); })) {}

    /// In small pieces: the system caches and maps a file in units as large as the writes that made it.
    void append(std::span<const float> samples) const {
        constexpr std::size_t piece = 1 << 16;
        // NOLINTNEXTLINE(*-reinterpret-cast)
        const std::string_view bytes(reinterpret_cast<const char*>(samples.data()), samples.size_bytes());
        on_heights_file(name, [&] {
            const std::uint64_t end = file.size();
            for (std::size_t done = 0; done < bytes.size(); done += piece) {
                const std::string_view part = bytes.substr(done, piece);
                require_call(file.write_at(end + done, part) == part.size());
            }
        });
    }

    /// Each band is written while the next is made.
    void append(const Ground& ground, std::string_view stage, const Context& context) const {
        const Context within_band{.on_notice = context.on_notice, .cancel = context.cancel};
        std::future<void> writing = std::async(std::launch::deferred, [] {});
        for (const Window band : bands_of(ground.grid())) {
            context.progress(stage, static_cast<double>(band.row) / ground.grid().rows);
            Heightmap heights = ground.read(band, within_band);
            writing.get();
            writing = std::async(std::launch::async, [this, full = std::move(heights)] { append(full.samples()); });
        }
        writing.get();
    }

    std::filesystem::path name;
    OpenFile file;
};

namespace {

using OpenHeights = HeightsFile::Open;

/// A file's pages in memory, and the thread that gives them back.
class WatchedPages {
  public:
    WatchedPages(const OpenHeights& heights, std::size_t bytes, bool writable, double budget)
        : pages_(on_heights_file(heights.name, [&] { return MappedFile(heights.file, bytes, writable); })) {
        watcher_ = std::thread([this, budget, others = files_resident_at_first()] { watch(budget, others); });
    }
    WatchedPages(const WatchedPages&) = delete;
    WatchedPages(WatchedPages&&) = delete;
    WatchedPages& operator=(const WatchedPages&) = delete;
    WatchedPages& operator=(WatchedPages&&) = delete;
    ~WatchedPages() {
        done_ = true;
        watcher_.join();
    }

    [[nodiscard]] float* samples() const { return static_cast<float*>(pages_.start()); }

  private:
    /// The program and its libraries.
    static double files_resident_at_first() {
        static const double bytes = resident_memory().files;
        return bytes;
    }

    /// Some room stays free for the pages that come in before the next look. They go a slice at a time, since
    /// fetching them again is most of the cost of following a river over a large map.
    void watch(double budget, double others) const {
        constexpr double least_allowed = 64e6;
        constexpr std::size_t slice = 64 << 20;
        const double between_looks = 400e6 * threads_for(0);
        const auto is_over = [&] {
            const Resident now = resident_memory();
            const double room = budget - now.own - others;
            return now.files - others > std::max({least_allowed, room / 2, room - between_looks});
        };
        for (std::size_t next = 0; !done_; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
            for (std::size_t freed = 0; freed < pages_.size() && is_over(); freed += slice) {
                pages_.give_back(next, std::min(slice, pages_.size() - next));
                next = next + slice < pages_.size() ? next + slice : 0;
            }
        }
    }

    MappedFile pages_;
    std::atomic<bool> done_ = false;
    std::thread watcher_;
};

Heightmap::Samples mapped_samples(const OpenHeights& file, std::size_t count, bool writable, double budget) {
    const auto pages = std::make_shared<const WatchedPages>(file, count * sizeof(float), writable, budget);
    return {pages, pages->samples()};
}

std::unique_ptr<const OpenHeights> nameless_file(std::filesystem::path folder) {
    if (folder.empty() || !may_write(folder)) {
        folder = std::filesystem::temp_directory_path();
    }
    return std::make_unique<const OpenHeights>(folder);
}

Heightmap::Allocator nameless_copies(const std::filesystem::path& folder, double budget) {
    return [folder, budget](std::size_t count) {
        // Written out first, since a full disk would end the program at a write through the map.
        const auto file = nameless_file(folder);
        const std::vector<float> zeros(std::size_t{1} << 18);
        for (std::size_t done = 0; done < count; done += zeros.size()) {
            file->append(std::span(zeros).first(std::min(zeros.size(), count - done)));
        }
        return mapped_samples(*file, count, /*writable=*/true, budget);
    };
}

} // namespace

HeightsFile::HeightsFile(const std::filesystem::path& file, Grid grid)
    : file_(std::make_shared<const Open>(file, OpenFile::Mode::read)), grid_(std::move(grid)) {
    if (file_->file.size() != grid_.whole().size() * sizeof(float)) {
        refuse(file, "is cut short, or belongs to another map. Start the bake again.");
    }
}

void HeightsFile::save(const std::filesystem::path& file, const Ground& ground, std::string_view stage,
                       const Context& context) {
    Open(file, OpenFile::Mode::create).append(ground, stage, context);
}

Heightmap HeightsFile::read(Window window, const Context& context) const {
    context.check_cancel();
    Heightmap map(grid_, window);
    for (int row = window.row; row < window.end_row(); ++row) {
        const std::uint64_t offset = grid_.whole().slot(window.column, row) * sizeof(float);
        const auto bytes =
            std::as_writable_bytes(std::span(&map(window.column, row), static_cast<std::size_t>(window.columns)));
        if (on_heights_file(file_->name, [&] { return file_->file.read_at(offset, bytes); }) < bytes.size()) {
            refuse(file_->name, "is cut short. Start the bake again.");
        }
    }
    return map;
}

Heightmap HeightsFile::mapped(double budget) const {
    return {grid_, grid_.whole(), mapped_samples(*file_, grid_.whole().size(), /*writable=*/false, budget),
            nameless_copies(file_->name.parent_path(), budget)};
}

Heightmap spilled(const Ground& ground, const std::filesystem::path& folder, double budget, std::string_view stage,
                  const Context& context) {
    const Grid& grid = ground.grid();
    const auto file = nameless_file(folder);
    require_disk_space(file->name, static_cast<double>(grid.whole().size() * sizeof(float)));
    file->append(ground, stage, context);
    return {grid, grid.whole(), mapped_samples(*file, grid.whole().size(), /*writable=*/true, budget),
            nameless_copies(file->name, budget)};
}

Heightmap mapped_heights(const std::filesystem::path& file, std::uint64_t offset, const Grid& grid, double budget) {
    const std::size_t skipped = offset / sizeof(float);
    const Heightmap::Samples all =
        mapped_samples(OpenHeights(file, OpenFile::Mode::read), skipped + grid.whole().size(),
                       /*writable=*/false, budget);
    return {grid, grid.whole(), Heightmap::Samples(all, &all[static_cast<std::ptrdiff_t>(skipped)]),
            nameless_copies(file.parent_path(), budget)};
}

Heightmap borrowed(Heightmap& map) {
    return {map.grid(), map.window(), Heightmap::Samples(Heightmap::Samples(), map.samples().data())};
}

} // namespace headwater
