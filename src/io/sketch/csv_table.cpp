#include "io/sketch/csv_table.hpp"

#include <cpl_csv.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "io/number_text.hpp"
#include "io/whole_file.hpp"

namespace headwater {
namespace {

/// Spreadsheets save "Unicode text" as UTF-16 with a byte order mark.
std::string as_utf8(const std::string& bytes) {
    const bool little = bytes.starts_with("\xFF\xFE");
    if (!little && !bytes.starts_with("\xFE\xFF")) {
        return bytes;
    }
    std::wstring wide;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
        wide += static_cast<wchar_t>(static_cast<unsigned char>(bytes[little ? i + 1 : i]) * 256 +
                                     static_cast<unsigned char>(bytes[little ? i : i + 1]));
    }
    const std::unique_ptr<char, decltype(&VSIFree)> text(CPLRecodeFromWChar(wide.c_str(), CPL_ENC_UCS2, CPL_ENC_UTF8),
                                                         VSIFree);
    return text.get();
}

} // namespace

CsvTable::CsvTable(const std::filesystem::path& file, std::uintmax_t most_megabytes)
    : text_(as_utf8(read_whole_file(file, most_megabytes))) {}

void CsvTable::for_each_row(char separator, const std::function<bool(const CsvRow&)>& visit) const {
    std::vector<GByte> bytes(text_.begin(), text_.end());
    const std::string name = fmt::format("/vsimem/headwater-{}.csv", static_cast<const void*>(&bytes));
    const std::unique_ptr<VSILFILE, void (*)(VSILFILE*)> stream(
        VSIFileFromMemBuffer(name.c_str(), bytes.data(), bytes.size(), /*bTakeOwnership=*/0),
        [](VSILFILE* open) { static_cast<void>(VSIFCloseL(open)); });
    VSIUnlink(name.c_str());
    for (std::size_t number = 1;; ++number) {
        const CPLStringList cells(CSVReadParseLine2L(stream.get(), separator));
        if (cells.List() == nullptr) {
            return;
        }
        CsvRow row{number, {}};
        for (int i = 0; i < cells.size(); ++i) {
            if (CPLString cell(cells[i]); !cell.Trim().empty() || separator != ' ') {
                row.cells.push_back(cell);
            }
        }
        while (!row.cells.empty() && row.cells.back().empty()) {
            row.cells.pop_back();
        }
        // Without the space it is data: "#" heads row numbers, and "#N/A" is a spreadsheet's error.
        const bool skip =
            row.cells.empty() || row.cells[0].starts_with("# ") || (row.cells[0] == "#" && separator == ' ');
        if (!skip && !visit(row)) {
            return;
        }
    }
}

std::optional<double> number_in(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    const std::string_view text = std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0);
    const std::optional<double> value = number_from_text<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

} // namespace headwater
