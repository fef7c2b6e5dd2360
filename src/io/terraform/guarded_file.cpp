#include "io/terraform/guarded_file.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>
#include <tuple>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/input_file.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

// In the folder of drafts. The user's own names are one level down, so they cannot clash with these.
constexpr const char* copies_name = "copies";
constexpr const char* next_undo_name = "next-undo";
constexpr const char* earlier_undo_name = "earlier-undo";
constexpr const char* old_content_name = "old";
constexpr const char* new_content_name = "new"; ///< While it exists, the heightmap may be half overwritten.

constexpr std::size_t copy_block = std::size_t{1} << 20U;

void require_call(bool done) {
    if (!done) {
        throw std::system_error(errno, std::generic_category());
    }
}

OpenFile opened(const fs::path& file, int flags) {
    OpenFile handle(open(file.c_str(), flags | O_CLOEXEC, 0600));
    require_call(handle.get() >= 0);
    return handle;
}

struct stat facts_of_file(const OpenFile& file) {
    struct stat facts{};
    require_call(fstat(file.get(), &facts) == 0);
    return facts;
}

/// Some file systems cannot flush a folder, and then there is no more to do.
void flush_folder(const fs::path& folder) { std::ignore = fsync(opened(folder, O_RDONLY | O_DIRECTORY).get()); }

/// Returns how many bytes were written.
std::size_t write_at(const OpenFile& file, std::uint64_t offset, std::string_view bytes) {
    std::size_t done = 0;
    for (ssize_t count = 1; count > 0 && done < bytes.size(); done += count > 0 ? static_cast<std::size_t>(count) : 0) {
        count = pwrite(file.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    }
    return done;
}

/// Short at the end of the file.
std::string block_at(const OpenFile& file, std::uint64_t offset) {
    std::string bytes(copy_block, '\0');
    const ssize_t count = pread(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    require_call(count >= 0);
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
}

/// Whether each byte of `file` is that of `old` or of `fresh`. Past their ends, those count as zeros.
bool is_mixture(const OpenFile& file, const OpenFile& old, const OpenFile& fresh) {
    for (std::uint64_t offset = 0;; offset += copy_block) {
        const std::string bytes = block_at(file, offset);
        std::string first = block_at(old, offset);
        std::string second = block_at(fresh, offset);
        first.resize(bytes.size());
        second.resize(bytes.size());
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            if (bytes[i] != first[i] && bytes[i] != second[i]) {
                return false;
            }
        }
        if (bytes.empty()) {
            return true;
        }
    }
}

/// Runs a step, and words a failure of the system for the user.
void guarded_step(const fs::path& file, const bool& touched, const std::function<void()>& step) {
    try {
        step();
    } catch (const std::system_error& failure) {
        refuse(file,
               fmt::format("cannot be edited ({}). {} Check that it and its folder are writable and that the "
                           "disk has room, and run the command again.",
                           failure.code().message(),
                           touched ? "Nothing is lost: the next run finishes this edit." : "Nothing was changed."));
    }
}

} // namespace

fs::path undo_file_of(const fs::path& heightmap) {
    return fs::path(is_symlink(heightmap) ? fs::canonical(heightmap) : heightmap).concat(".headwater-undo");
}

OpenFile::~OpenFile() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

GuardedFile::GuardedFile(const fs::path& file, EditMode mode, const Context& context)
    : named_(file), mode_(mode), context_(&context) {
    require_readable(file);
    file_ = fs::canonical(file);
    undo_ = undo_file_of(file_);
    drafts_ = file_.parent_path() / fmt::format(".{}.headwater-draft", file_.filename().string());
    guarded_step(named_, touched_, [&] {
        lock();
        if (mode == EditMode::report) {
            if (exists(drafts_ / new_content_name)) {
                refuse(file, "an edit of it was interrupted. Run that command again with --apply to finish it.");
            }
            return;
        }
        if (access(file_.c_str(), W_OK) != 0 || (facts_of_file(lock_).st_mode & 0222U) == 0) {
            refuse(file, "is read-only. Make it writable, or terraform a copy.");
        }
        finish_overwriting();
        fs::remove_all(drafts_);
    });
    touched_ = false;
}

GuardedFile::~GuardedFile() {
    std::error_code ignored;
    if (mode_ == EditMode::apply && !exists(drafts_ / new_content_name, ignored)) {
        fs::remove_all(drafts_, ignored);
    }
}

void GuardedFile::lock() {
    for (bool told = false;;) {
        // Over NFS, only a file that is open for writing takes an exclusive lock.
        const bool writing = mode_ == EditMode::apply && is_regular_file(file_) && access(file_.c_str(), W_OK) == 0;
        lock_ = opened(file_, writing ? O_RDWR : O_RDONLY);
        if (flock(lock_.get(), (writing ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0) {
            // The job before may have put another file in this one's place.
            if (struct stat named{}; stat(file_.c_str(), &named) == 0 && named.st_ino == facts_of_file(lock_).st_ino) {
                return;
            }
            continue;
        }
        require_call(errno == EWOULDBLOCK);
        if (!std::exchange(told, true)) {
            context_->notice(fmt::format("waiting for another job to finish with {}.", named_.string()));
        }
        context_->check_cancel();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

void GuardedFile::announce(std::string_view step) const {
    if (context_->on_progress) {
        context_->on_progress(step, 1);
    }
}

fs::path GuardedFile::start_draft(std::span<const fs::path> side_files) {
    const fs::path folder = drafts_ / copies_name;
    guarded_step(named_, touched_, [&] {
        fs::create_directories(folder);
        for (const fs::path& side : side_files) {
            fs::copy_file(side, folder / side.filename());
            fs::permissions(folder / side.filename(), fs::perms::owner_write, fs::perm_options::add);
        }
    });
    announce("Writing the draft");
    return folder / named_.filename();
}

void GuardedFile::store_undo(std::string_view undo) {
    const OpenFile next = opened(drafts_ / next_undo_name, O_WRONLY | O_CREAT | O_TRUNC);
    require_call(write_at(next, 0, undo) == undo.size() && fsync(next.get()) == 0);
    // Whoever may read or edit the heightmap may do so with its old values.
    const struct stat facts = facts_of_file(lock_);
    std::ignore = fchown(next.get(), geteuid() == 0 ? facts.st_uid : geteuid(), facts.st_gid);
    std::ignore = fchmod(next.get(), facts.st_mode & 0666U);
    announce("Storing the old values");
    fs::rename(drafts_ / next_undo_name, undo_);
    flush_folder(file_.parent_path());
    announce("Storing the old values");
}

void GuardedFile::edit(std::string_view undo, const std::function<void()>& change) {
    guarded_step(named_, touched_, [&] {
        fs::create_directory(drafts_);
        const fs::path earlier = drafts_ / earlier_undo_name;
        if (exists(undo_)) {
            fs::copy_file(undo_, earlier);
        }
        store_undo(undo);
        try {
            change();
        } catch (const std::system_error&) {
            if (!touched_ && exists(earlier)) {
                require_call(fsync(opened(earlier, O_RDONLY).get()) == 0);
                fs::rename(earlier, undo_);
            } else if (!touched_) {
                fs::remove(undo_);
            }
            throw;
        }
    });
}

void GuardedFile::patch(std::span<const BytePatch> patches) {
    touched_ = true;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        if (const std::size_t done = write_at(lock_, patches[i].offset, patches[i].after);
            done < patches[i].after.size()) {
            const std::error_code failure(errno, std::generic_category());
            const auto restore = [&](const BytePatch& one) {
                return write_at(lock_, one.offset, one.before) == one.before.size();
            };
            const bool restored = restore({patches[i].offset, patches[i].before.substr(0, done), {}}) &&
                                  std::ranges::all_of(patches.first(i), restore) && fsync(lock_.get()) == 0;
            touched_ = !restored;
            throw std::system_error(failure);
        }
        if (i == patches.size() / 2) {
            announce("Writing the heightmap");
        }
    }
    require_call(fsync(lock_.get()) == 0);
    announce("Writing the heightmap");
}

void GuardedFile::replace(const fs::path& draft) {
    OpenFile fresh = opened(draft, O_RDWR);
    const struct stat old = facts_of_file(lock_);
    const bool can_stand_in = old.st_nlink == 1 && fchown(fresh.get(), old.st_uid, old.st_gid) == 0 &&
                              fchmod(fresh.get(), old.st_mode & 07777U) == 0;
    require_call(fsync(fresh.get()) == 0);
    if (can_stand_in) {
        require_call(flock(fresh.get(), LOCK_EX | LOCK_NB) == 0);
        fs::rename(draft, file_);
        touched_ = true;
        lock_ = std::move(fresh);
        flush_folder(file_.parent_path());
        announce("Writing the heightmap");
        return;
    }
    // A new file would part from its hard links or change its owner, so the content goes into the old one.
    fs::copy_file(file_, drafts_ / old_content_name);
    require_call(fsync(opened(drafts_ / old_content_name, O_RDONLY).get()) == 0);
    fs::rename(draft, drafts_ / new_content_name);
    flush_folder(drafts_);
    // The room is claimed first, so that a full disk stops the edit while the file is whole.
    const std::string zeros(static_cast<std::size_t>(std::max<off_t>(0, facts_of_file(fresh).st_size - old.st_size)),
                            '\0');
    if (write_at(lock_, static_cast<std::uint64_t>(old.st_size), zeros) < zeros.size()) {
        const std::error_code failure(errno, std::generic_category());
        touched_ = ftruncate(lock_.get(), old.st_size) != 0;
        if (!touched_) {
            fs::remove(drafts_ / new_content_name);
        }
        throw std::system_error(failure);
    }
    overwrite();
}

void GuardedFile::overwrite() {
    touched_ = true;
    announce("Writing the heightmap");
    const OpenFile fresh = opened(drafts_ / new_content_name, O_RDONLY);
    const off_t size = facts_of_file(fresh).st_size;
    for (std::uint64_t offset = 0; std::cmp_less(offset, size); offset += copy_block) {
        const std::string bytes = block_at(fresh, offset);
        require_call(write_at(lock_, offset, bytes) == bytes.size());
        announce("Writing the heightmap");
    }
    require_call(ftruncate(lock_.get(), size) == 0 && fsync(lock_.get()) == 0);
    fs::remove(drafts_ / new_content_name);
    flush_folder(drafts_);
}

void GuardedFile::finish_overwriting() {
    // A file that is no mixture of the two was saved or replaced since, and is the user's to keep.
    if (exists(drafts_ / new_content_name) &&
        is_mixture(lock_, opened(drafts_ / old_content_name, O_RDONLY), opened(drafts_ / new_content_name, O_RDONLY))) {
        overwrite();
    }
}

void GuardedFile::finish(std::string_view undo) {
    touched_ = true;
    guarded_step(named_, touched_, [&] {
        if (undo.empty()) {
            fs::remove(undo_);
            announce("Removing the old values");
        } else {
            store_undo(undo);
        }
    });
}

} // namespace headwater
