#pragma once

#include <filesystem>

#include "io/system/system.hpp"

namespace headwater {

/// Sole use of a folder among Headwater's jobs. The system frees it if the process is killed.
class FolderLock {
  public:
    /// Throws `InputError` if another job holds the folder, and `filesystem_error` if it cannot be opened.
    explicit FolderLock(const std::filesystem::path& folder);

  private:
    OpenFile claim_;
};

} // namespace headwater
