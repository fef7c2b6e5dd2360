#pragma once

#include <filesystem>

namespace headwater {

/// Sole use of a folder among Headwater's jobs. The system frees it if the process is killed.
class FolderLock {
  public:
    /// Throws `InputError` if another job holds the folder, and `filesystem_error` if it cannot be opened.
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock(FolderLock&&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    FolderLock& operator=(FolderLock&&) = delete;
    ~FolderLock();

  private:
    int descriptor_;
};

} // namespace headwater
