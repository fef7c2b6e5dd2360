#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace headwater {

/// Gathers a job's files out of sight, and moves them into their folder together.
/// Dropped without `commit`, it leaves the folder as it was.
class OutputFolder {
  public:
    /// Nothing in `inputs` is ever replaced or removed.
    OutputFolder(std::filesystem::path folder, std::vector<std::filesystem::path> inputs);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder(OutputFolder&&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    OutputFolder& operator=(OutputFolder&&) = delete;
    ~OutputFolder();

    /// Where the files are until `commit`.
    [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }
    void write(std::string_view name, std::string_view bytes) const;

    /// Also removes what an earlier job wrote here and this one did not, unless it has been edited since.
    /// Throws `InputError`, before it moves anything, if a file would change an input.
    void commit();

  private:
    std::filesystem::path folder_;
    std::filesystem::path staging_;
    std::vector<std::filesystem::path> inputs_;
};

} // namespace headwater
