#include "io/folder_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "headwater/error.hpp"

namespace headwater {

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0) {
        return;
    }
    const std::error_code error(errno, std::generic_category());
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
    if (error == std::errc::operation_would_block) {
        throw InputError(folder.string() +
                         ": another job is writing to this folder. Wait for it to finish, or choose another folder.");
    }
    throw std::filesystem::filesystem_error("cannot lock", folder, error);
}

FolderLock::~FolderLock() { close(descriptor_); }

} // namespace headwater
