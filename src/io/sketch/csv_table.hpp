#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace headwater {

struct CsvRow {
    std::size_t number = 0;         ///< From 1, as a spreadsheet shows it.
    std::vector<std::string> cells; ///< Trimmed, without the empty ones at the end.
};

/// A text file of UTF-8 or UTF-16, to be split at any separator.
class CsvTable {
  public:
    CsvTable(const std::filesystem::path& file, std::uintmax_t most_megabytes);

    /// Skips empty rows and `# ` comments, and stops when `visit` returns false.
    void for_each_row(char separator, const std::function<bool(const CsvRow&)>& visit) const;

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  private:
    std::filesystem::path file_;
    std::string text_;
};

[[noreturn]] void refuse_stray_quote(const std::filesystem::path& file, std::size_t row);

/// A number with a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> number_in(std::string cell);

} // namespace headwater
