#include "io/folder_lock.hpp"

#include "headwater/error.hpp"

namespace headwater {

FolderLock::FolderLock(const std::filesystem::path& folder) {
    try {
        claim_ = OpenFile::claim_on(folder);
    } catch (const std::system_error& failure) {
        if (failure.code() == std::errc::operation_would_block) {
            throw InputError(folder.string() + ": another job is writing to this folder. Wait for it to finish, or "
                                               "choose another folder.");
        }
        throw std::filesystem::filesystem_error("cannot lock", folder, failure.code());
    }
}

} // namespace headwater
