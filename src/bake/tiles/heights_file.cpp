#include "bake/tiles/heights_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>

#include "bake/tiles/budget.hpp"
#include "core/bands.hpp"
#include "core/threads.hpp"
#include "io/input_file.hpp"

namespace headwater {

struct HeightsFile::Open {
    Open(int opened, std::filesystem::path called) : descriptor(opened), name(std::move(called)) {
        require(descriptor >= 0);
    }
    Open(const Open&) = delete;
    Open(Open&&) = delete;
    Open& operator=(const Open&) = delete;
    Open& operator=(Open&&) = delete;
    ~Open() { close(descriptor); }

    void require(bool done) const {
        if (!done && errno == ENOMEM) {
            throw std::bad_alloc();
        }
        if (!done) {
            const std::string cause = std::generic_category().message(errno);
            refuse(name, fmt::format("a working file of heights failed ({}). Check the free space and the permissions "
                                     "there, and run it again.",
                                     cause));
        }
    }

    /// In small pieces: the system caches and maps a file in units as large as the writes that made it.
    void append(std::span<const float> samples) const {
        constexpr std::size_t piece = 1 << 16;
        for (auto bytes = std::as_bytes(samples); !bytes.empty();) {
            const ssize_t written = write(descriptor, bytes.data(), std::min(piece, bytes.size()));
            require(written > 0);
            bytes = bytes.subspan(static_cast<std::size_t>(written));
        }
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

    int descriptor;
    std::filesystem::path name;
};

namespace {

using OpenHeights = HeightsFile::Open;

/// A file's pages in memory, and the thread that gives them back. That loses nothing, since they are the file's.
class WatchedPages {
  public:
    WatchedPages(const OpenHeights& file, std::size_t bytes, int access, double budget)
        : start_(mmap(nullptr, bytes, access, MAP_SHARED, file.descriptor, 0)), bytes_(bytes) {
        file.require(start_ != MAP_FAILED);
        watcher_ = std::thread([this, budget, others = files_resident_at_first()] { watch(budget, others); });
    }
    WatchedPages(const WatchedPages&) = delete;
    WatchedPages(WatchedPages&&) = delete;
    WatchedPages& operator=(const WatchedPages&) = delete;
    WatchedPages& operator=(WatchedPages&&) = delete;
    ~WatchedPages() {
        done_ = true;
        watcher_.join();
        munmap(start_, bytes_);
    }

    [[nodiscard]] float* samples() const { return static_cast<float*>(start_); }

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
            for (std::size_t freed = 0; freed < bytes_ && is_over(); freed += slice) {
                madvise(static_cast<char*>(start_) + next, std::min(slice, bytes_ - next), MADV_DONTNEED);
                next = next + slice < bytes_ ? next + slice : 0;
            }
        }
    }

    void* start_;
    std::size_t bytes_;
    std::atomic<bool> done_ = false;
    std::thread watcher_;
};

Heightmap::Samples mapped_samples(const OpenHeights& file, std::size_t count, int access, double budget) {
    const auto pages = std::make_shared<const WatchedPages>(file, count * sizeof(float), access, budget);
    return {pages, pages->samples()};
}

/// The system frees it however the process ends.
std::unique_ptr<const OpenHeights> nameless_file(std::filesystem::path folder) {
    if (folder.empty() || access(folder.c_str(), W_OK) != 0) {
        folder = std::filesystem::temp_directory_path();
    }
    std::string name = (folder / ".headwater-XXXXXX").string();
    auto file = std::make_unique<const OpenHeights>(mkostemp(name.data(), O_CLOEXEC), folder);
    unlink(name.c_str());
    return file;
}

Heightmap::Allocator nameless_copies(const std::filesystem::path& folder, double budget) {
    return [folder, budget](std::size_t count) {
        // Written out first, since a full disk would end the program at a write through the map.
        const auto file = nameless_file(folder);
        const std::vector<float> zeros(std::size_t{1} << 18);
        for (std::size_t done = 0; done < count; done += zeros.size()) {
            file->append(std::span(zeros).first(std::min(zeros.size(), count - done)));
        }
        return mapped_samples(*file, count, PROT_READ | PROT_WRITE, budget);
    };
}

} // namespace

HeightsFile::HeightsFile(const std::filesystem::path& file, Grid grid)
    : file_(std::make_shared<const Open>(open(file.c_str(), O_RDONLY | O_CLOEXEC), file)), grid_(std::move(grid)) {
    if (static_cast<std::size_t>(lseek(file_->descriptor, 0, SEEK_END)) != grid_.whole().size() * sizeof(float)) {
        refuse(file, "is cut short, or belongs to another map. Start the bake again.");
    }
}

void HeightsFile::save(const std::filesystem::path& file, const Ground& ground, std::string_view stage,
                       const Context& context) {
    constexpr mode_t as_umask_allows = 0666;
    Open(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, as_umask_allows), file)
        .append(ground, stage, context);
}

Heightmap HeightsFile::read(Window window, const Context& context) const {
    context.check_cancel();
    Heightmap map(grid_, window);
    const std::size_t bytes = static_cast<std::size_t>(window.columns) * sizeof(float);
    for (int row = window.row; row < window.end_row(); ++row) {
        const auto offset = static_cast<off_t>(grid_.whole().slot(window.column, row) * sizeof(float));
        file_->require(pread(file_->descriptor, &map(window.column, row), bytes, offset) ==
                       static_cast<ssize_t>(bytes));
    }
    return map;
}

Heightmap HeightsFile::mapped(double budget) const {
    return {grid_, grid_.whole(), mapped_samples(*file_, grid_.whole().size(), PROT_READ, budget),
            nameless_copies(file_->name.parent_path(), budget)};
}

Heightmap spilled(const Ground& ground, const std::filesystem::path& folder, double budget, std::string_view stage,
                  const Context& context) {
    const Grid& grid = ground.grid();
    const auto file = nameless_file(folder);
    require_disk_space(file->name, static_cast<double>(grid.whole().size() * sizeof(float)));
    file->append(ground, stage, context);
    return {grid, grid.whole(), mapped_samples(*file, grid.whole().size(), PROT_READ | PROT_WRITE, budget),
            nameless_copies(file->name, budget)};
}

Heightmap borrowed(Heightmap& map) {
    return {map.grid(), map.window(), Heightmap::Samples(Heightmap::Samples(), map.samples().data())};
}

} // namespace headwater
