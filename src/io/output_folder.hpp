#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/context.hpp"
#include "io/folder_lock.hpp"

namespace headwater {

/// Gathers a job's files out of sight, and moves them into their folder together.
/// Dropped without `commit`, it leaves the folder as it was.
class OutputFolder {
  public:
    /// Nothing in `inputs` is ever replaced or removed.
    /// Throws `InputError` if the folder cannot be written, or another job is writing to it.
    OutputFolder(std::filesystem::path folder, std::vector<std::filesystem::path> inputs);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder(OutputFolder&&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    OutputFolder& operator=(OutputFolder&&) = delete;
    ~OutputFolder();

    /// Whether a job would meet nothing there but the work of earlier ones: it is new, empty or has their record.
    [[nodiscard]] static bool is_free_or_ours(const std::filesystem::path& folder);

    /// The files that a job wrote in a folder, and that are still as it wrote them.
    [[nodiscard]] static std::set<std::string> intact_files(const std::filesystem::path& folder);
    /// Where a job may keep unfinished work for the next one to resume. A commit removes it.
    [[nodiscard]] static std::filesystem::path unfinished_in(const std::filesystem::path& folder);

    /// Where the files are until `commit`. It takes no subfolders.
    [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }
    void write(std::string_view name, std::string_view bytes) const;
    /// The commit moves `committed`, a whole output folder on the same disk, to `name`, which is two levels down, as
    /// "tiles/0_0" is. It may lie there already.
    void adopt(const std::string& name, const std::filesystem::path& committed) { adopted_[name] = committed; }

    /// Says that a staged file is final, so that a large one is hashed meanwhile, and not in the commit.
    void seal(const std::string& name);

    /// Also removes what an earlier job wrote here and this one did not, unless it has been edited since.
    /// A file in the way that was edited, or that no job wrote, is kept under another name, with a notice.
    /// Throws `InputError`, before it moves anything, if a file would change an input.
    void commit(const Context& context = {});

  private:
    void clean_up() noexcept;

    std::filesystem::path folder_;
    std::filesystem::path work_; ///< Holds `staging_`, and the old outputs on their way out.
    std::filesystem::path staging_;
    std::vector<std::filesystem::path> inputs_;
    std::vector<std::filesystem::path> created_; ///< Folders that did not exist, innermost first.
    std::map<std::string, std::filesystem::path> adopted_;
    std::optional<FolderLock> lock_;
    std::map<std::string, std::future<std::string>> hashes_; ///< Of the sealed files.
};

} // namespace headwater
