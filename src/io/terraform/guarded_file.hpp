#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "headwater/terraform.hpp"
#include "io/system/system.hpp"
#include "io/terraform/sample_file.hpp"

namespace headwater {

/// Beside the file itself, if `heightmap` is a symbolic link.
[[nodiscard]] std::filesystem::path undo_file_of(const std::filesystem::path& heightmap);

/// A user's heightmap and its undo file, locked against other jobs, and the steps that change them so that a kill
/// between or within any of them loses nothing. Each step is on the disk before the next starts, and is announced as
/// progress, but cannot be cancelled.
class GuardedFile {
  public:
    /// Waits for the lock. To apply, it also refuses a read-only file and clears up after a job that was killed.
    GuardedFile(const std::filesystem::path& file, EditMode mode, const Context& context);
    GuardedFile(const GuardedFile&) = delete;
    GuardedFile(GuardedFile&&) = delete;
    GuardedFile& operator=(const GuardedFile&) = delete;
    GuardedFile& operator=(GuardedFile&&) = delete;
    ~GuardedFile();

    /// Makes a folder for drafts beside the file, with copies of these side files in it. Returns the draft's path.
    [[nodiscard]] std::filesystem::path start_draft(std::span<const std::filesystem::path> side_files);

    /// Stores `undo`, and then lets `change` call `patch` or `replace`. If that fails and the heightmap is as it was,
    /// the earlier undo file comes back.
    void edit(std::string_view undo, const std::function<void()>& change);
    void patch(std::span<const BytePatch> patches);
    void replace(const std::filesystem::path& draft);
    /// Stores the undo data of a finished edit. Empty data removes the file.
    void finish(std::string_view undo);

  private:
    void lock();
    void announce(std::string_view step) const;
    void store_undo(std::string_view undo);
    void overwrite();
    void finish_overwriting();

    std::filesystem::path named_;
    std::filesystem::path file_; ///< With links followed.
    std::filesystem::path undo_;
    std::filesystem::path drafts_;
    EditMode mode_;
    const Context* context_;
    OpenFile lock_;
    bool touched_ = false;
};

} // namespace headwater
