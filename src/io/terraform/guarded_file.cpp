#include "io/terraform/guarded_file.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/core.h>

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

constexpr fs::perms anyone_writes = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
constexpr fs::perms anyone_reads = fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read;

OpenFile opened_to_read(const fs::path& file) { return {file, OpenFile::Mode::read}; }

/// Short at the end of the file.
std::string block_at(const OpenFile& file, std::uint64_t offset) {
    std::string bytes(copy_block, '\0');
    bytes.resize(file.read_at(offset, std::as_writable_bytes(std::span(bytes))));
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
        if (!may_write(file_) || (fs::status(file_).permissions() & anyone_writes) == fs::perms::none) {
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
        const bool writing = mode_ == EditMode::apply && is_regular_file(file_) && may_write(file_);
        lock_ = OpenFile(file_, writing ? OpenFile::Mode::change : OpenFile::Mode::read);
        if (lock_.try_lock(writing)) {
            // The job before may have put another file in this one's place.
            if (lock_.is_at(file_)) {
                return;
            }
            continue;
        }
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
    fs::remove(drafts_ / next_undo_name);
    const OpenFile next(drafts_ / next_undo_name, OpenFile::Mode::create_private);
    require_call(next.write_at(0, undo) == undo.size() && next.flush());
    // Whoever may read or edit the heightmap may do so with its old values.
    next.take_access_of(file_, anyone_reads | anyone_writes);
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
                flush_file(earlier);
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
        if (const std::size_t done = lock_.write_at(patches[i].offset, patches[i].after);
            done < patches[i].after.size()) {
            const std::error_code failure = last_system_error();
            const auto restore = [&](const BytePatch& one) {
                return lock_.write_at(one.offset, one.before) == one.before.size();
            };
            const bool restored = restore({patches[i].offset, patches[i].before.substr(0, done), {}}) &&
                                  std::ranges::all_of(patches.first(i), restore) && lock_.flush();
            touched_ = !restored;
            throw std::system_error(failure);
        }
        if (i == patches.size() / 2) {
            announce("Writing the heightmap");
        }
    }
    require_call(lock_.flush());
    announce("Writing the heightmap");
}

void GuardedFile::replace(const fs::path& draft) {
    OpenFile fresh(draft, OpenFile::Mode::change);
    const bool can_stand_in = fresh.stand_in_for(lock_);
    require_call(fresh.flush());
    if (can_stand_in) {
        require_call(fresh.try_lock(/*exclusive=*/true));
        fs::rename(draft, file_);
        touched_ = true;
        lock_ = std::move(fresh);
        flush_folder(file_.parent_path());
        announce("Writing the heightmap");
        return;
    }
    // A new file would part from its hard links or change its owner, so the content goes into the old one.
    fs::copy_file(file_, drafts_ / old_content_name);
    flush_file(drafts_ / old_content_name);
    fs::rename(draft, drafts_ / new_content_name);
    flush_folder(drafts_);
    // The room is claimed first, so that a full disk stops the edit while the file is whole.
    const std::uint64_t old_size = lock_.size();
    const std::string zeros(std::max(fresh.size(), old_size) - old_size, '\0');
    if (lock_.write_at(old_size, zeros) < zeros.size()) {
        const std::error_code failure = last_system_error();
        touched_ = !lock_.resize(old_size);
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
    const OpenFile fresh = opened_to_read(drafts_ / new_content_name);
    const std::uint64_t size = fresh.size();
    for (std::uint64_t offset = 0; offset < size; offset += copy_block) {
        const std::string bytes = block_at(fresh, offset);
        require_call(lock_.write_at(offset, bytes) == bytes.size());
        announce("Writing the heightmap");
    }
    require_call(lock_.resize(size) && lock_.flush());
    fs::remove(drafts_ / new_content_name);
    flush_folder(drafts_);
}

void GuardedFile::finish_overwriting() {
    // A file that is no mixture of the two was saved or replaced since, and is the user's to keep.
    if (exists(drafts_ / new_content_name) &&
        is_mixture(lock_, opened_to_read(drafts_ / old_content_name), opened_to_read(drafts_ / new_content_name))) {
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
